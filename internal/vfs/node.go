package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A node is what stands at a path that has no link above it.
type node struct {
	path    string
	info    fs.FileInfo
	err     error  // why nothing is there
	content string // a link's target, or the text of a file that a change made
	isMade  bool   // a change made it, so the disk has no say in it or below it

	mount    *mount // nil on disk
	parent   *node
	children map[string]*node // those that were asked for
	isListed bool
	entries  []fs.DirEntry
	listErr  error

	isReplaced bool
	changes    []fs.DirEntry // the entries that have come and gone, in order
}

// maxLinks is how many links one path may lead through, as on Linux.
const maxLinks = 40

// find returns the node at a path. After an error the node holds only the path, resolved as far as it exists.
func (f *FS) find(op, path string, followsLast bool) (*node, error) {
	switch {
	case !filepath.IsAbs(path):
		return &node{path: path}, &fs.PathError{Op: op, Path: path, Err: syscall.ENOENT}
	case f.forgets:
		return Mount(f.volumes.mount.files, f.volumes.mount.dir).find(op, path, followsLast)
	}
	f.shared().mu.Lock()
	defer f.shared().mu.Unlock()
	links := 0
	n, rest, err := f.walk(nil, path, followsLast, &links)
	if err != nil {
		return &node{path: filepath.Join(n.path, rest)}, &fs.PathError{Op: op, Path: path, Err: err}
	}
	return n, nil
}

// walk follows a path from a folder. After an error it returns the last node that exists, and the rest of the path.
func (f *FS) walk(at *node, path string, followsLast bool, links *int) (_ *node, rest string, err error) {
	const separator = string(filepath.Separator)
	if filepath.IsAbs(path) {
		volume := filepath.VolumeName(path)
		at, path = f.shared().volumes.child(volume+separator), path[len(volume):]
	}
	for rest = filepath.FromSlash(path); rest != ""; {
		name, after, _ := strings.Cut(rest, separator)
		next := at
		switch {
		case at.err != nil:
			return at, rest, at.err
		case !at.info.IsDir():
			return at, rest, syscall.ENOTDIR
		case name == ".." && at.parent != &f.shared().volumes:
			next = at.parent
		case name != "" && name != "." && name != "..":
			next = at.child(name)
		}
		err = next.err
		// A folder on the way is noted as the parent of what follows.
		if err != nil || after == "" || !next.info.IsDir() || strings.HasPrefix(after, "..") {
			f.noteNode(next)
		}
		if err == nil && next.info.Mode().Type() == fs.ModeSymlink && (followsLast || after != "") {
			*links++
			if *links > maxLinks {
				return at, rest, syscall.ELOOP
			}
			next, _, err = f.walk(at, next.content, true, links)
		}
		if err != nil {
			return at, rest, err
		}
		at, rest = next, after
	}
	return at, "", nil
}

func (n *node) child(name string) *node {
	if known := n.children[name]; known != nil {
		return known
	}
	child := &node{path: filepath.Join(n.path, name), parent: n, mount: n.mount, err: syscall.ENOENT}
	switch {
	case n.isMade:
	case n.mount != nil:
		child.readFromMount()
	default:
		child.readFromDisk()
	}
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.children[name] = child
	return child
}

func (n *node) readFromDisk() {
	info, err := os.Lstat(n.path)
	switch {
	case err != nil:
	case info.Mode().Type() == fs.ModeSymlink:
		n.content, err = os.Readlink(n.path)
	case info.Mode()&fs.ModeIrregular != 0: // a junction on Windows, which stands for its folder
		info, err = os.Stat(n.path)
	}
	n.info, n.err = info, errors.Unwrap(err)
}

func (n *node) list() ([]fs.DirEntry, error) {
	if !n.info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: n.path, Err: syscall.ENOTDIR}
	}
	switch {
	case n.isListed || n.isMade:
	case n.mount != nil:
		n.entries, n.listErr = fs.ReadDir(n.mount.locate(n.path))
	default:
		n.entries, n.listErr = os.ReadDir(n.path)
	}
	n.isListed = true
	return n.entries, n.listErr
}
