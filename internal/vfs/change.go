package vfs

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/skillcue/skillcue/internal/memo"
)

// Write lays a file over a path, or over what a link there leads to. It makes the folders above it.
func (f *FS) Write(path, text string) error { return f.make(f.Real(path), 0o644, text) }

// Link lays a symbolic link over a path. It makes the folders above it.
func (f *FS) Link(path, target string) error { return f.make(path, fs.ModeSymlink|0o777, target) }

// Remove hides a file, a link or a whole folder.
func (f *FS) Remove(path string) {
	if n, err := f.find("remove", path, false); err == nil {
		f.put(n.parent, filepath.Base(path), &node{err: syscall.ENOENT})
	}
}

// Written returns the real paths of the files and links that the changes have made, sorted.
func (f *FS) Written() []string {
	if f == nil {
		return nil
	}
	f.Current() // any change may add one
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(f.shared().written))), func(path string) bool {
		n, _ := f.find("", path, false)
		return !n.isMade || n.path != path || n.info.IsDir()
	})
}

func (f *FS) make(path string, mode fs.FileMode, content string) error {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if _, err := f.Lstat(dir); errors.Is(err, fs.ErrNotExist) && dir != path {
		if err := f.make(dir, fs.ModeDir|0o755, ""); err != nil {
			return err
		}
	}
	parent, err := f.find("create", dir+string(filepath.Separator)+".", true) // the dot asks for a folder
	if err != nil {
		return err
	}
	f.put(parent, name, &node{info: &madeInfo{name, mode, int64(len(content))}, content: content, isMade: true})
	f.written = append(f.written, filepath.Join(parent.path, name))
	return nil
}

func (f *FS) put(parent *node, name string, n *node) {
	old := parent.child(name)
	n.path, n.parent = old.path, parent
	parent.children[name], old.isReplaced = n, true
	entries, _ := parent.list() // a folder that cannot be listed stays so
	entries = slices.Clone(entries)
	byName := func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) }
	at, isThere := slices.BinarySearchFunc(entries, name, byName)
	if isThere {
		parent.changes = append(parent.changes, entries[at])
		entries = slices.Delete(entries, at, at+1)
	}
	if n.isMade {
		entries = slices.Insert(entries, at, fs.FileInfoToDirEntry(n.info))
		parent.changes = append(parent.changes, entries[at])
	}
	f.volumes.changes = append(f.volumes.changes, nil)
	parent.entries, f.current = entries, memo.Memo{}
}

// madeInfo describes what a change has made, or a mounted file.
type madeInfo struct {
	name string
	mode fs.FileMode
	size int64
}

func (i *madeInfo) Name() string       { return i.name }
func (i *madeInfo) Size() int64        { return i.size }
func (i *madeInfo) Mode() fs.FileMode  { return i.mode }
func (i *madeInfo) ModTime() time.Time { return time.Time{} }
func (i *madeInfo) IsDir() bool        { return i.mode.IsDir() }
func (i *madeInfo) Sys() any           { return nil }
