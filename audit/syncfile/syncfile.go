// Package syncfile reads the record of "skillcue sync", for that command and for those that
// have to tell its outputs from the files that people wrote.
package syncfile

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/internal/vfs"
)

// Name is the record's file. It lists what sync wrote, since a link cannot carry a marker.
const Name = ".skillcue-sync.json"

// Version is that of the record's format.
const Version = 1

// A Record is what the last sync chose and wrote. Goroutines may share it.
type Record struct {
	Version int `json:"version"`
	// Agents and Copy hold for the next sync, unless it makes other choices.
	Agents []string `json:"agents"`
	Copy   bool     `json:"copy,omitempty"`
	// Files has the digest of each output. While sync is writing, it has the old one and the new.
	Files map[string][]string `json:"files"`
	// Sources has the files that each link or instruction file stands for. One of them may
	// later be moved into that output's place.
	Sources map[string][]string `json:"sources,omitempty"`

	disk *vfs.FS
}

// Read returns a zero record for a project that has no outputs.
func Read(project string) (Record, error) { return ReadIn(nil, project) }

// ReadIn is [Read] through the cache of a load, which may be nil. The record reads its outputs the same way.
func ReadIn(disk *vfs.FS, project string) (Record, error) {
	r := Record{disk: disk}
	found, err := ReadEntry(disk, project, Name)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil {
		err = json.NewDecoder(text.NewReader(strings.NewReader(found.Text))).Decode(&r)
	}
	switch {
	case err != nil:
		const remedy = "restore it from git, or delete it with the files that it lists"
		return Record{}, fmt.Errorf("%s cannot be read: %w; %s", Name, err, remedy)
	case r.Version != Version:
		return Record{}, fmt.Errorf("%s has version %d, and this skillcue knows version %d", Name, r.Version, Version)
	}
	return r, nil
}

// Wrote reports whether a file is an output that nobody has changed, or lies directly in a
// folder that is one. Where that output is a link, source is the file that it leads to.
func (r Record) Wrote(project, file string) (source string, ok bool) {
	rel, inside := fspath.Rel(project, file)
	for _, name := range []string{rel, path.Dir(rel)} {
		if !inside || r.Files[name] == nil {
			continue
		}
		now, err := ReadEntry(r.disk, project, name)
		switch {
		case err != nil || !slices.Contains(r.Files[name], now.Digest()):
		case now.Link == "":
			return "", true
		default:
			return filepath.Join(project, path.Dir(name), now.Link, strings.TrimPrefix(rel, name)), true
		}
	}
	return "", false
}

// IsCopy reports whether a file is an unchanged output that is no link, so that an edit of its source leaves it behind.
func (r Record) IsCopy(project, file string) bool {
	source, isOutput := r.Wrote(project, file)
	return isOutput && source == ""
}

// An Entry is what stands at a path. A folder has neither text nor link.
type Entry struct {
	Link string // its target, if it is a link
	Text string
}

// ReadEntry follows no link at the path, which starts at the project. The cache may be nil.
func ReadEntry(disk *vfs.FS, project, name string) (Entry, error) {
	const maxBytes = 64 << 20
	file := filepath.Join(project, name)
	info, err := disk.Lstat(file)
	switch {
	case err != nil || info.IsDir():
		return Entry{}, err
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := disk.Readlink(file)
		return Entry{Link: filepath.ToSlash(target)}, err
	case !info.Mode().IsRegular() || info.Size() > maxBytes:
		return Entry{}, fmt.Errorf("it is not a regular file of at most %d bytes", maxBytes)
	}
	data, err := disk.ReadFile(file)
	return Entry{Text: string(data)}, err
}

// Digest is the same after git has checked a file out with CRLF, or a link as text.
func (e Entry) Digest() string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(e.Link+strings.ReplaceAll(e.Text, "\r\n", "\n"))))
}
