package loader

import (
	"cmp"
	"fmt"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// addCode adds skills built in code.
func (s *scan) addCode(levelName string, skills []skill.Skill) error {
	a := s.accessAt(level{name: levelName})
	origin := a.origin(nowhere(""), nowhere(""))
	ids := map[skill.ID]bool{}
	for i, given := range skills {
		f := &parse.File{Skill: given, Node: origin.Root, Origin: origin}
		switch {
		case given.Name == "":
			return fmt.Errorf("%s skill %d has no name", levelName, i+1)
		case given.Kind == "":
			f.Classify(len(given.Inputs) > 0, skill.OnDemand)
		case !isKind(given.Kind):
			return fmt.Errorf("skill %q has the unknown kind %q", given.Name, given.Kind)
		}
		f.Skill.ID = cmp.Or(given.ID, skill.ID(levelName+"/"+given.Name))
		f.Skill.Base = cmp.Or(given.Base, s.project.path)
		f.Skill.Format = cmp.Or(given.Format, skill.AgentSkill)
		if given.Format == "" && f.Skill.Kind == skill.Path {
			f.Skill.Format = skill.Plain // a rule, which fires under every profile
		}
		if ids[f.Skill.ID] {
			return fmt.Errorf("two skills have the id %q", f.Skill.ID)
		}
		ids[f.Skill.ID] = true
		s.found = append(s.found, &entry{File: f, level: a.level, place: &Place{}})
	}
	return nil
}

func (e *entry) isCode() bool { return e.file.path == "" && e.file.fsys == nil }
