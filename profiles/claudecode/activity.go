package claudecode

import (
	"strings"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/lazy"
)

// Tools says what Claude Code's tool calls mean.
func Tools() activity.Tools {
	return activity.Tools{
		{Names: "Read", Access: activity.Read, Keys: "file_path"},
		{Names: "Write|Edit|MultiEdit|NotebookEdit", Access: activity.Write, Keys: "file_path|notebook_path"},
		{Names: "Bash", Access: activity.Shell, Keys: "command"},
		{Names: "PowerShell", Access: activity.Shell, Keys: "command", Parse: activity.PowerShell},
		{Names: "Skill", Keys: "skill|command", Parse: func(_, name string) activity.Call {
			return activity.Call{Skill: strings.TrimPrefix(name, "/")}
		}},
	}
}

var (
	// ownText matches the start of text that Claude Code sends in the user's name.
	// A line for the shell (bash-input) is typed, but is no prompt.
	ownText = lazy.Regexp(`^\s*(<(local-command-\w+|bash-(input|stdout|stderr)|[a-z]+-notification|` +
		`user-memory-input|user-prompt-submit-hook)[ >]` +
		`|([^\n]{0,80}:\n)?<(teammate|agent)-message[ >]|\[Request interrupted|\w+ hook feedback:)`)
	// contextBlock matches the start of a block that it puts before what was typed.
	contextBlock = lazy.Regexp(`^\s*<(system-reminder|ide_\w+)>`)
)

// IsOwnText reports whether Claude Code wrote a text of the user's role.
func IsOwnText(text string) bool {
	mayBe := strings.ContainsAny(text[:min(len(text), 256)], "<[:") // spares most prompts the expression
	return mayBe && ownText().MatchString(text)
}

// Typed returns what a person typed of one text of the user's role, or "". A command reads "/name args".
func Typed(text string) string {
	for strings.HasPrefix(strings.TrimSpace(text), "<") {
		m := contextBlock().FindStringSubmatch(text)
		if m == nil {
			break
		}
		_, text, _ = strings.Cut(text, "</"+m[1]+">")
		text = strings.TrimLeft(text, " \r\n")
	}
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "<command-") {
		if name := activity.Tagged(trimmed, "command-name"); name != "" {
			arguments := activity.Tagged(trimmed, "command-args")
			return strings.TrimSpace("/" + strings.TrimPrefix(name, "/") + " " + arguments)
		}
	}
	if trimmed == "" || IsOwnText(text) {
		return ""
	}
	return text
}

// ownCommands are the commands that Claude Code 2.1.358 has with no file.
const ownCommands = `agents auto-mode-setup autocompact batch claude-api clear code-review color compact config
context dataviz debug deep-research doctor effort fast fewer-permission-prompts focus goal heapdump init insights
list-agents loop mcp model output-style plugin-authoring recap reload-plugins reload-skills rename review run
run-skill-generator security-review simplify team-onboarding update-config usage verify workflow-authoring`
