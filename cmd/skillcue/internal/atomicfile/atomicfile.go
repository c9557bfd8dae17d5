// Package atomicfile writes files so that a reader finds either all of the new
// content or none of it, even if the writer is killed. It does not wait for the disk,
// and is for files that skillcue can do without; package edit
// changes a project's.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
)

// A Draft is the new content of a file, which stands beside it until [Draft.Commit].
type Draft struct {
	*os.File
	path string
}

// New starts a draft for path. The umask applies to mode. The caller must call [Draft.Discard].
func New(path string, mode fs.FileMode) (*Draft, error) {
	file, err := os.OpenFile(path+"."+rand.Text()[:10]+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	return &Draft{file, path}, nil
}

// Commit puts the draft in place. A link there is replaced, not followed.
func (d *Draft) Commit() error {
	if err := d.Close(); err != nil {
		return err
	}
	return os.Rename(d.Name(), d.path)
}

// Discard removes the draft. After a commit it does nothing.
func (d *Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}

// Replace gives path the content, whether or not it exists. A link at path is
// replaced, not followed.
func Replace(path string, content []byte, mode fs.FileMode) error {
	draft, err := New(path, mode)
	if err != nil {
		return err
	}
	defer draft.Discard()
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode)); err != nil {
		return err
	}
	return draft.Commit()
}
