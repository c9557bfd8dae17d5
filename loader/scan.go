package loader

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/skill"
)

// A scan is one search in progress. Only reading runs on several goroutines.
type scan struct {
	ctx context.Context
	*world
	set *Set

	result    skill.Inventory
	accepted  []*entry // parallel to result.Skills
	byName    map[string][]*entry
	byReal    map[identity]*entry
	ids       map[skill.ID]bool
	reported  map[string]bool
	preferred bool
	listed    map[string]bool // what git lists below the working folder, when it was asked

	files, bytes int
	exhausted    *skill.Diagnostic // the limit on all files that was passed
	projectFault *skill.Diagnostic // a fault that costs all the project's skills
	refused      map[string]string // where each link out of the project leads

	searched []string
	mu       sync.Mutex // guards folders, which imports add to
	folders  []string
}

func newScan(ctx context.Context, set *Set) *scan {
	return &scan{
		ctx: ctx, world: set.world, set: set, preferred: set.preferred,
		byName: map[string][]*entry{}, byReal: map[identity]*entry{}, ids: map[skill.ID]bool{},
		refused: map[string]string{}, reported: map[string]bool{},
	}
}

func (s *scan) yamlLimits() frontmatter.Limits {
	return frontmatter.Limits{Bytes: s.Limits.FrontMatterBytes, Nesting: s.Limits.Nesting}
}

// dependOn notes that a change at n may change the result.
func (s *scan) dependOn(n node) {
	if n.fsys != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.folders = append(s.folders, n.path)
	if n.real != n.path {
		s.folders = append(s.folders, n.real)
	}
}

func (s *scan) run(pass Pass, levels []level) {
	var found []*entry
	for _, l := range levels {
		for i := range pass.Places {
			entries := s.search(origin{l, &pass.Places[i]})
			if pass.Order == ByPath {
				s.settle(entries)
			} else {
				found = append(found, entries...)
			}
		}
	}
	sortEntries(found, pass.Order)
	s.settle(found)
}

// search finds and reads the files of one place.
func (s *scan) search(from origin) []*entry {
	place := from.place
	if s.ctx.Err() != nil {
		return nil
	}
	at := from.level.root.join(place.Path)
	if place.Else != "" {
		s.dependOn(at)
		if info, err := at.stat(); absent(err) || err == nil && !info.IsDir() {
			s.searched = append(s.searched, at.path)
			at = from.level.root.join(place.Else)
		}
	}
	s.searched = append(s.searched, at.path)
	entries := place.Find.find(s, at, from)
	if from.level.below != "" {
		entries = slices.DeleteFunc(entries, s.isIgnored)
	}
	for _, e := range entries {
		e.skill.Base = s.base(place.Base, from.level)
		if place.Role == Fallback && s.preferred {
			e.passOver("import it there with @"+e.rel, "it is read only where there is no CLAUDE.md")
			e.fault.Severity = skill.Info
		}
		if where := s.forbiddenLink(s.ctx, from.level, e.file, e.cost == costsNothing); where != "" {
			e.fail(costsFile, skill.CodeOutsideProject, 0, outsideRemedy, "the link leads %s", where)
			s.refused[e.skill.Source] = e.file.real
		}
	}
	s.readAll(entries)
	sortEntries(entries, place.Order)
	loseFolder(entries)
	s.loseProject(entries)
	if place.LastWins {
		entries = s.keepLast(entries)
	}
	return entries
}

// readBatch bounds the bytes that are read past Limits.TotalBytes.
const readBatch = 64

// readAll reads the entries on every core, and counts them against the limits in order.
func (s *scan) readAll(entries []*entry) {
	for batch := range slices.Chunk(entries, readBatch) {
		if s.exhausted == nil && s.ctx.Err() == nil {
			var next atomic.Int32
			work := func() {
				for i := int(next.Add(1)); i <= len(batch); i = int(next.Add(1)) {
					s.read(batch[i-1])
				}
			}
			var wg sync.WaitGroup
			for range min(runtime.GOMAXPROCS(0), len(batch)) - 1 {
				wg.Go(work)
			}
			work()
			wg.Wait()
		}
		for _, e := range batch {
			s.count(e)
		}
	}
}

func (s *scan) count(e *entry) {
	s.files++
	s.bytes += e.size
	switch {
	case s.exhausted != nil:
	case s.files > s.Limits.Skills:
		s.exhaust(e, "skills", fmt.Sprintf("%d skills", s.Limits.Skills))
	case s.bytes > s.Limits.TotalBytes:
		s.exhaust(e, "total-bytes", fmt.Sprintf("%d bytes of skills", s.Limits.TotalBytes))
	}
	if s.exhausted != nil {
		*e = entry{origin: e.origin, file: e.file, cost: costsFile, fault: *s.exhausted,
			skill: skill.Skill{Name: e.skill.Name, Source: e.skill.Source}}
	}
}

func (s *scan) exhaust(e *entry, limit, amount string) {
	s.exhausted = &skill.Diagnostic{
		Path: e.skill.Source, Code: skill.CodeOverLimit, Severity: skill.Error, Remedy: skill.Raise(limit),
		Message: "this file and all after it are past the limit of " + amount,
	}
}

func (s *scan) read(e *entry) {
	if data, ok := s.readBytes(e); ok {
		e.place.Read.read(s, e, data)
	}
	if r, ok := e.place.Read.(interface{ failed(*scan, *entry) }); ok && e.cost != costsNothing {
		r.failed(s, e)
	}
	if e.level.below != "" && e.cost == costsNothing {
		s.nest(e)
	}
}

func (s *scan) readBytes(e *entry) ([]byte, bool) {
	if e.cost != costsNothing {
		return nil, false
	}
	data, err := e.file.readFile(s.Limits.FileBytes)
	switch {
	case errors.Is(err, errTooLarge):
		e.fail(costsFile, skill.CodeOverLimit, 0, skill.Raise("file-bytes"), "the file is over the limit of %d bytes", s.Limits.FileBytes)
	case err != nil:
		e.fail(costsFile, skill.CodeUnreadable, 0, "", "cannot read the file: %v", cause(err))
	}
	e.size = len(data)
	return data, err == nil
}
