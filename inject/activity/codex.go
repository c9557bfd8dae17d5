package activity

import (
	"cmp"
	"strings"
)

// CodexTools are the tools that [CodexCall] understands, as a hook's matcher.
const CodexTools = "Bash|apply_patch"

// CodexCall reads a tool call of Codex, by its name in a hook or in a rollout.
func CodexCall(tool string, input Input) Call {
	switch tool {
	case "apply_patch":
		return Patch("", cmp.Or(input("command"), input("input")))
	case "Bash", "shell", "shell_command", "exec_command":
		return anyShell(input("workdir"), cmp.Or(input("command"), input("cmd")))
	case "exec": // a script, in which a patch is a string literal
		return Patch("", strings.ReplaceAll(input("input"), `\n`, "\n"))
	}
	return Call{}
}

// CodexTyped returns what a person typed of a prompt.
func CodexTyped(prompt string) string {
	// The editor extension puts the open tabs before the request.
	if _, request, ok := strings.Cut(prompt, "## My request for Codex:\n"); ok && strings.HasPrefix(strings.TrimSpace(prompt), "# ") {
		return request
	}
	return prompt
}
