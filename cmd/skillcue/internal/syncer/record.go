package syncer

import (
	"context"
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

	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// A record comes with a clone, so each of its entries is only a claim.
type record syncfile.Record

func (r record) paths() []string { return slices.Sorted(maps.Keys(r.Files)) }

func (r record) text() string {
	if len(r.Files) == 0 {
		return ""
	}
	data, _ := json.MarshalIndent(r, "", "  ") // strings and numbers cannot fail
	return string(data) + "\n"
}

// with returns a record that owns the outputs of both. A path that both have keeps the sources of other.
func (r record) with(other record) record {
	r.Files, r.Sources = maps.Clone(r.Files), maps.Clone(r.Sources)
	for path, digests := range other.Files {
		r.Files[path] = slices.Compact(slices.Concat(r.Files[path], digests))
	}
	maps.Copy(r.Sources, other.Sources)
	return r
}

// A state says what has become of a recorded output.
type state int

const (
	missing state = iota // or never recorded
	untouched
	edited
	orphaned // an earlier sync found that it has the last copy of a text
	adopted  // someone has made it their own file
)

// An output is what stands at a path that the record lists.
type output struct {
	state state
	syncfile.Entry
	tree edit.Tree
}

// A ledger is a record beside what the project bears out of it.
type ledger struct {
	record
	project string // its real path
	found   map[string]output
}

func readLedger(project string) (*ledger, error) {
	r, err := syncfile.Read(project)
	l := &ledger{record: record(r), project: fspath.Real(project), found: map[string]output{}}
	for _, name := range l.paths() {
		if !isOutputPath(name) {
			return nil, fmt.Errorf("%s lists %q, where sync never writes; remove that entry", syncfile.Name, name)
		}
		l.found[name] = l.inspect(name)
	}
	return l, err
}

// isOutputPath keeps a record from claiming a file that no agent reads.
func isOutputPath(name string) bool {
	_, _, isInPlace := cutPlace(name)
	return fs.ValidPath(name) && !edit.InGitFolder(name) && (isInstructionFile(name) || isInPlace)
}

// cutPlace returns the first of the agents' places that a path lies in, and the part of the path below it.
func cutPlace(name string) (place, below string, found bool) {
	for _, known := range legacy.Places() {
		if _, below, found := strings.Cut("/"+name, "/"+known.Path+"/"); found {
			return known.Path, below, true
		}
	}
	return "", "", false
}

func isInstructionFile(name string) bool {
	_, is := legacy.InstructionName(path.Base(name))
	return is
}

func (l *ledger) abs(name string) string { return filepath.Join(l.project, name) }

// isOurs reports whether what stands at a path is an output, and so no source.
func (l *ledger) isOurs(name string) bool {
	state := l.found[name].state
	return state != missing && state != adopted
}

func (l *ledger) inspect(name string) (o output) {
	file := l.abs(name)
	info, err := os.Lstat(file)
	// Sync writes nothing below a link. What is there is another folder's.
	isBelowLink := fspath.Real(filepath.Dir(file)) != filepath.Dir(file)
	if isBelowLink || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return o
	}
	isFolder := err == nil && info.IsDir()
	if isFolder && l.isFolderOfOutputs(name) {
		return o // a run was killed while it changed a link into a copied folder, or back
	}
	if !isFolder {
		// The tree is read first, so that the editor notices any later change.
		o.tree, _ = edit.ReadTree(file)
		o.Entry, err = syncfile.ReadEntry(nil, l.project, name)
	}
	o.state = l.stateOf(name, o.Entry, err == nil && !isFolder)
	if isFolder && (l.Sources[name] == nil || l.lacksSources(name)) {
		o.state = adopted // sync makes no folder in the place of a file or a link
	}
	return o
}

