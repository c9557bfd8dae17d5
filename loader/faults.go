package loader

import (
	"fmt"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// This file spreads a fault that costs more than its own file.

// lose keeps e from loading because of a fault, which may be another file's.
func (e *entry) lose(fault skill.Diagnostic) {
	if !e.Loads() {
		return
	}
	e.Skipped = &skill.Skipped{Reason: skill.Lost, Cause: fault}
	if fault.Path == e.Skill.Source {
		e.Skipped.Reason = skill.Rejected
	}
}

// widen adds its consequence to each fault of that reach, and returns the first.
func widen(entries []*entry, reach parse.Reach, consequence func(*entry) string) *skill.Diagnostic {
	var first *skill.Diagnostic
	for _, e := range entries {
		if e.Loads() || e.Reach != reach {
			continue
		}
		fault := &e.Skipped.Cause
		e.Skipped.Fault = fault.Message
		fault.Code = skill.CodeFolderLost
		fault.Message += "; because of it the agent loads " + consequence(e)
		if first == nil {
			first = fault
		}
	}
	return first
}

// loseFolder fails all the entries of a place if the fault of one costs the folder.
func loseFolder(entries []*entry) {
	files := 0
	for _, e := range entries {
		if !e.isPassedOver() {
			files++
		}
	}
	fault := widen(entries, parse.WholeFolder, func(e *entry) string {
		return fmt.Sprintf("0 of the %d files in %s", files, e.Origin.Place.Path())
	})
	if fault == nil {
		return
	}
	for _, e := range entries {
		e.lose(*fault)
	}
}

// loseProject fails all the project's entries if the fault of one costs the project.
func loseProject(entries []*entry) {
	fault := widen(entries, parse.WholeProject, func(*entry) string { return "none of the project's skills" })
	if fault == nil {
		return
	}
	for _, e := range entries {
		if e.level.project != "" {
			e.lose(*fault)
		}
	}
}
