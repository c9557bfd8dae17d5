package edit

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// workFolder exists while an editor is open. It holds the lock, the journal, new
// files until they are whole, and removed ones until the editor closes. It is in the
// project because a rename cannot leave its file system. No agent reads there.
const workFolder = ".skillcue-edit"

// journalFile lists a [backup] for each file that may hold a text that has not passed
// the caller's check yet.
//
// It does not list new files. They overwrite nothing, and by the next run they may be
// the only copies.
var journalFile = filepath.Join(workFolder, "journal.json")

type backup struct {
	Path    string `json:"path"`
	Before  []byte `json:"before"`
	Written []byte `json:"written"` // the SHA-256 of the new text
}

func backupOf(c Change) backup {
	written := c.new["."].Digest
	return backup{Path: c.to, Before: []byte(c.before), Written: written[:]}
}

func (e *Editor) writeJournal(plan Plan) error {
	var backups []backup
	for _, c := range plan {
		if c.replaces() {
			backups = append(backups, backupOf(c))
		}
	}
	if backups == nil {
		return nil
	}
	data, err := json.Marshal(backups)
	if err != nil {
		return err
	}
	return e.overwrite(journalFile, string(data), 0o600)
}

func (e *Editor) removeJournal() error {
	if _, err := e.root.Lstat(journalFile); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	defer e.syncFolder(workFolder)
	return e.step("remove", journalFile, e.root.Remove)
}

// mend restores the files in the journal, and then empties the work folder.
func (e *Editor) mend() error {
	if err := e.restoreJournal(); err != nil {
		return fmt.Errorf("cannot take back the unfinished edit in %s (remove that file to keep the edit): %w", e.abs(journalFile), err)
	}
	entries, err := fs.ReadDir(e.root.FS(), workFolder)
	for _, entry := range entries {
		if entry.Name() != lockName {
			err = errors.Join(err, e.step("clear", filepath.Join(workFolder, entry.Name()), e.removeAll))
		}
	}
	return err
}

func (e *Editor) restoreJournal() error {
	info, err := e.root.Lstat(journalFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	}
	data, err := e.root.ReadFile(journalFile)
	if err != nil {
		return err
	}
	var backups []backup
	if err := json.Unmarshal(data, &backups); err != nil {
		return err
	}
	for _, b := range backups {
		if err := e.restore(b); err != nil {
			return err
		}
	}
	return e.removeJournal()
}

// restore puts the old text back, unless someone has changed the file since.
func (e *Editor) restore(b backup) error {
	f, err := e.Read(b.Path)
	if err != nil {
		return err
	}
	if now := sha256.Sum256([]byte(f.Text)); f.tree == nil || !bytes.Equal(now[:], b.Written) {
		return nil
	}
	return e.overwrite(f.Path, string(b.Before), f.tree["."].Mode)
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
	for _, rel := range c.new.Paths() {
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

// overwrite gives path the text in one step.
func (e *Editor) overwrite(path, text string, mode fs.FileMode) error {
	staged := e.tempName()
	err := e.step("write", staged, func(staged string) error { return e.writeFile(staged, strings.NewReader(text), mode) })
	if err != nil {
		return err
	}
	return e.step("replace", path, func(path string) error { return e.rename(staged, path) })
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
	return fmt.Errorf("%s is on another file system than the project's folder, so it cannot be made in one step: %w", path, err)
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
