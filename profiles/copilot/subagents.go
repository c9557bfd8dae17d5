package copilot

import (
	"cmp"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
)

func subagents() inject.SubagentRules {
	lean := inject.Subagent{NoInstructions: true}
	return inject.SubagentRules{PreloadHidden: true, Named: map[string]inject.Subagent{
		"task": lean, "code-review": lean, "research": lean, "security-review": lean,
		"explore": {NoInstructions: true, NoSkillTool: true},
	}}
}

func readSubagent(file, text string) (string, inject.Subagent) {
	_, block := split(text)
	keys := reading.StrictKeys(block)
	if keys.Missing() {
		return "", inject.Subagent{}
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(file, ".md"), ".agent")
	return cmp.Or(keys.Get("name").JavaScript(), stem), inject.Subagent{
		NoInstructions: keys.Get("include-custom-instructions").JavaScript() != "true",
		NoSkillTool:    !profiles.GrantsTool(keys.Get("tools"), "skill"),
		Skills:         reading.Tools(keys.Get("skills")),
	}
}
