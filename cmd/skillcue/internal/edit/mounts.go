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

// copyOver gives path the content of a staged file, through a work folder beside path.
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
	folder := filepath.Join(filepath.Dir(path), workFolder)
	if err := e.hideFolder(folder); err != nil {
		return err
	}
	// The name is fixed, so that a rerun clears what a kill left.
	beside := filepath.Join(folder, "new")
	_ = e.root.Remove(beside) // if it stays, writeFile fails
	defer func() {
		_ = e.root.Remove(beside)
		_ = e.root.Remove(filepath.Join(folder, ignoreName))
		_ = e.root.Remove(folder)
	}()
	if err := e.writeFile(beside, f, info.Mode().Perm()); err != nil {
		return err
	}
	return e.step("replace", path, func(path string) error { return e.root.Rename(beside, path) })
}

// removeInPlace deletes what the old tree of c lists, after it has copied that to the work
// folder. The file with the text goes last: without its SKILL.md, the Markdown files in a
// skill's folder would load as always-on skills.
func (t *transaction) removeInPlace(c *Change) error {
	backup, err := t.stage(Change{from: c.from, new: c.old})
	if err != nil {
		return err
	}
	last := cmp.Or(c.file, ".")
	order := slices.DeleteFunc(c.old.Paths(), func(rel string) bool { return fspath.Within(rel, last) })
	slices.Reverse(order)
	for ; last != "."; last = filepath.Dir(last) {
		order = append(order, last)
	}
	for _, rel := range append(order, ".") {
		path := filepath.Join(c.from, rel)
		if err := t.step("delete", path, t.root.Remove); err != nil {
			return err
		}
		t.undo = append(t.undo, func() error { return t.writeNode(Change{from: backup, new: c.old}, rel, path) })
	}
	return nil
}
