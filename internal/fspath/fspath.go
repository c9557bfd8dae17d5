// Package fspath answers, for the whole module, whether a path lies inside a folder.
//
// Within and Rel read only the text of their arguments. A caller that guards a
// boundary passes both through Real first.
package fspath

import (
	"os"
	"path/filepath"
	"strings"
)

// Within reports whether path is dir or lies below it. Nothing is within "".
func Within(dir, path string) bool {
	_, inside := Rel(dir, path)
	return inside
}

// Rel returns path from dir, with slashes, if it is dir (".") or lies below it.
// Both are absolute, or both relative to one folder.
func Rel(dir, path string) (rel string, inside bool) {
	if dir == "" || path == "" {
		return "", false
	}
	rel, err := filepath.Rel(dir, path)
	rel = filepath.ToSlash(rel)
	if err != nil || rel == ".." || strings.HasPrefix(rel, "../") {
		return "", false
	}
	return rel, true
}

// From returns path from dir with slashes, going up by ".." where it must. Where
// there is no way from one to the other, it returns path itself.
func From(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Real resolves the links in the part of path that exists, and keeps the rest.
// Its cost is linear in the length of path.
func Real(path string) string {
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	existing := len(filepath.VolumeName(path))
	for end := existing + 1; end < len(path); end++ {
		if !os.IsPathSeparator(path[end]) {
			continue
		}
		if _, err := os.Stat(path[:end]); err != nil {
			break
		}
		existing = end
	}
	resolved, err := filepath.EvalSymlinks(path[:existing])
	if err != nil || existing == len(filepath.VolumeName(path)) {
		return path
	}
	return filepath.Join(resolved, path[existing:])
}

// Same reports whether two paths lead to one file that exists, also by a link or on a disk that ignores case.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
