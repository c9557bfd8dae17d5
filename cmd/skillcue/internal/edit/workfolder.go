package edit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// workFolder exists while an editor is open. It holds the lock, new files until they are
// whole, and removed ones until the editor closes. It is in the project because a rename
// cannot leave its file system. No agent reads there.
const workFolder = ".skillcue-edit"

// hideFolder makes a folder for working files, in which git ignores everything.
func (e *Editor) hideFolder(dir string) error {
	if err := e.root.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	// A repository may have committed a link there.
	if info, err := e.root.Lstat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder; remove it", dir)
	}
	rules := filepath.Join(dir, ignoreName)
	if info, err := e.root.Lstat(rules); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; remove it", rules)
	}
	f, err := e.root.OpenFile(rules, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = f.WriteString("*\n")
	return errors.Join(err, f.Close())
}

const ignoreName = ".gitignore"

// clear removes the working files of this editor, or of one that was killed.
func (e *Editor) clear() error {
	entries, err := fs.ReadDir(e.root.FS(), workFolder)
	for _, entry := range entries {
		if entry.Name() != lockName && entry.Name() != ignoreName {
			err = errors.Join(err, e.step("clear", filepath.Join(workFolder, entry.Name()), e.removeAll))
		}
	}
	return err
}

// removeAll also removes read-only folders.
func (e *Editor) removeAll(path string) error {
	if e.root.RemoveAll(path) == nil {
		return nil
	}
	err := fs.WalkDir(e.root.FS(), filepath.ToSlash(path), func(path string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() {
			return err
		}
		return e.root.Chmod(path, 0o700)
	})
	return errors.Join(err, e.root.RemoveAll(path))
}

// tempName returns an unused path in the work folder.
func (e *Editor) tempName() string {
	for {
		e.names++
		path := filepath.Join(workFolder, strconv.Itoa(e.names))
		if _, err := e.root.Lstat(path); err != nil {
			return path
		}
	}
}

// stage builds the new tree of c in the work folder, and returns its path.
func (e *Editor) stage(c Change) (string, error) {
	staged := e.tempName()
	paths := c.new.Paths()
	// Links come last, so that Windows finds the folders that they lead to.
	rank := func(rel string) int { return min(len(c.new[rel].Link), 1) }
	slices.SortStableFunc(paths, func(a, b string) int { return rank(a) - rank(b) })
	for _, rel := range paths {
		err := e.step("write", filepath.Join(staged, rel), func(path string) error { return e.writeNode(c, rel, path) })
		if err != nil {
			return "", err
		}
	}
	for rel, n := range c.new {
		if n.Mode.IsDir() {
			e.syncFolder(filepath.Join(staged, rel))
		}
	}
	return staged, nil
}

// writeNode makes at path the node rel of c's new tree.
func (e *Editor) writeNode(c Change, rel, path string) error {
	n := c.new[rel]
	switch {
	case n.Mode == fs.ModeSymlink:
		return e.root.Symlink(n.Link, path)
	case rel == c.file:
		return e.writeFile(path, strings.NewReader(c.after), n.Mode)
	}
	original, err := e.root.Open(filepath.Join(c.from, rel))
	if err != nil {
		return err
	}
	defer original.Close()
	if !n.Mode.IsDir() {
		return e.writeFile(path, original, n.Mode)
	}
	info, err := original.Stat()
	if err != nil {
		return err
	}
	// The owner must be able to fill the folder, and to move it.
	return errors.Join(e.root.Mkdir(path, 0o700), e.root.Chmod(path, info.Mode().Perm()|0o700))
}

// writeFile writes a new file with exactly the mode given, and flushes it to disk.
func (e *Editor) writeFile(path string, content io.Reader, mode fs.FileMode) error {
	f, err := e.root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Chmod(mode), f.Sync(), f.Close())
}

// rename moves a file or folder out of the work folder.
func (e *Editor) rename(staged, path string) error {
	defer e.syncFolder(filepath.Dir(path))
	err := e.renameInRoot(staged, path)
	if !crossesMount(err) {
		return err
	}
	if info, err := e.root.Lstat(staged); err == nil && info.Mode().IsRegular() {
		return e.copyOver(staged, path)
	}
	return fmt.Errorf("%s is on another file system than the project, so it cannot be made in one step: %w", path, err)
}

// publish moves a staged file or folder to path. If path exists, it fails and changes nothing.
func (e *Editor) publish(staged, path string) error {
	// A hard link cannot overwrite. Folders, and some file systems, have none.
	if e.root.Link(staged, path) == nil {
		e.syncFolder(filepath.Dir(path))
		return nil
	}
	if _, err := e.root.Lstat(path); err == nil {
		return changed(path)
	}
	return e.rename(staged, path)
}

// syncFolder flushes a folder's list of names, on the systems that can. Windows and
// some network file systems cannot, so a failure is not an error.
func (e *Editor) syncFolder(path string) {
	if f, err := e.root.Open(path); err == nil {
		_ = f.Sync()
		f.Close()
	}
}
