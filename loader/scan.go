package loader

import (
	"context"
	"slices"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// A scan is a load, or a look into one sub-folder, in progress. It first finds and
// reads the files (this file and read.go), then settles which of them load (clash.go),
// and last writes the inventory (result.go). Only reading runs on several goroutines.
type scan struct {
	ctx context.Context
	*roots
	*dependencies
	set *Set

	earlier        []*parse.File // those that loaded before this scan, for Layout.Settle
	found          []*entry      // in order of precedence, without their imports
	beforeNested   int           // how many of found come before the skills of sub-folders
	searched       []string
	settingsFaults []skill.Diagnostic
	listed         map[string]bool // what git lists below the working folder, when it was asked
	refused        []*entry        // links out of the project

	files, bytes int
	exhausted    *skill.Diagnostic // the limit on all files that was passed

	accepted  []*entry
	byName    map[string][]*entry
	byReal    map[identity]*entry
	preferred *entry
}

func newScan(ctx context.Context, set *Set) *scan {
	return &scan{
		ctx: ctx, roots: set.roots, dependencies: new(dependencies), set: set, preferred: set.preferred,
		byName: map[string][]*entry{}, byReal: map[identity]*entry{},
	}
}

func (s *scan) run(pass Pass, levels []level) {
	start := len(s.found)
	for _, l := range levels {
		a := s.accessAt(l)
		for i := range pass.Places {
			s.found = append(s.found, s.search(a, &pass.Places[i])...)
		}
	}
	sortEntries(s.found[start:], pass.Order)
}

// search finds and reads the files of one place.
func (s *scan) search(a *access, place *Place) []*entry {
	if s.ctx.Err() != nil {
		return nil
	}
	entries := s.find(a, a.level.root, place)
	if a.level.below != "" {
		entries = slices.DeleteFunc(entries, func(e *entry) bool { return s.isIgnored(e, place.Ignore) })
	}
	for _, e := range entries {
		if where := s.entryRefusal(s.ctx, e); where != "" {
			route := "link"
			if e.file.real == e.file.path {
				route = "path"
			}
			e.Fail(parse.ThisFile, skill.CodeOutsideProject, 0, reading.OutsideRemedy, "the %s leads %s", route, where)
			s.refused = append(s.refused, e)
		}
	}
	s.readAll(entries)
	sortEntries(entries, place.Order)
	loseFolder(entries)
	if place.LastWins {
		keepLast(entries)
	} else if s.layout.Clash == FirstWinsOrRename && !findsByName(place.Find) {
		preferShallow(entries)
	}
	return entries
}
