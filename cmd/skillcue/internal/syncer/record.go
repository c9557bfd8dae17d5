package syncer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/syncfile"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
)

type record syncfile.Record

func readRecord(project string) (record, error) {
	found, err := syncfile.Read(project)
	r := record(found)
	for _, path := range r.paths() {
		if !isOutputPath(path) {
			return r, fmt.Errorf("%s lists %q, where sync never writes; remove that entry", syncfile.Name, path)
		}
		if r.hasReplacedItsSource(project, path) {
			delete(r.Files, path)
		}
	}
	return r, err
}

// hasReplacedItsSource reports whether someone has put their own text in an output's place, and
// its source is gone, as after "mv CLAUDE.md AGENTS.md". The file is then theirs, and the only copy.
func (r record) hasReplacedItsSource(project, path string) bool {
	exists := func(source string) bool {
		_, err := os.Lstat(filepath.Join(project, source))
		return !errors.Is(err, fs.ErrNotExist)
	}
	return len(r.Sources[path]) > 0 && r.state(project, path) == edited && !slices.ContainsFunc(r.Sources[path], exists)
}

// isOutputPath keeps a record from claiming a file that no agent reads.
func isOutputPath(name string) bool {
	_, isInstructions := legacy.InstructionName(path.Base(name))
	isInPlace := slices.ContainsFunc(legacy.Places(), func(p legacy.Place) bool { return strings.Contains("/"+name, "/"+p.Path+"/") })
	return fs.ValidPath(name) && !edit.InGitFolder(name) && (isInstructions || isInPlace)
}

func (r record) paths() []string { return slices.Sorted(maps.Keys(r.Files)) }

func (r record) text() string {
	if len(r.Files) == 0 {
		return ""
	}
	data, _ := json.MarshalIndent(r, "", "  ") // strings and numbers cannot fail
	return string(data) + "\n"
}

// with returns a record that owns the outputs of both.
func (r record) with(other record) record {
	r.Files = maps.Clone(r.Files)
	for path, digests := range other.Files {
		r.Files[path] = slices.Compact(slices.Concat(r.Files[path], digests))
	}
	return r
}

// A state says what has become of a recorded output.
type state int

const (
	missing state = iota // or never recorded
	untouched
	edited
	adopted // a file of imports that someone has added to; it is theirs now
)

func (r record) state(project, path string) state {
	now, err := syncfile.ReadEntry(project, path)
	switch digests := r.Files[path]; {
	case digests == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || r.isBelowOutput(project, path):
		return missing
	case err == nil && slices.Contains(digests, now.Digest()):
		return untouched
	case err == nil && slices.Contains(digests, syncfile.Entry{Text: importsIn(now.Text)}.Digest()):
		return adopted
	case err == nil && r.isFolderOfOutputs(path):
		return missing
	}
	return edited
}

// isBelowOutput and isFolderOfOutputs know the record of a run that was killed while it
// changed a link into a copied folder, or back.
func (r record) isBelowOutput(project, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if now, _ := syncfile.ReadEntry(project, dir); r.Files[dir] != nil && now.Link != "" {
			return true
		}
	}
	return false
}

func (r record) isFolderOfOutputs(dir string) bool {
	return slices.ContainsFunc(r.paths(), func(name string) bool { return strings.HasPrefix(name, dir+"/") })
}

func importsIn(src string) (imports string) {
	for line := range strings.Lines(text.LF(src)) {
		if strings.HasPrefix(line, "@") {
			imports += line
		}
	}
	return imports
}

func (o Output) digest() string { return syncfile.Entry{Link: o.Link, Text: o.text}.Digest() }
