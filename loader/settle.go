package loader

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/skill"
)

// settle gives each entry its fate, in order of precedence.
func (s *scan) settle(entries []*entry) {
	for _, e := range entries {
		if e.cost != costsNothing {
			s.reject(e)
		} else if s.admit(e) {
			s.settle(e.imports)
		}
	}
}

func (s *scan) report(d skill.Diagnostic) { s.result.Diagnostics = append(s.result.Diagnostics, d) }

func (s *scan) skip(e *entry, reason skill.SkipReason, why skill.Diagnostic, winner string) {
	s.result.Skipped = append(s.result.Skipped,
		skill.Skipped{Name: e.skill.Name, Source: e.skill.Source, Reason: reason, Cause: why, Winner: winner})
}

func (s *scan) duplicate(e, of *entry) {
	s.result.Skipped = append(s.result.Skipped, duplicateOf(e.skill.Name, e.skill.Source, of))
}

func duplicateOf(name, source string, of *entry) skill.Skipped {
	return skill.Skipped{Name: name, Source: source, Reason: skill.Duplicate, Winner: of.skill.Source,
		Cause: skill.Diagnostic{Path: source, Message: "it is the same as " + of.skill.Source}}
}

func (s *scan) reject(e *entry) {
	reason := skill.Rejected
	switch {
	case e.fault.Path != e.skill.Source:
		s.skip(e, skill.Lost, e.fault, "")
		return
	case e.passedOver && s.byReal[e.identity()] != nil:
		s.duplicate(e, s.byReal[e.identity()])
		return
	case e.passedOver:
		reason = skill.NotRead
	}
	// A file that two links lead to is reported once.
	if key := e.file.real + "\x00" + e.fault.Message; !s.layout.LinksCountOnce || e.file.real == "" || !s.reported[key] {
		s.report(e.fault)
		s.reported[key] = true
	}
	s.skip(e, reason, e.fault, "")
}

func (s *scan) admit(e *entry) bool {
	if e.empty {
		s.skip(e, skill.NotRead, skill.Diagnostic{Path: e.skill.Source, Message: "the file is empty"}, "")
		return false
	}
	if twin := s.twin(e); twin != nil {
		s.duplicate(e, twin)
		return false
	}
	if winner := s.winner(e); winner != nil {
		s.shadow(e, winner)
		return false
	}
	s.byName[e.skill.Name] = append(s.byName[e.skill.Name], e)
	if e.file.real != "" && (e.rel != "" || e.skill.Kind == skill.Always) {
		s.byReal[e.identity()] = e
	}
	s.preferred = s.preferred || e.place.Role == Preferred
	if slices.Contains(s.Disabled, e.skill.Name) {
		s.skip(e, skill.Disabled, skill.Diagnostic{Path: e.skill.Source, Message: "its name is among the disabled skills"}, "")
		return false
	}
	if s.ids[e.skill.ID] && e.rel != "" {
		e.skill.ID = skill.ID(path.Join(e.level.name, e.level.below, e.place.Path, e.rel))
	}
	s.ids[e.skill.ID], e.skill.Key = true, s.key(e)
	s.accepted = append(s.accepted, e)
	s.result.Skills = append(s.result.Skills, &e.skill)
	s.result.Diagnostics = append(s.result.Diagnostics, e.notes...)
	return true
}

// key depends on no other file, unlike an id, which yields to an earlier one.
func (s *scan) key(e *entry) skill.ID {
	switch {
	case e.file.path == "" && e.file.fsys == nil:
		return e.skill.ID
	case e.file.fsys != nil:
		return skill.ID(e.level.name + "/" + e.file.name)
	case e.skill.Anonymous && s.Home != "" && !fspath.Within(s.project.real, e.file.real) && fspath.Within(s.realHome(), e.file.real):
		return skill.ID(skill.LevelGlobal + "/" + fspath.From(s.realHome(), e.file.real))
	case e.skill.Anonymous || e.level.below != "" && s.layout.LinksCountOnce:
		// Each sub-folder is searched by itself, and rules with other globs may import
		// one file, so only the key can tell that two skills are that file.
		return skill.ID("workspace-1/" + fspath.From(s.realWorkdir(), e.file.real))
	}
	return skill.ID(e.level.name + "/" + fspath.From(s.levelFolder(e.level), e.file.path))
}

// An identity is a real file in one role. A skill's file that an instruction file
// imports is loaded as both.
type identity struct {
	real      string
	anonymous bool
}

func (e *entry) identity() identity { return identity{e.file.real, e.skill.Anonymous} }

