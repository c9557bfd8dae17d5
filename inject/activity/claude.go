package activity

import (
	"cmp"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
)

// ClaudeTools are the tools that [ClaudeCall] understands, as a hook's matcher.
const ClaudeTools = "Read|Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Skill"

// ClaudeCall reads a tool call of Claude Code.
func ClaudeCall(tool string, input Input) Call {
	switch tool {
	case "Read":
		return oneFile(Read, input("file_path"))
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return oneFile(Write, cmp.Or(input("file_path"), input("notebook_path")))
	case "Bash":
		return Command("", input("command"))
	case "PowerShell":
		return powerShell("", input("command"))
	case "Skill":
		return Call{Skill: strings.TrimPrefix(cmp.Or(input("skill"), input("command")), "/")}
	}
	return Call{}
}

var (
	// claudeOwn matches the start of text that Claude Code sends in the user's name.
	// A line for the shell (bash-input) is typed, but is no prompt.
	claudeOwn = lazy.Regexp(`^\s*(<(local-command-\w+|bash-(input|stdout|stderr)|[a-z]+-notification|user-memory-input|user-prompt-submit-hook)[ >]` +
		`|([^\n]{0,80}:\n)?<(teammate|agent)-message[ >]|\[Request interrupted|\w+ hook feedback:)`)
	// claudeContext matches the start of a block that it puts before what was typed.
	claudeContext = lazy.Regexp(`^\s*<(system-reminder|ide_\w+)>`)
)

// IsClaudesOwn reports whether Claude Code wrote a text of the user's role.
func IsClaudesOwn(text string) bool {
	mayBe := strings.ContainsAny(text[:min(len(text), 256)], "<[:") // spares most prompts the expression
	return mayBe && claudeOwn().MatchString(text)
}

// ClaudeTyped returns what a person typed of one text of the user's role, or "". A command reads "/name args".
func ClaudeTyped(text string) string {
	for strings.HasPrefix(strings.TrimSpace(text), "<") {
		m := claudeContext().FindStringSubmatch(text)
		if m == nil {
			break
		}
		_, text, _ = strings.Cut(text, "</"+m[1]+">")
		text = strings.TrimLeft(text, " \r\n")
	}
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "<command-") && Tagged(trimmed, "command-name") != "" {
		return strings.TrimSpace("/" + strings.TrimPrefix(Tagged(trimmed, "command-name"), "/") + " " + Tagged(trimmed, "command-args"))
	}
	if trimmed == "" || IsClaudesOwn(text) {
		return ""
	}
	return text
}
