package git

import (
	"os"
	"path/filepath"
)

// HasEntry reports whether dir holds anything called .git.
func HasEntry(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// IsRoot is [HasEntry], except that an empty .git folder, which some tools leave
// behind, does not count.
func IsRoot(dir string) bool {
	entries, err := os.ReadDir(filepath.Join(dir, ".git"))
	return len(entries) > 0 || err != nil && HasEntry(dir)
}

// Project returns the nearest repository root at or above the absolute path dir, or else dir.
func Project(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if IsRoot(at) {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// Anchor returns the absolute path dir, or its real path if a link leads from
// outside any repository to a folder within one.
func Anchor(dir string) string {
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil && resolved != dir && !IsRoot(Project(dir)) && IsRoot(Project(resolved)) {
		return resolved
	}
	return dir
}
