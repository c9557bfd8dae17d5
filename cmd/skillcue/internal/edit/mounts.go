package edit

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/skillcue/skillcue/internal/fspath"
)

// This file holds what the editor does where it cannot rename to or from the work
// folder: below a mount point, and for a folder that is part of a container's image.

func crossesMount(err error) bool { return errors.Is(err, syscall.EXDEV) }

// copyOver gives path the content of a staged file, through a temporary file beside
// path. That file's name is fixed, so that a rerun clears what a kill left.
func (e *Editor) copyOver(staged, path string) error {
	f, err := e.root.Open(staged)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	beside := path + workFolder
	_ = e.root.Remove(beside) // if it stays, writeFile fails
	defer func() { _ = e.root.Remove(beside) }()
	if err := e.writeFile(beside, f, info.Mode().Perm()); err != nil {
		return err
	}
	return e.step("replace", path, func(path string) error { return e.root.Rename(beside, path) })
}

// removeInPlace deletes what the old tree of c lists, and cannot be taken back. The
// file with the text goes last: without its SKILL.md, the Markdown files in a skill's
// folder would load as always-on skills.
func (e *Editor) removeInPlace(c *Change) error {
	last := cmp.Or(c.file, ".")
	order := slices.DeleteFunc(c.old.Paths(), func(rel string) bool { return fspath.Within(rel, last) })
	slices.Reverse(order)
	for ; last != "."; last = filepath.Dir(last) {
		order = append(order, last)
	}
	for _, rel := range append(order, ".") {
		if err := e.step("delete", filepath.Join(c.from, rel), e.root.Remove); err != nil {
			return err
		}
	}
	return nil
}
