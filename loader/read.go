package loader

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// readBatch bounds the bytes that are read past Limits.TotalBytes.
const readBatch = 64

// readAll reads the entries on every core, and counts them against the limits in order.
func (s *scan) readAll(entries []*entry) {
	for batch := range slices.Chunk(entries, readBatch) {
		if s.exhausted == nil && s.ctx.Err() == nil {
			s.readInParallel(batch)
		}
		for _, e := range batch {
			s.count(e)
		}
	}
}

func (s *scan) readInParallel(batch []*entry) {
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

func (s *scan) read(e *entry) {
	if e.Loads() {
		s.readBytes(e)
	}
	isLink := e.Loads() && warnOfLinkAsText(e)
	e.place.Read.Read(e.File)
	if isLink && !e.Loads() {
		e.Skipped.Cause = e.Notes[0] // it is the cause of whatever the reader found
	}
	// Imports that a reader has put into the body count too.
	e.size = max(e.size, len(e.Skill.Body))
	e.adopt()
	if e.Loads() && !isKind(e.Skill.Kind) {
		e.Fail(parse.ThisFile, skill.CodeUnreadable, 0, "",
			"the profile's reader gave the file the unknown kind %q", e.Skill.Kind)
	}
	if e.level.below != "" && e.Loads() {
		s.nest(e)
	}
}

func isKind(kind skill.Kind) bool {
	kinds := []skill.Kind{skill.Path, skill.Task, skill.Keyword, skill.Tool, skill.Always, skill.OnDemand}
	return slices.Contains(kinds, kind)
}

func (s *scan) readBytes(e *entry) {
	data, err := e.file.readFile(s.Limits.FileBytes)
	switch {
	case errors.Is(err, reading.ErrTooLarge):
		e.Fail(parse.ThisFile, skill.CodeOverLimit, 0, skill.Raise("file-bytes"),
			"the file is over the limit of %d bytes", s.Limits.FileBytes)
	case err != nil:
		e.Fail(parse.ThisFile, skill.CodeUnreadable, 0, "", "cannot read the file: %v", reading.Cause(err))
	}
	e.Data, e.size = data, len(data)
}

// count drops the entry, and frees its text, once a limit on all files is passed.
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
	if s.exhausted == nil {
		return
	}
	*e.File = parse.File{
		Node: e.Node, Rel: e.Rel, Origin: e.Origin, Skill: skill.Skill{Name: e.Skill.Name, Source: e.Skill.Source},
	}
	e.imports = nil
	e.lose(*s.exhausted)
}

func (s *scan) exhaust(e *entry, limit, amount string) {
	s.exhausted = &skill.Diagnostic{
		Path: e.Skill.Source, Code: skill.CodeOverLimit, Severity: skill.Error, Remedy: skill.Raise(limit),
		Message: "this file and all after it are past the limit of " + amount,
	}
}
