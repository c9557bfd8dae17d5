package edit

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A Tree is what a file or a folder holds, by the path below it. A single file is ".".
type Tree map[string]Node

// A Node is all of a file, link or folder that a move must keep.
type Node struct {
	Mode   fs.FileMode // the type and, for a file, the permissions
	Digest [sha256.Size]byte
	Link   string
}

// ReadTree follows no link at or below root. It fails on a special file, which
// cannot be copied. If nothing is at root, the tree is empty and the error is [fs.ErrNotExist].
func ReadTree(root string) (Tree, error) {
	t := Tree{}
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel, _ := filepath.Rel(root, path) // path is below root
		n := Node{Mode: d.Type()}
		switch {
		case d.Type().IsRegular():
			n, err = readNode(path)
		case d.Type() == fs.ModeSymlink:
			n.Link, err = os.Readlink(path)
		case !d.IsDir():
			err = fmt.Errorf("%s is neither a file, a folder nor a link", d.Name())
		}
		t[rel] = n
		return err
	})
	return t, err
}

func readNode(path string) (Node, error) {
	f, err := os.Open(path)
	if err != nil {
		return Node{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return Node{}, err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return Node{Mode: info.Mode().Perm(), Digest: [sha256.Size]byte(sum.Sum(nil))}, err
}

// Holds reports whether all of part is in t.
func (t Tree) Holds(part Tree) bool {
	for rel, n := range part {
		if own, ok := t[rel]; !ok || own != n {
			return false
		}
	}
	return true
}

// Paths lists the tree with each folder before what it holds.
func (t Tree) Paths() []string {
	paths := slices.Sorted(maps.Keys(t))
	return append([]string{"."}, slices.DeleteFunc(paths, func(rel string) bool { return rel == "." })...)
}
