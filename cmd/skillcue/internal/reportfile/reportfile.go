// Package reportfile writes every file that a flag names for a command's output. It replaces only an
// empty file or an earlier report of the same kind, whole or not at all, and lets no link of a project
// choose a place outside it.
package reportfile

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/atomicfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// A File is a report on its way to a path. It is for one goroutine.
type File struct {
	name    string // as the user wrote it
	path    string // absolute
	project string
	kind    Kind

	draft  *atomicfile.Draft // nil if the report goes to a stream
	file   *os.File
	buffer *bufio.Writer
}

// New refuses a place that the report must not or cannot go to, so call it before the work. It leaves
// nothing on the disk until the first write. The caller must call [File.Discard].
//
// The links of any repository must stay inside it. So must those of project, which need not be one.
func New(project, name string, kind Kind) (*File, error) {
	f := &File{name: name, path: filepath.Clean(name), project: fspath.Real(project), kind: kind}
	if !filepath.IsAbs(name) {
		cwd, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		f.path = filepath.Join(fspath.Real(cwd), name)
	}
	if info, err := os.Stat(filepath.Dir(f.path)); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("cannot write %s: there is no folder %s", name, filepath.Dir(name))
	}
	if err := f.guard(); err != nil {
		return nil, err
	}
	if f.isStream() {
		return f, nil
	}
	trial, err := atomicfile.New(f.path, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	trial.Discard()
	return f, nil
}

// Target returns the absolute path that the report goes to, with links resolved.
func (f *File) Target() string { return fspath.Real(f.path) }

// guard is the one place that decides whether the report may take its path.
func (f *File) guard() error {
	if link := f.escapingLink(); link != "" {
		return fmt.Errorf("will not write %s: the link %s leads out of its project, or into .git", f.name, link)
	}
	info, err := os.Lstat(f.path)
	var reason string
	switch {
	case errors.Is(err, fs.ErrNotExist) || f.isStream():
		return nil
	case err != nil:
		return err
	case info.IsDir():
		reason = "it is a folder"
	case !info.Mode().IsRegular():
		reason = "it is a link, or not a regular file"
	case f.kind.isEarlier == nil:
		reason = f.kind.refusal
	case info.Size() == 0:
		return nil
	default:
		existing, err := os.Open(f.path)
		if err != nil {
			return err
		}
		defer existing.Close()
		if f.kind.isEarlier(existing) {
			return nil
		}
		reason = f.kind.refusal
	}
	return fmt.Errorf("will not overwrite %s: %s; name another file", f.name, reason)
}

// escapingLink returns a link on the way to the report that leaves the project that holds it, or "".
// Other links, such as /tmp on macOS, are the user's own.
func (f *File) escapingLink() string {
	for path := f.path; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Readlink(path); err != nil {
			continue
		}
		dir := fspath.Real(filepath.Dir(path))
		root := git.Project(dir)
		if !git.IsRoot(root) {
			root = f.project
		}
		target, isInside := fspath.Rel(root, fspath.Real(path))
		if fspath.Within(root, dir) && (!isInside || edit.InGitFolder(target)) {
			return path
		}
	}
	return ""
}

// isStream reports whether the path is a pipe, a terminal or the like, which has no content to lose.
func (f *File) isStream() bool {
	info, err := os.Stat(f.path)
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0
}

func (f *File) open() (err error) {
	if f.buffer != nil {
		return nil
	}
	if f.isStream() {
		f.file, err = os.OpenFile(f.path, os.O_WRONLY, 0)
	} else {
		err = f.openDraft()
	}
	if err == nil {
		f.buffer = bufio.NewWriter(f.file)
	}
	return err
}

func (f *File) openDraft() (err error) {
	mode := fs.FileMode(0o666)
	if f.kind.isPrivate {
		mode = 0o600
	}
	f.draft, err = atomicfile.New(f.path, mode)
	if err != nil {
		return err
	}
	f.file = f.draft.File
	if earlier, err := os.Stat(f.path); err == nil && !f.kind.isPrivate {
		return f.file.Chmod(earlier.Mode().Perm())
	}
	return nil
}

// Write adds to the report.
func (f *File) Write(p []byte) (int, error) {
	if err := f.open(); err != nil {
		return 0, err
	}
	return f.buffer.Write(p)
}

// Commit puts the report in place. It judges the path again, which may have changed during the work.
func (f *File) Commit() error {
	if err := f.open(); err != nil {
		return err
	}
	if err := f.buffer.Flush(); err != nil {
		return err
	}
	if f.draft == nil {
		return f.file.Close()
	}
	if err := f.guard(); err != nil {
		return err
	}
	return f.draft.Commit()
}

// Discard drops a report that was not committed. A nil File has none.
func (f *File) Discard() {
	switch {
	case f == nil:
	case f.draft != nil:
		f.draft.Discard()
	case f.file != nil:
		_ = f.file.Close() // the run has failed, or the stream is closed already
	}
}
