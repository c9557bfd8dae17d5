package loader

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/skill"
)

// This file settles which of the files that were read load: links, copies, fallbacks
// and namesakes.

// admitAll decides on each entry in order of precedence, and on the imports of those that load.
func (s *scan) admitAll(entries []*entry) {
	for _, e := range entries {
		s.admit(e)
		if !e.Loads() {
			continue
		}
		for _, imported := range e.imports {
			imported.index = e.index
		}
		s.admitAll(e.imports)
	}
}

func (s *scan) admit(e *entry) {
	if e.place.Role == Fallback && s.preferred != nil {
		e.Skipped = &skill.Skipped{Reason: skill.NotRead, Cause: skill.Diagnostic{
			Path: e.Skill.Source, Code: skill.CodeNotRead, Severity: skill.Info,
			Message: "it is read only where there is no " + filepath.Base(s.preferred.Skill.Source),
			Remedy:  "import it there with @" + e.Rel,
		}}
	}
	if loaded := s.byReal[e.identity()]; loaded != nil && e.isPassedOver() {
		e.Skipped = nil // the agent has it by another path, so nothing is lost
		e.DuplicateOf(loaded.File)
	}
	if !e.Loads() {
		return
	}
	if original := s.original(e); original != nil {
		e.DuplicateOf(original.File)
		s.shareVendors(original, e)
		return
	}
	if s.layout.Clash == FirstWinsOrRename && e.Skill.Format == skill.Instructions && len(s.byName[e.Skill.Name]) > 0 {
		s.rename(e)
	}
	if winner := s.winner(e); winner != nil {
		e.ShadowedBy(winner.File)
		return
	}
	s.byName[e.Skill.Name] = append(s.byName[e.Skill.Name], e)
	if e.file.real != "" && (!e.isImport() || e.Skill.Kind == skill.Always) {
		s.byReal[e.identity()] = e
	}
	if e.place.Role == Preferred && s.preferred == nil {
		s.preferred = e
	}
	if slices.Contains(s.Disabled, e.Skill.Name) {
		e.SetAside(skill.Disabled, "its name is among the disabled skills")
		return
	}
	s.accepted = append(s.accepted, e)
}

// An identity is a real file in one role. A skill's file that an instruction file
// imports is loaded as both.
type identity struct {
	real      string
	anonymous bool
}

func (e *entry) identity() identity { return identity{e.file.real, e.Skill.Anonymous} }

// original returns the loaded file that e is a link to or a copy of, or nil.
func (s *scan) original(e *entry) *entry {
	instructions := e.Skill.Format == skill.Instructions
	// A rule that may never fire cannot take the place of an import of it.
	serves := func(other *entry) bool { return other != nil && (!e.isImport() || other.Skill.Kind != skill.Path) }
	if atLoad := s.set.loaded[e.identity()]; serves(atLoad) && s.layout.LinksCountOnce &&
		(len(atLoad.Skill.Vendors) == 0 || slices.Equal(atLoad.Skill.Vendors, e.Skill.Vendors)) {
		return atLoad
	}
	linked := s.byReal[e.identity()]
	isSibling := linked != nil && instructions && !e.isImport() && linked.Skill.Dir == e.Skill.Dir &&
		linked.Group == e.Group
	if !serves(linked) || !s.layout.LinksCountOnce && !isSibling {
		linked = nil
	}
	switch {
	case s.layout.Clash != FirstWinsOrRename:
		return linked
	case linked != nil && !instructions && e.Skill.Kind == skill.Path && e.Skill.Base != linked.Skill.Base:
		return nil // its globs start elsewhere, so it covers other files
	case linked != nil || !instructions:
		return linked
	}
	for _, other := range s.accepted {
		if other.Skill.Format == skill.Instructions && other.Text == e.Text {
			return other
		}
	}
	return nil
}

// shareVendors makes the instruction file that stays serve the models of its copy too.
func (s *scan) shareVendors(kept, dropped *entry) {
	isShared := s.set.loaded[kept.identity()] == kept // conversations are reading it
	if s.layout.Clash != FirstWinsOrRename || dropped.Skill.Format != skill.Instructions || isShared {
		return
	}
	if len(dropped.Skill.Vendors) == 0 {
		kept.Skill.Vendors = nil
	} else if len(kept.Skill.Vendors) > 0 {
		kept.Skill.Vendors = slices.Concat(kept.Skill.Vendors, dropped.Skill.Vendors)
	}
}

// winner returns the skill that keeps e's name, or nil if e may have it.
func (s *scan) winner(e *entry) *entry {
	if s.layout.Clash == KeepTwins {
		return nil
	}
	for _, n := range s.byName[e.Skill.Name] {
		isVisible := n.Skill.Kind != skill.Path && (!n.Skill.DisableModelInvocation || e.Skill.DisableModelInvocation)
		if n.Group == e.Group && (isVisible || s.layout.Clash != FirstVisibleWins) {
			return n
		}
	}
	return nil
}

// rename gives an instruction file the first free name of NAME:FOLDER, NAME:FOLDER/FILE
// and NAME:FOLDER/FILE#N.
func (s *scan) rename(e *entry) {
	name, file := e.Skill.Name, filepath.Base(e.Skill.Source)
	if e.level.below == "" {
		name += ":" + fspath.From(s.project.path, e.file.parent().path)
	}
	e.Skill.Name = name
	for n := 1; len(s.byName[e.Skill.Name]) > 0; n++ {
		e.Skill.Name = name + "/" + file
		if n > 1 {
			e.Skill.Name += fmt.Sprint("#", n)
		}
	}
}

// keepLast puts the last file of a name in the place of the first, within each group.
func keepLast(entries []*entry) {
	type slot struct {
		group int
		name  string
	}
	first := map[slot]int{}
	for i, e := range entries {
		if !e.Loads() {
			continue
		}
		key := slot{e.group(), e.Skill.Name}
		at, taken := first[key]
		if !taken {
			first[key] = i
			continue
		}
		entries[at].ShadowedBy(e.File)
		entries[at], entries[i] = e, entries[at]
	}
}

// preferShallow gives each name to the file that lies highest in the place.
func preferShallow(entries []*entry) {
	depth := func(e *entry) int {
		return strings.Count(strings.TrimSuffix(strings.ToLower(e.Rel), "/skill.md"), "/")
	}
	highest := map[string]*entry{}
	for _, e := range entries {
		if other := highest[e.Skill.Name]; e.Loads() && (other == nil || depth(e) < depth(other)) {
			highest[e.Skill.Name] = e
		}
	}
	for _, e := range entries {
		if winner := highest[e.Skill.Name]; e.Loads() && depth(e) > depth(winner) && e.Group == winner.Group {
			e.ShadowedBy(winner.File)
		}
	}
}
