package syncer

import (
	"crypto/sha256"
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
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
)

// RecordFile lists what sync wrote, since a link cannot carry a marker. It belongs in the repository.
const RecordFile = ".skillcue-sync.json"

const recordVersion = 1

// A record is the content of [RecordFile].
type record struct {
	Version int `json:"version"`
	Run
	// Files has the digest of each output. While sync is writing, it has the old one and the new.
	Files map[string][]string `json:"files"`
}

// A Run is the choices of one sync, which hold for the next unless it makes others.
type Run struct {
	Agents []string `json:"agents"`
	Copy   bool     `json:"copy,omitempty"`
}

// LastRun is zero for a project that has no outputs.
func LastRun(project string) (Run, error) {
	r, err := readRecord(project)
	return r.Run, err
}

func readRecord(project string) (r record, err error) {
	found, err := readOutput(project, RecordFile)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil {
		err = json.NewDecoder(text.NewReader(strings.NewReader(found.text))).Decode(&r)
	}
	switch {
	case err != nil:
		return r, fmt.Errorf("%s cannot be read: %w; restore it from git, or delete it with the files that it lists", RecordFile, err)
	case r.Version != recordVersion:
		return r, fmt.Errorf("%s has version %d, and this skillcue knows version %d", RecordFile, r.Version, recordVersion)
	}
	for _, path := range r.paths() {
		if !isOutputPath(path) {
			return r, fmt.Errorf("%s lists %q, where sync never writes; remove that entry", RecordFile, path)
		}
	}
	return r, nil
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
	now, err := readOutput(project, path)
	switch digests := r.Files[path]; {
	case digests == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || r.isBelowOutput(project, path):
		return missing
	case err == nil && slices.Contains(digests, now.digest()):
		return untouched
	case err == nil && slices.Contains(digests, Output{text: importsIn(now.text)}.digest()):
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
		if now, _ := readOutput(project, dir); r.Files[dir] != nil && now.Link != "" {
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

// readOutput returns what is at a path, and follows no link there. A folder has neither text nor link.
func readOutput(project, path string) (o Output, err error) {
	const maxBytes = 64 << 20
	file := filepath.Join(project, path)
	info, err := os.Lstat(file)
	switch {
	case err != nil || info.IsDir():
		return o, err
	case info.Mode().Type() == fs.ModeSymlink:
		o.Link, err = os.Readlink(file)
		o.Link = filepath.ToSlash(o.Link)
		return o, err
	case !info.Mode().IsRegular() || info.Size() > maxBytes:
		return o, fmt.Errorf("it is not a regular file of at most %d bytes", maxBytes)
	}
	data, err := os.ReadFile(file)
	return Output{text: string(data), executable: info.Mode()&0o100 != 0}, err
}

// digest is the same after git has checked a file out with CRLF, or a link as text.
func (o Output) digest() string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(o.Link+strings.ReplaceAll(o.text, "\r\n", "\n"))))
}
