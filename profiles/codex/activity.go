package codex

import (
	"strings"

	"github.com/skillcue/skillcue/inject/activity"
)

// Tools says what Codex's tool calls mean, by their names in a hook and in a rollout.
func Tools() activity.Tools {
	return activity.Tools{
		{Names: "apply_patch", Access: activity.Write, Keys: "command|input", Parse: activity.Patch},
		{
			Names: "Bash|shell|shell_command|exec_command", Access: activity.Shell,
			Keys: "command|cmd", DirKey: "workdir", Parse: activity.AnyShell,
		},
		{Names: "exec", Access: activity.Write, Keys: "input", Parse: func(dir, script string) activity.Call {
			return activity.Patch(dir, strings.ReplaceAll(script, `\n`, "\n")) // a patch is a string literal there
		}},
	}
}

// Typed returns what a person typed of a prompt.
func Typed(prompt string) string {
	// The editor extension puts the open tabs before the request.
	_, request, ok := strings.Cut(prompt, "## My request for Codex:\n")
	if ok && strings.HasPrefix(strings.TrimSpace(prompt), "# ") {
		return request
	}
	return prompt
}
