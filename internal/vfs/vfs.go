// Package vfs is the way by which a project is read for a load, an audit or a lint run. It asks the
// disk each question once, and changes can be laid over the answers without touching the disk.
package vfs

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/memo"
)

// An FS reads files by their absolute paths, as package os does. It never notices a change on the disk.
//
// The zero value is ready, and goroutines may share it between changes. A nil FS is the disk
// itself, and remembers nothing.
type FS struct {
	mu      sync.Mutex
	volumes node // its children are the roots, and its changes are all changes
	written []string
	forgets bool // see [FS.Forget]

	origin           *FS // whose lasting results this shares, or nil
	lasting, current memo.Memo

	traced *FS // what this is a traced reader of, or nil
	trace  trace
}

// Fork returns an FS that has its own changes and none of those of f, and shares [FS.Lasting] with f.
func (f *FS) Fork() *FS { return &FS{origin: f} }

// Lasting holds the results that no change to f alters, such as parsed text and the answers of git.
func (f *FS) Lasting() *memo.Memo {
	switch {
	case f == nil || f.forgets:
		return nil
	case f.origin != nil:
		return f.origin.Lasting()
	}
	return &f.lasting
}

// Current holds results until the next change to f.
func (f *FS) Current() *memo.Memo {
	if f == nil || f.forgets {
		return nil
	}
	f.shared().mu.Lock()
	defer f.shared().mu.Unlock()
	f.noteListing(&f.shared().volumes, nil) // the result may rest on any file
	return &f.shared().current
}

func (f *FS) passesOn(path string) bool {
	return f == nil || !filepath.IsAbs(path) && f.Mounted() == nil
}

// Stat is [os.Stat]. It returns the same value for a file until that changes, so the value can be a key.
func (f *FS) Stat(path string) (fs.FileInfo, error) {
	if f.passesOn(path) {
		return os.Stat(path)
	}
	n, err := f.find("stat", path, true)
	return n.info, err
}

// Lstat is [os.Lstat].
func (f *FS) Lstat(path string) (fs.FileInfo, error) {
	if f.passesOn(path) {
		return os.Lstat(path)
	}
	n, err := f.find("lstat", path, false)
	return n.info, err
}

// Readlink is [os.Readlink], for a path that is a link.
func (f *FS) Readlink(path string) (string, error) {
	if f.passesOn(path) {
		return os.Readlink(path)
	}
	n, err := f.find("readlink", path, false)
	return n.content, err
}

// Real is [fspath.Real].
func (f *FS) Real(path string) string {
	if f.passesOn(path) {
		return fspath.Real(path)
	}
	n, _ := f.find("", filepath.Clean(path), true)
	return n.path
}

// ReadDir is [os.ReadDir]. The caller must not change the result.
func (f *FS) ReadDir(path string) ([]fs.DirEntry, error) { return f.list(path, nil) }

func (f *FS) list(path string, wanted func(fs.DirEntry) bool) ([]fs.DirEntry, error) {
	if f.passesOn(path) {
		return os.ReadDir(path)
	}
	n, err := f.find("open", path, true)
	if err != nil {
		return nil, err
	}
	if f.forgets { // n is this call's own
		return n.list()
	}
	f.shared().mu.Lock()
	defer f.shared().mu.Unlock()
	f.noteListing(n, wanted)
	return n.list()
}

// Open opens a file with [ReadFlags].
func (f *FS) Open(path string) (fs.File, error) {
	if !f.passesOn(path) {
		n, err := f.find("open", path, true)
		if err != nil {
			return nil, err
		}
		if n.isMade {
			return openFile{bytes.NewBufferString(n.content), n.info}, nil
		}
		if n.mount != nil {
			files, name := n.mount.locate(n.path)
			return files.Open(name)
		}
		path = n.path
	}
	return os.OpenFile(path, ReadFlags, 0)
}

// ReadFile is [os.ReadFile].
func (f *FS) ReadFile(path string) ([]byte, error) {
	file, err := f.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// Dir is [os.DirFS].
func (f *FS) Dir(path string) fs.FS { return folder{f, path} }

type folder struct {
	files *FS
	path  string
}

func (d folder) Open(name string) (fs.File, error) { return d.files.Open(filepath.Join(d.path, name)) }

func (d folder) Stat(name string) (fs.FileInfo, error) {
	return d.files.Stat(filepath.Join(d.path, name))
}

func (d folder) ReadDir(name string) ([]fs.DirEntry, error) {
	return d.files.ReadDir(filepath.Join(d.path, name))
}

type openFile struct {
	io.Reader
	info fs.FileInfo
}

func (o openFile) Stat() (fs.FileInfo, error) { return o.info, nil }
func (o openFile) Close() error               { return nil }
