package loader

import (
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// loseFolder fails every entry of a folder if the fault of one costs the folder.
func loseFolder(entries []*entry) {
	files := 0
	for _, e := range entries {
		if !e.passedOver {
			files++
		}
	}
	var first *skill.Diagnostic
	for _, e := range entries {
		if e.cost == costsFolder {
			e.fault.Code = skill.CodeFolderLost
			e.fault.Message += fmt.Sprintf("; because of it the agent loads 0 of the %d files in %s", files, e.level.root.join(e.place.Path).path)
			if first == nil {
				first = &e.fault
			}
		}
	}
	if first != nil {
		lose(entries, *first)
	}
}

func lose(entries []*entry, fault skill.Diagnostic) {
	for _, e := range entries {
		if e.cost == costsNothing {
			e.cost, e.fault = costsFile, fault
		}
	}
}

// loseProject fails the project's entries, earlier and later ones too, once a
// fault has cost the project.
func (s *scan) loseProject(entries []*entry) {
	for _, e := range entries {
		if e.cost == costsProject {
			e.fault.Code = skill.CodeFolderLost
			e.fault.Message += "; because of it the agent loads none of the project's skills"
			if s.projectFault == nil {
				s.projectFault = &e.fault
				s.evictProject()
			}
		}
	}
	if s.projectFault != nil && len(entries) > 0 && entries[0].level.project != "" {
		lose(entries, *s.projectFault)
	}
}

func (s *scan) evictProject() {
	s.accepted = slices.DeleteFunc(s.accepted, func(e *entry) bool {
		if e.level.project == "" {
			return false
		}
		delete(s.byName, e.skill.Name)
		delete(s.byReal, e.identity())
		s.skip(e, skill.Lost, *s.projectFault, "")
		return true
	})
	s.result.Skills = nil
	for _, e := range s.accepted {
		s.result.Skills = append(s.result.Skills, &e.skill)
	}
}
