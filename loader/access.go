package loader

import (
	"context"
	"hash/maphash"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/sealed"
	"github.com/skillcue/skillcue/loader/parse"
)

// This file gives a profile's code its view of the files: parse.Node.

// dependencies collects the paths on disk whose change may change a load.
type dependencies struct {
	mu      sync.Mutex
	paths   []string
	digests map[string]uint64 // by path
}

// digestSeed is the same for all loads of a process, so that their digests can be compared.
var digestSeed = maphash.MakeSeed()

func (d *dependencies) noteContent(path string, data []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.digests == nil {
		d.digests = map[string]uint64{}
	}
	d.digests[path] = maphash.Bytes(digestSeed, data)
}

func (d *dependencies) dependOn(n node) {
	if !n.OnDisk() {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.paths = append(d.paths, n.path)
	if n.real != n.path {
		d.paths = append(d.paths, n.real)
	}
}

// An access is what the files of one level may read.
type access struct {
	ctx context.Context
	*roots
	*dependencies
	level level
}

// A handle is a node as a profile holds it. The node's real path may be unresolved.
type handle struct {
	sealed.Seal
	node
	access *access
}

func (a *access) handle(n node) parse.Node { return &handle{node: n, access: a} }

// nodeOf takes a handle apart. A seal keeps other packages from making one.
func nodeOf(n parse.Node) node { return n.(*handle).node }

func (h *handle) Path() string { return h.path }

func (h *handle) Real() string {
	if h.fsys != nil {
		return h.path
	}
	return h.files.Real(h.path)
}

func (h *handle) Join(path string) parse.Node { return h.access.handle(h.at(path)) }

func (h *handle) Stat() (fs.FileInfo, error)  { return h.note(h.stat()) }
func (h *handle) Lstat() (fs.FileInfo, error) { return h.note(h.lstat()) }

// note makes the load depend on a path that was asked about. It leaves out a folder
// that exists, since a watcher would then follow all its entries.
func (h *handle) note(info fs.FileInfo, err error) (fs.FileInfo, error) {
	if err != nil || !info.IsDir() {
		h.access.dependOn(h.node)
	}
	return info, err
}

func (h *handle) ReadDir() ([]fs.DirEntry, error) {
	h.access.dependOn(h.resolvedFully())
	return h.readDir()
}

func (h *handle) ReadFile() ([]byte, error) {
	a, file := h.access, h.resolvedFully()
	// Settings may be ignored, as settings.local.json is. A link must not put another file in their place.
	use := toConsult
	if filepath.Base(file.real) != filepath.Base(file.path) {
		use = toDeliver
	}
	l := a.level
	if !fspath.Within(l.root.path, file.path) {
		// A profile may look above its level, as for a plugin's manifest.
		l = level{root: file.parent().resolvedFully()}
	}
	return h.read(file, a.refusal(a.ctx, l, file, use))
}

func (h *handle) Import() ([]byte, error) {
	file := h.resolvedFully()
	return h.read(file, h.access.importRefusal(h.access.ctx, h.access.level, file))
}

// read refuses a file that exists and leads to a forbidden place.
func (h *handle) read(file node, forbidden string) ([]byte, error) {
	a := h.access
	a.dependOn(file)
	info, err := file.stat()
	switch {
	case err != nil:
		return nil, err
	case forbidden != "":
		return nil, &parse.OutsideError{Where: forbidden}
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	}
	data, err := file.readFile(a.Limits.FileBytes)
	a.noteContent(file.path, data)
	return data, err
}

// at is join for a path that may be absolute. An FS has no absolute paths, so nothing is found there.
func (n node) at(path string) node {
	switch {
	case !filepath.IsAbs(path):
		return n.join(path)
	case n.fsys != nil:
		return nowhere(path)
	}
	path = filepath.Clean(path)
	return node{path: path, real: path, files: n.files}
}

// resolvedFully resolves the links of a node whose path may have gone through "..".
func (n node) resolvedFully() node {
	n.real = n.path
	if n.fsys != nil {
		n.real = ""
	}
	return n.resolved()
}

// nowhere returns a node below which nothing exists.
func nowhere(path string) node { return node{fsys: emptyFS{}, name: ".", path: path} }

type emptyFS struct{}

func (emptyFS) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}
