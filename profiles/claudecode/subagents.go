package claudecode

import (
	"slices"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
)

func subagents() inject.SubagentRules {
	return inject.SubagentRules{
		Named:         map[string]inject.Subagent{"Explore": {NoInstructions: true}, "Plan": {NoInstructions: true}},
		ShareRevealed: true,
	}
}

func readSubagent(_, text string) (string, inject.Subagent) {
	root, _ := parseOrRepair(splitAnywhere(text).Text, reading.DefaultYAMLLimits()) // a faulty file has no name
	keys := frontmatter.Value{Node: root, Schema: frontmatter.YAML12}
	isDenied := slices.Contains(reading.Tools(keys.Get("disallowedTools")), "Skill")
	return keys.Get("name").JavaScript(), inject.Subagent{
		NoInstructions: isYes(keys.Get("omitClaudeMd")), KeepManaged: true,
		NoSkillTool: isDenied || !profiles.GrantsTool(keys.Get("tools"), "Skill"),
		Skills:      reading.Tools(keys.Get("skills")),
	}
}
