package lint

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// asFiles returns skills built in code as if each had been read from LEVEL/NAME/SKILL.md,
// since a finding needs a path.
func asFiles(level string, skills []skill.Skill) []skill.Skill {
	skills = slices.Clone(skills)
	for i := range skills {
		s := &skills[i]
		s.Source = cmp.Or(s.Source, filepath.Join(level, s.Name, "SKILL.md"))
		if s.Fields != nil {
			continue // it was parsed from a text
		}
		s.DeclaredName, s.BodyLine = s.Name, max(s.BodyLine, 1)
		if s.Description != "" {
			s.Fields = []skill.Field{{Key: "description", Line: 1}}
		}
	}
	return skills
}
