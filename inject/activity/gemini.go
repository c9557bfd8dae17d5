package activity

import (
	"cmp"
	"strings"
)

// GeminiTools are the tools that [GeminiCall] understands, as a hook's matcher.
const GeminiTools = "^(read_file|write_file|replace|list_directory|run_shell_command|activate_skill)$"

// GeminiCall reads a tool call of Gemini.
func GeminiCall(tool string, input Input) Call {
	switch tool {
	case "read_file":
		return oneFile(Read, cmp.Or(input("file_path"), input("absolute_path")))
	case "write_file", "replace":
		return oneFile(Write, input("file_path"))
	case "list_directory":
		return oneFile(Read, input("dir_path"))
	case "run_shell_command":
		return anyShell(input("dir_path"), input("command"))
	case "activate_skill":
		return Call{Skill: input("name")}
	}
	return Call{}
}

// GeminiSummary starts the text that stands for a compressed history.
const GeminiSummary = "<state_snapshot>"

// GeminiTyped returns what a person typed of a text of the user's role, or "". Gemini adds
// hooks' text and the files that the message names.
func GeminiTyped(text string) string {
	if strings.HasPrefix(text, "<hook_context>") {
		_, text, _ = strings.Cut(text, "</hook_context>")
		text = strings.TrimLeft(text, "\n")
	}
	if strings.HasPrefix(text, "<session_context>") || strings.Contains(text, GeminiSummary) {
		return ""
	}
	text, _, _ = strings.Cut(text, "\n--- Content from referenced files ---")
	text, _, _ = strings.Cut(text, "<hook_context>")
	return strings.TrimRight(text, "\n")
}
