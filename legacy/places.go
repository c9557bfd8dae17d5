package legacy

import (
	"strings"

	"github.com/skillcue/skillcue/skill"
)

// A Place is a folder in which some agent keeps skills, rules or commands.
type Place struct {
	Path string // slash-separated, from a project or a home folder
	// Format is that of its single files, and Suffix their ending. A skills folder has
	// the format AgentSkill.
	Format skill.Format
	Suffix string
	// Microagents is set on a skills folder where a single file with no trigger is always-on.
	Microagents bool
	// GlobsKey is the key under which a rule of this place has its globs.
	GlobsKey string
}

// Places returns the places, in the order of precedence of the universal profile.
func Places() []Place {
	skills := func(path string) Place { return Place{Path: path, Format: skill.AgentSkill, Suffix: ".md"} }
	microagents := func(path string) Place {
		return Place{Path: path, Format: skill.AgentSkill, Suffix: ".md", Microagents: true, GlobsKey: "paths"}
	}
	return []Place{
		microagents(".agents/skills"), microagents(OpenHandsDir), microagents(MicroagentsDir),
		skills(".claude/skills"), skills(".mework/skills"), skills(".codex/skills"), skills(".cursor/skills"),
		skills(".gemini/skills"), skills(".github/skills"), skills(".copilot/skills"),
		{Path: ".claude/rules", Format: skill.Plain, Suffix: ".md", GlobsKey: "paths"},
		{Path: ".claude/commands", Format: skill.Command, Suffix: ".md"},
		{Path: ".cursor/commands", Format: skill.Command, Suffix: ".md"},
		{Path: CursorRulesDir, Format: skill.CursorRule, Suffix: CursorSuffix, GlobsKey: "globs"},
		{Path: CopilotRulesDir, Format: skill.CopilotRule, Suffix: CopilotSuffix, GlobsKey: "applyTo"},
	}
}

// RuleFormat returns the format that a file's name alone gives away, or "".
func RuleFormat(file string) skill.Format {
	for _, place := range Places() {
		if place.Suffix != ".md" && strings.HasSuffix(file, place.Suffix) {
			return place.Format
		}
	}
	return ""
}
