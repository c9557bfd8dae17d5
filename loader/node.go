package loader

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/loader/reading"
)

// A node is a path on disk or in an fs.FS.
type node struct {
	fsys  fs.FS    // nil on disk
	name  string   // within fsys
	path  string   // as shown; on disk, the path to open
	real  string   // on disk, path with its links resolved as far as known
	only  []string // sorted; if not empty, the names that are listed
	files *Cache   // on disk, what it is read through; may be nil
}

func onDisk(files *Cache, path string) node {
	return node{path: path, real: files.Real(path), files: files}
}

func rootOf(files *Cache, src Source) node {
	root := node{fsys: src.FS, name: ".", path: src.Path}
	if src.FS == nil {
		root = onDisk(files, src.Path)
	}
	root.only = slices.Sorted(slices.Values(src.Only))
	return root
}

// OnDisk reports whether the path is one of this machine's disk.
func (n node) OnDisk() bool { return n.fsys == nil && n.files.Mounted() == nil }

// join returns the node at a slash-separated path below n, taking it for no link.
func (n node) join(rel string) node {
	if rel == "" && len(n.only) > 0 {
		return n
	}
	if n.fsys != nil {
		return node{fsys: n.fsys, name: path.Join(n.name, rel), path: path.Join(n.path, rel)}
	}
	joined := node{path: filepath.Join(n.path, rel), files: n.files}
	joined.real = joined.path
	if n.real != n.path {
		joined.real = filepath.Join(n.real, rel)
	}
	return joined
}

func (n node) resolved() node {
	if n.fsys == nil {
		n.real = n.files.Real(n.real)
	}
	return n
}

func (n node) parent() node {
	if n.fsys != nil {
		return n.join("..")
	}
	return node{path: filepath.Dir(n.path), real: filepath.Dir(n.real), files: n.files}
}

func (n node) stat() (fs.FileInfo, error) {
	if n.fsys != nil {
		return fs.Stat(n.fsys, n.name)
	}
	return n.files.Stat(n.path)
}

func (n node) lstat() (fs.FileInfo, error) {
	if n.fsys != nil {
		return fs.Lstat(n.fsys, n.name)
	}
	return n.files.Lstat(n.path)
}

func (n node) readDir() (children []fs.DirEntry, err error) {
	if n.fsys != nil {
		children, err = fs.ReadDir(n.fsys, n.name)
	} else {
		children, err = n.files.ReadDir(n.path)
	}
	return slices.DeleteFunc(slices.Clone(children), func(child fs.DirEntry) bool {
		_, isNamed := slices.BinarySearch(n.only, child.Name())
		return len(n.only) > 0 && !isNamed
	}), err
}

var errNotRegular = errors.New("not a regular file")

func (n node) open() (fs.File, error) {
	if n.fsys != nil {
		return n.fsys.Open(n.name)
	}
	return n.files.Open(n.path)
}

// readFile reads a regular file of at most limit bytes.
func (n node) readFile(limit int) ([]byte, error) {
	if n.files == nil {
		return n.readAtMost(limit)
	}
	info, err := n.stat()
	if err != nil {
		return nil, err
	}
	type fileKey struct {
		version fs.FileInfo
		limit   int
	}
	return memo.Do(n.files.Lasting(), fileKey{info, limit}, func() ([]byte, error) { return n.readAtMost(limit) })
}

func (n node) readAtMost(limit int) ([]byte, error) {
	f, err := n.open()
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > int64(limit):
		return nil, reading.ErrTooLarge
	}
	buf := bytes.NewBuffer(make([]byte, 0, max(info.Size(), 0)+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(f, int64(limit)+1)); err != nil {
		return nil, err
	}
	if buf.Len() > limit {
		return nil, reading.ErrTooLarge
	}
	return buf.Bytes(), nil
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }
