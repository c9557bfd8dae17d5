package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
)

// MainCheckout returns the checkout that the linked worktree at dir belongs to, or "".
func MainCheckout(dir string) string {
	link := filepath.Join(dir, ".git")
	if info, err := os.Lstat(link); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return ""
	}
	data, _ := os.ReadFile(link) // one that cannot be read links nothing
	own, ok := strings.CutPrefix(strings.TrimSpace(string(data)), "gitdir: ")
	if !filepath.IsAbs(own) {
		own = filepath.Join(dir, own)
	}
	common := filepath.Dir(filepath.Dir(own))
	if !ok || filepath.Base(filepath.Dir(own)) != "worktrees" || filepath.Base(common) != ".git" {
		return ""
	}
	return filepath.Dir(common)
}

// IsLinkedWorktree reports whether dir is a worktree that "git worktree add" made.
func IsLinkedWorktree(dir string) bool { return MainCheckout(dir) != "" }

// WorktreeOf returns the linked worktree of project that lies below it and holds path, or "".
// It looks no further than the first folder that does not exist.
func WorktreeOf(project, path string) string {
	rel, inside := fspath.Rel(project, filepath.Dir(path))
	if !inside || rel == "." {
		return ""
	}
	if _, err := os.Stat(filepath.Join(project, ".git", "worktrees")); err != nil {
		return ""
	}
	dir := project
	for name := range strings.SplitSeq(rel, "/") {
		dir = filepath.Join(dir, name)
		if _, err := os.Stat(dir); err != nil {
			break
		}
		if main := MainCheckout(dir); main != "" && fspath.Real(main) == fspath.Real(project) {
			return dir
		}
	}
	return ""
}

// Worktrees returns the real paths of root and of every other checkout of its repository.
func Worktrees(ctx context.Context, root string) []string {
	roots := []string{fspath.Real(root)}
	out, _ := Run(ctx, root, "worktree", "list", "--porcelain") // outside a repository, there are none
	for line := range strings.SplitSeq(string(out), "\n") {
		if dir, ok := strings.CutPrefix(line, "worktree "); ok {
			roots = append(roots, fspath.Real(filepath.FromSlash(dir)))
		}
	}
	return roots
}
