package migrate

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A tree is what a file or a folder holds, by the path below it. A single file is ".".
type tree map[string]node

// A node is all of a file, link or folder that a move must keep.
type node struct {
	mode   fs.FileMode // the type and, for a file, the permissions
	digest [sha256.Size]byte
	link   string
}

// readTree follows no link. It fails on a special file, which cannot be copied.
func readTree(root string) (tree, error) {
	t := tree{}
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel, _ := filepath.Rel(root, path) // path is below root
		n := node{mode: d.Type()}
		switch {
		case d.Type().IsRegular():
			n, err = readNode(path)
		case d.Type() == fs.ModeSymlink:
			n.link, err = os.Readlink(path)
		case !d.IsDir():
			err = fmt.Errorf("%s is neither a file, a folder nor a link", d.Name())
		}
		t[rel] = n
		return err
	})
	return t, err
}

func readNode(path string) (node, error) {
	f, err := os.Open(path)
	if err != nil {
		return node{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return node{}, err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return node{mode: info.Mode().Perm(), digest: [sha256.Size]byte(sum.Sum(nil))}, err
}

// holds reports whether all of part is in t. An original whose removal was
// interrupted is such a part of its copy.
func (t tree) holds(part tree) bool {
	for rel, n := range part {
		if own, ok := t[rel]; !ok || own != n {
			return false
		}
	}
	return true
}

// checkMovable fails if something in the folder from would break in the folder to.
// stays reports whether a path outside the folder is sure to be there afterwards.
func (t tree) checkMovable(from, to string, stays func(path string) bool) error {
	if _, ok := t[".git"]; ok {
		return errors.New("it is a git repository or submodule; move it with git")
	}
	for _, rel := range t.paths() {
		target := t[rel].link
		if target == "" {
			continue
		}
		before, after := target, target
		if !filepath.IsAbs(target) {
			way := filepath.Join(filepath.Dir(rel), target)
			if filepath.IsLocal(way) {
				continue
			}
			before, after = filepath.Join(from, way), filepath.Join(to, way)
		}
		if before != after || !stays(resolve(before)) {
			return fmt.Errorf("its link %s, to %s, would lead elsewhere after the move", filepath.ToSlash(rel), target)
		}
	}
	return nil
}

// paths lists the tree with each folder before what it holds.
func (t tree) paths() []string {
	paths := slices.Sorted(maps.Keys(t))
	return append([]string{"."}, slices.DeleteFunc(paths, func(rel string) bool { return rel == "." })...)
}

// resolve returns path with its links resolved, or as it is if it leads nowhere.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// within reports whether path is dir or lies below it. Both are clean.
func within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, dir+string(filepath.Separator))
}
