// Package edit is the one way in which skillcue changes a project's files.
//
// A command opens an [Editor], reads, makes a [Plan] and applies it. The editor
// writes only inside the project with links resolved, and never in .git. Each file
// or folder appears, changes or goes in one step, so the process may be killed at
// any time.
//
// The invariants in docs/limits.md are held here, by guards that see every plan. A
// planner calls [Vet] or [Sift] to leave out what they refuse, and goes on with the rest.
package edit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// An Editor holds a project's lock until it is closed. It is for one goroutine.
type Editor struct {
	// BeforeStep is for tests. It is called before each change on disk, and its error
	// stands for a failure of that change.
	BeforeStep func(what string) error

	project string   // its real path
	root    *os.Root // makes every write, so a link that appears later cannot lead outside
	lock    *flock.Flock
	names   int // how many names in the work folder were given out

	renameInRoot func(from, to string) error // root.Rename, unless a test imitates a mount point
}

// Open waits for the project's lock, and clears what a killed editor left. Read the
// files for a plan after that, so that no other editor changes them meanwhile.
func Open(ctx context.Context, project string) (*Editor, error) {
	project, err := filepath.Abs(project)
	if err != nil {
		return nil, err
	}
	e := &Editor{project: fspath.Real(project)}
	if _, err := os.Lstat(e.abs(workFolder)); err == nil && git.TracksBelow(ctx, e.project, workFolder) {
		return nil, fmt.Errorf("git tracks files in %s, which is only for temporary ones; remove it", e.abs(workFolder))
	}
	e.root, err = os.OpenRoot(e.project)
	if err != nil {
		return nil, err
	}
	e.renameInRoot = e.root.Rename
	if err := e.waitForLock(ctx); err != nil {
		return nil, errors.Join(err, e.root.Close())
	}
	if err := e.clear(); err != nil {
		return nil, errors.Join(err, e.lock.Unlock(), e.root.Close())
	}
	return e, nil
}

// Close removes the editor's own files and releases the lock.
func (e *Editor) Close() error {
	return errors.Join(e.clear(), e.unlock(), e.root.Close())
}

// A File is a text as [Editor.Read] found it.
type File struct {
	Path string // with links resolved, so that a link to the file stays a link
	Text string // empty if the file is missing
	tree Tree   // nil if the file is missing
}

// Exists reports whether the file was there.
func (f File) Exists() bool { return f.tree != nil }

// Read returns a file to [Replace]. A missing file is no error, but one that the
// editor may not write is.
func (e *Editor) Read(path string) (File, error) {
	resolved, err := e.confine(path, fspath.Real(e.abs(path)))
	if err != nil {
		return File{}, err
	}
	f := File{Path: filepath.ToSlash(resolved)}
	info, err := e.root.Lstat(resolved)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return File{}, err
	case info.Mode().Type() == fs.ModeSymlink:
		return File{}, fmt.Errorf("%s is a link that leads to no file", path)
	case !info.Mode().IsRegular():
		return File{}, fmt.Errorf("%s is not a regular file", path)
	}
	data, err := e.root.ReadFile(resolved)
	f.Text, f.tree = string(data), Tree{".": {Mode: info.Mode().Perm(), Digest: sha256.Sum256(data)}}
	return f, err
}

// Peek is [Editor.Read] for a preview. It takes no lock, and writes nothing.
func Peek(project, path string) (File, error) {
	root, err := os.OpenRoot(project)
	if err != nil {
		return File{}, err
	}
	defer root.Close()
	return (&Editor{project: fspath.Real(project), root: root}).Read(path)
}

// RemoveEmptyFolder fails if anything else is at path.
func (e *Editor) RemoveEmptyFolder(path string) error {
	path, err := e.locate(path)
	if err != nil {
		return err
	}
	if info, err := e.root.Lstat(path); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder", path)
	}
	return e.step("remove", path, e.root.Remove)
}

// RemoveEmptyFolders removes those above a path from the project, since an empty one would
// still mark an agent as in use.
func (e *Editor) RemoveEmptyFolders(path string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		_ = e.RemoveEmptyFolder(dir) // one that holds anything stays
	}
}

func (e *Editor) abs(path string) string { return filepath.Join(e.project, path) }

// locate resolves the links above path, but not a link at path itself.
func (e *Editor) locate(path string) (string, error) {
	dir, name := filepath.Split(e.abs(path))
	return e.confine(path, filepath.Join(fspath.Real(dir), name))
}

// confine returns resolved, which is where path leads, relative to the project. It
// fails if the editor may not write there.
func (e *Editor) confine(path, resolved string) (string, error) {
	rel, inside := fspath.Rel(e.project, resolved)
	switch {
	case !inside || resolved == e.project || filepath.IsAbs(path):
		return "", fmt.Errorf("%s leads to %s, which is not inside the project; skillcue does not write there",
			path, resolved)
	case InGitFolder(rel) || fspath.Within(fspath.Real(e.abs(".git")), resolved):
		return "", fmt.Errorf("%s leads into .git; skillcue does not write there", path)
	case fspath.Within(e.abs(workFolder), resolved):
		return "", fmt.Errorf("%s leads into %s, which holds only temporary files", path, workFolder)
	}
	return filepath.FromSlash(rel), nil
}

// InGitFolder reports whether a relative path has a part that some file system takes
// for ".git". The editor refuses such a path.
func InGitFolder(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(name string) bool {
		return strings.EqualFold(strings.TrimRight(name, ". "), ".git")
	})
}

// step makes one change on disk.
func (e *Editor) step(what, path string, change func(path string) error) error {
	if e.BeforeStep != nil {
		if err := e.BeforeStep(what + " " + filepath.ToSlash(path)); err != nil {
			return err
		}
	}
	return change(path)
}
