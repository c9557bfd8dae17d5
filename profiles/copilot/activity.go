package copilot

import (
	"cmp"
	"strings"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/lazy"
)

// Tools says what Copilot's tool calls mean.
func Tools() activity.Tools {
	isView := func(input activity.Input) bool { return input("command") == "view" }
	return activity.Tools{
		{Names: "view", Access: activity.Read, Keys: "path"},
		{Names: "str_replace_editor", When: isView, Access: activity.Read, Keys: "path"},
		{Names: "edit|create|str_replace_editor", Access: activity.Write, Keys: "path"},
		{Names: "apply_patch", Access: activity.Write, Keys: "input", Parse: activity.Patch},
		{Names: "bash", Access: activity.Shell, Keys: "command"},
		{Names: "powershell", Access: activity.Shell, Keys: "command", Parse: activity.PowerShell},
		{Names: "skill", Keys: "skill"},
	}
}

var expandedSkill = lazy.Regexp(`(?s)<skill-context name="([^"]+)">(.*?)</skill-context>\n*`)

// Typed takes a prompt in which Copilot may have expanded /NAME. It returns what is
// left of the typed text, and the names.
func Typed(prompt string) (typed string, invoked []string) {
	if !strings.Contains(prompt, "<skill-context ") {
		return prompt, nil
	}
	typed = prompt
	for _, m := range expandedSkill().FindAllStringSubmatchIndex(prompt, -1) {
		_, arguments, _ := strings.Cut(prompt[m[4]:m[5]], "\nARGUMENTS: ")
		typed = cmp.Or(prompt[m[1]:], strings.TrimSpace(arguments))
		invoked = append(invoked, prompt[m[2]:m[3]])
	}
	return typed, invoked
}