// twin returns the loaded file that e is a link to or a copy of.
func (s *scan) twin(e *entry) *entry {
	instructions := e.skill.Format == skill.Instructions
	// A rule that may never fire cannot stand in for an import of it.
	serves := func(twin *entry) bool { return twin != nil && (e.rel != "" || twin.skill.Kind != skill.Path) }
	if atLoad := s.set.loaded[e.identity()]; serves(atLoad) && s.layout.LinksCountOnce &&
		(len(atLoad.skill.Vendors) == 0 || slices.Equal(atLoad.skill.Vendors, e.skill.Vendors)) {
		return atLoad
	}
	twin := s.byReal[e.identity()]
	if !serves(twin) || !s.layout.LinksCountOnce && (!instructions || twin.skill.Dir != e.skill.Dir) {
		twin = nil
	}
	if twin != nil && s.layout.Clash == FirstWinsOrRename && !instructions && coverOtherFiles(e, twin) {
		return nil
	}
	if s.layout.Clash != FirstWinsOrRename || !instructions {
		return twin
	}
	if at := slices.IndexFunc(s.accepted, func(a *entry) bool {
		return a.skill.Format == skill.Instructions && a.text == e.text
	}); twin == nil && at >= 0 {
		twin = s.accepted[at]
	}
	// The one that stays serves the models of both.
	if twin != nil && len(e.skill.Vendors) == 0 {
		twin.skill.Vendors = nil
	} else if twin != nil && len(twin.skill.Vendors) > 0 {
		twin.skill.Vendors = slices.Concat(twin.skill.Vendors, e.skill.Vendors)
	}
	return twin
}

// winner returns the skill that keeps e's name, or nil if e may have it. It may rename e.
func (s *scan) winner(e *entry) *entry {
	namesakes := s.byName[e.skill.Name]
	switch {
	case len(namesakes) == 0 || s.layout.Clash == KeepTwins:
		return nil
	case s.layout.Clash == FirstWinsOrRename && e.skill.Format == skill.Instructions:
		s.rename(e)
		return nil
	case s.layout.Clash == FirstVisibleWins:
		for _, n := range namesakes {
			if n.skill.Kind != skill.Path && (!n.skill.DisableModelInvocation || e.skill.DisableModelInvocation) {
				return n
			}
		}
		return nil
	}
	return namesakes[0]
}

func (s *scan) rename(e *entry) {
	name, file := e.skill.Name, filepath.Base(e.skill.Source)
	if e.level.below == "" {
		name += ":" + fspath.From(s.project.path, e.file.parent().path)
	}
	e.skill.Name = name
	for n := 1; len(s.byName[e.skill.Name]) > 0; n++ {
		if e.skill.Name = name + "/" + file; n > 1 {
			e.skill.Name += fmt.Sprint("#", n)
		}
	}
}

func (s *scan) shadow(loser, winner *entry) {
	by := winner.skill.Source
	if by == "" {
		by = "a skill built into the host"
	}
	isCopy := loser.text == winner.text && loser.text != ""
	if isCopy && !coverOtherFiles(loser, winner) {
		s.duplicate(loser, winner)
		return
	}
	why := loser.diagnostic(skill.Warning, skill.CodeShadowed, loser.skill.Line("name"), "rename or remove one of them",
		"the name %q is taken by %s, so this file is not used", []any{loser.skill.Name, by})
	if isCopy {
		why.Message += "; it has the same text, but its globs start at " + winner.skill.Base
	}
	s.report(why)
	s.skip(loser, skill.Shadowed, why, winner.skill.Source)
}

// coverOtherFiles reports whether two path rules differ in where their globs start.
func coverOtherFiles(a, b *entry) bool {
	return a.skill.Kind == skill.Path && a.skill.Base != b.skill.Base
}

// keepLast puts the last file of a name in the place of the first, within each group.
func (s *scan) keepLast(entries []*entry) []*entry {
	type slot struct {
		group int
		name  string
	}
	at := map[slot]int{}
	var kept []*entry
	for _, e := range entries {
		key := slot{e.group(), e.skill.Name}
		switch i, taken := at[key]; {
		case e.cost != costsNothing:
			kept = append(kept, e)
		case taken:
			s.shadow(kept[i], e)
			kept[i] = e
		default:
			at[key], kept = len(kept), append(kept, e)
		}
	}
	return kept
}

// finish returns the result.
func (s *scan) finish() skill.Inventory {
	// A link out of the project cost nothing if its target loaded from a level of its own.
	for source, target := range s.refused {
		winner := s.byReal[identity{real: target}]
		if winner == nil {
			continue
		}
		s.result.Diagnostics = slices.DeleteFunc(s.result.Diagnostics, func(d skill.Diagnostic) bool { return d.Path == source })
		for i, skipped := range s.result.Skipped {
			if skipped.Source == source {
				s.result.Skipped[i] = duplicateOf(skipped.Name, source, winner)
			}
		}
	}
	return s.result
}
