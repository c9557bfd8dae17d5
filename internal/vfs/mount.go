package vfs

import (
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"
	"testing/fstest"

	"github.com/skillcue/skillcue/internal/fspath"
)

// A mount takes the place of the disk.
type mount struct {
	files fs.FS
	dir   string
}

// Mount returns an FS that has files at the absolute path dir, and nothing else. It never reads the disk.
// It follows links itself, so one that leads out of dir leads nowhere.
func Mount(files fs.FS, dir string) *FS {
	return &FS{volumes: node{mount: &mount{files, dir}}}
}

// Mounted returns f if [Mount] made it. Otherwise it returns nil, which stands for the disk.
// Git cannot see mounted files, so they are in no repository.
func (f *FS) Mounted() *FS {
	if f == nil || f.volumes.mount == nil {
		return nil
	}
	return f
}

// Forget makes a mounted FS remember nothing from now on, so that it sees changes and does not
// grow. Call it before goroutines share f.
func (f *FS) Forget() {
	if f.Mounted() != nil {
		*f = FS{volumes: node{mount: f.volumes.mount}, forgets: true}
	}
}

// locate returns the file system that holds a path, and its name there.
func (m *mount) locate(path string) (files fs.FS, name string) {
	if name, inside := fspath.Rel(m.dir, path); inside {
		return m.files, name
	}
	if below, isAbove := fspath.Rel(path, m.dir); isAbove {
		return fstest.MapFS{below: {Mode: fs.ModeDir | 0o755}}, "."
	}
	return fstest.MapFS{}, filepath.Base(path)
}

func (n *node) readFromMount() {
	files, name := n.mount.locate(n.path)
	info, err := fs.Lstat(files, name)
	if err != nil {
		n.err = err
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
			n.err = syscall.ENOENT
		}
		return
	}
	n.info, n.err = &madeInfo{info.Name(), info.Mode(), info.Size()}, nil // a pointer can be a key
	if info.Mode().Type() == fs.ModeSymlink {
		n.content, n.err = fs.ReadLink(files, name)
	}
}
