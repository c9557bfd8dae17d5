package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// reportMisplaced reports a skill that is read as if it were installed, and only nearly is.
func (p *Pass) reportMisplaced() {
	if p.unit.kind == wholeProject {
		return
	}
	ours := func(dir string) bool {
		skills := filepath.Base(dir) + "/skills"
		return slices.ContainsFunc(legacy.Places(), func(place legacy.Place) bool { return place.Path == skills })
	}
	for _, s := range p.Skills {
		folder := filepath.Dir(filepath.Dir(s.Source))
		tool := filepath.Dir(folder)
		d := skill.Diagnostic{
			Path: s.Source, Code: skill.CodeNotRead, Severity: skill.Warning,
			Message: "no profile looks for skills in " + folder,
			Remedy:  "move it to .agents/skills, or to the agent's own skills folder",
		}
		if p.agent != p.base {
			d.Severity = skill.Error
		}
		// A folder such as .claude/skills-ja is kept out of the way on purpose, and another
		// tool's, such as .kiro/skills, is a fault only for a chosen agent.
		named := reading.Misspelling(filepath.Base(folder), []string{"skills"}) != ""
		foreign := p.agent != p.base && strings.HasPrefix(filepath.Base(tool), ".")
		if s.Format == skill.AgentSkill && (ours(folder) || named && (ours(tool) || foreign)) {
			p.report(d)
		}
	}
}
