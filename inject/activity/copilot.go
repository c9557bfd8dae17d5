package activity

import (
	"cmp"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
)

// CopilotCall reads a tool call of Copilot.
func CopilotCall(tool string, input Input) Call {
	switch tool {
	case "view":
		return oneFile(Read, input("path"))
	case "edit", "create":
		return oneFile(Write, input("path"))
	case "str_replace_editor":
		if input("command") == "view" {
			return oneFile(Read, input("path"))
		}
		return oneFile(Write, input("path"))
	case "apply_patch":
		return Patch("", input("input"))
	case "bash":
		return Command("", input("command"))
	case "powershell":
		return powerShell("", input("command"))
	case "skill":
		return Call{Skill: input("skill")}
	}
	return Call{}
}

var copilotSkill = lazy.Regexp(`(?s)<skill-context name="([^"]+)">(.*?)</skill-context>\n*`)

// CopilotTyped takes a prompt in which Copilot may have expanded /NAME. It returns what is
// left of the typed text, and the names.
func CopilotTyped(prompt string) (typed string, invoked []string) {
	if !strings.Contains(prompt, "<skill-context ") {
		return prompt, nil
	}
	typed = prompt
	for _, m := range copilotSkill().FindAllStringSubmatchIndex(prompt, -1) {
		_, arguments, _ := strings.Cut(prompt[m[4]:m[5]], "\nARGUMENTS: ")
		typed = cmp.Or(prompt[m[1]:], strings.TrimSpace(arguments))
		invoked = append(invoked, prompt[m[2]:m[3]])
	}
	return typed, invoked
}
