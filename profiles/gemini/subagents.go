package gemini

import (
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
)

func subagents() inject.SubagentRules {
	return inject.SubagentRules{ShareFired: true, Named: map[string]inject.Subagent{
		"codebase_investigator": {NoSkillTool: true}, "cli_help": {NoSkillTool: true},
	}}
}

func readSubagent(_, text string) (string, inject.Subagent) {
	keys := reading.StrictKeys(frontmatter.Split(text, 0, frontmatter.Unindented, frontmatter.Unindented))
	hasTool := profiles.GrantsTool(keys.Get("tools"), "activate_skill")
	return keys.Get("name").JavaScript(), inject.Subagent{NoSkillTool: !hasTool}
}
