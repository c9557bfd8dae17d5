package loader

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// addCode admits skills built in code.
func (s *scan) addCode(levelName string, skills []skill.Skill) error {
	for i, sk := range skills {
		e := &entry{origin: origin{level{name: levelName}, &Place{}}, skill: sk}
		switch {
		case sk.Name == "":
			return fmt.Errorf("%s skill %d has no name", levelName, i+1)
		case sk.Kind == "":
			e.classify(len(sk.Inputs) > 0, skill.OnDemand)
		case !slices.Contains([]skill.Kind{skill.Path, skill.Task, skill.Keyword, skill.Always, skill.OnDemand}, sk.Kind):
			return fmt.Errorf("skill %q has the unknown kind %q", sk.Name, sk.Kind)
		}
		e.skill.ID = cmp.Or(sk.ID, skill.ID(levelName+"/"+sk.Name))
		if e.skill.Format = cmp.Or(sk.Format, skill.AgentSkill); sk.Format == "" && e.skill.Kind == skill.Path {
			e.skill.Format = skill.Plain // a rule, which fires under every profile
		}
		e.skill.Base = cmp.Or(sk.Base, s.project.path)
		if s.ids[e.skill.ID] {
			return fmt.Errorf("two skills have the id %q", e.skill.ID)
		}
		s.admit(e)
	}
	return nil
}
