package gemini

import (
	"strings"

	"github.com/skillcue/skillcue/inject/activity"
)

// Tools says what Gemini's tool calls mean.
func Tools() activity.Tools {
	return activity.Tools{
		{Names: "read_file", Access: activity.Read, Keys: "file_path|absolute_path"},
		{Names: "write_file|replace", Access: activity.Write, Keys: "file_path"},
		{Names: "list_directory", Access: activity.Read, Keys: "dir_path"},
		{
			Names: "run_shell_command", Access: activity.Shell,
			Keys: "command", DirKey: "dir_path", Parse: activity.AnyShell,
		},
		{Names: "activate_skill", Keys: "name"},
	}
}

// Summary starts the text that stands for a compressed history.
const Summary = "<state_snapshot>"

// Typed returns what a person typed of a text of the user's role, or "". Gemini adds
// hooks' text and the files that the message names.
func Typed(text string) string {
	if strings.HasPrefix(text, "<hook_context>") {
		_, text, _ = strings.Cut(text, "</hook_context>")
		text = strings.TrimLeft(text, "\n")
	}
	if strings.HasPrefix(text, "<session_context>") || strings.Contains(text, Summary) {
		return ""
	}
	text, _, _ = strings.Cut(text, "\n--- Content from referenced files ---")
	text, _, _ = strings.Cut(text, "<hook_context>")
	return strings.TrimRight(text, "\n")
}