// stateOf judges what stands at a recorded path. isRead is false for what is neither a file nor a link.
func (l *ledger) stateOf(name string, now syncfile.Entry, isRead bool) state {
	isRecorded := func(e syncfile.Entry) bool { return isRead && slices.Contains(l.Files[name], e.Digest()) }
	wasLinkTo := func(source string) bool { return isRecorded(syncfile.Entry{Link: relative(name, source)}) }
	wasLink := slices.ContainsFunc(l.Sources[name], wasLinkTo)
	isLink := now.Link != "" || wasLink && isRecorded(now) // git may have checked it out as text
	// As after "mv CLAUDE.md AGENTS.md". A plain copy has no marker, so it then even looks untouched.
	mayBeTheSource := !isLink && l.lacksSources(name) && !edit.IsGenerated(now.Text) &&
		(wasLink || isInstructionFile(name) && now.Text != importsIn(now.Text))
	switch {
	case mayBeTheSource, l.isItsOwnSource(name):
		return adopted
	case isRecorded(now):
		return untouched
	case len(l.Files[name]) == 0:
		return orphaned
	case isRecorded(syncfile.Entry{Text: importsIn(now.Text)}): // someone added text to a file of imports
		return adopted
	}
	return edited
}

func (l *ledger) lacksSources(name string) bool {
	exists := func(source string) bool {
		_, err := os.Lstat(l.abs(source))
		return !errors.Is(err, fs.ErrNotExist)
	}
	return len(l.Sources[name]) > 0 && !slices.ContainsFunc(l.Sources[name], exists)
}

// isItsOwnSource reports whether someone has replaced a source by a link to its output.
func (l *ledger) isItsOwnSource(name string) bool {
	return slices.ContainsFunc(l.Sources[name], func(source string) bool {
		return fspath.Within(l.abs(name), fspath.Real(l.abs(source)))
	})
}

func (l *ledger) isFolderOfOutputs(dir string) bool {
	for name := range l.Files {
		if strings.HasPrefix(name, dir+"/") {
			return true
		}
	}
	return false
}

func importsIn(src string) (imports string) {
	for line := range strings.Lines(text.LF(src)) {
		if strings.HasPrefix(line, "@") {
			imports += line
		}
	}
	return imports
}

// sourcesOf returns what an untouched output was made from, as far as more than the record says so.
// written are the files that people wrote, among which it looks where the record names no source.
func (l *ledger) sourcesOf(ctx context.Context, name string, written map[string]*skill.Skill) []string {
	o := l.found[name]
	candidates := [][]string{l.Sources[name]}
	for _, source := range slices.Sorted(maps.Keys(written)) {
		candidates = append(candidates, []string{source})
		_, rest, isBelow := strings.Cut(name, "/"+path.Base(path.Dir(source))+"/")
		if isBelow && written[source].Format == skill.AgentSkill {
			candidates = append(candidates, []string{path.Join(path.Dir(source), rest)})
		}
	}
	for i, sources := range candidates {
		isLinkAsText := len(sources) == 1 && strings.HasPrefix(relative(name, sources[0])+"/", o.Text+"/")
		if isLinkAsText || strings.Contains(o.Text, marker(sources)) {
			return sources
		}
		isPlainCopy := len(sources) == 1 && (i == 0 && isInstructionFile(name) || haveOneName(name, sources[0]))
		if isPlainCopy && !l.cameWithClone(ctx, name, sources[0]) {
			return sources
		}
	}
	return nil
}

// haveOneName reports whether two paths name the same file of skills with the same folder name.
func haveOneName(copied, source string) bool {
	_, below, _ := cutPlace(copied)
	return strings.Contains(below, "/") && strings.HasSuffix("/"+source, "/"+below)
}

// cameWithClone reports whether git has the claim to a copy, but neither git nor the source has its text.
// A true copy is committed together with its claim.
func (l *ledger) cameWithClone(ctx context.Context, name, source string) bool {
	o, file := l.found[name], l.abs(syncfile.Name)
	if now, _ := syncfile.ReadEntry(nil, l.project, source); now.Digest() == o.Digest() {
		return false
	}
	return strings.Contains(git.Committed(ctx, []string{file})[file], o.Digest()) && !git.Holds(ctx, l.project, o.Text)
}
