// Package atomicfile writes files so that a reader, or a crash, finds either all
// of the new content or none of it.
package atomicfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Create writes a file that must not exist yet, with exactly the mode given, and
// flushes it to disk. It is not atomic by itself: see [Publish].
func Create(path string, content io.Reader, mode fs.FileMode) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return fill(f, content, mode)
}

func fill(f *os.File, content io.Reader, mode fs.FileMode) error {
	_, err := io.Copy(f, content)
	return errors.Join(err, f.Chmod(mode), f.Sync(), f.Close())
}

// Replace gives path the content, whether or not it exists. A link at path is
// replaced, not followed.
func Replace(path string, content []byte, mode fs.FileMode) error {
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	if err = fill(f, bytes.NewReader(content), mode); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // err is the one to report
	}
	return err
}

// Publish moves a finished file or folder to path, on the same file system. If
// path exists, it fails with [fs.ErrExist] and changes nothing.
func Publish(staged, path string) error {
	// A hard link cannot overwrite. Folders, and some file systems, have none.
	err := os.Link(staged, path)
	if err == nil {
		return os.Remove(staged)
	}
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	return os.Rename(staged, path)
}

// SyncDir flushes a folder's list of names, on the systems that can. Windows and
// some network file systems cannot, so a failure is not an error.
func SyncDir(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		f.Close()
	}
}
