// Package atomicfile writes files so that a reader finds either all of the new
// content or none of it, even if the writer is killed. It does not wait for the disk,
// and is for files that skillcue can do without; package edit
// changes a project's.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace gives path the content, whether or not it exists. A link at path is
// replaced, not followed.
func Replace(path string, content []byte, mode fs.FileMode) error {
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	err = errors.Join(err, f.Chmod(mode), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // err is the one to report
	}
	return err
}
