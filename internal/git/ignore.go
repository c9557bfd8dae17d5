package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
)

// A Rule is a line of an ignore file.
type Rule struct{ File, Pattern string }

// Ignored returns those of the paths that git would not commit, each with the rule that
// says so. A tracked file is never among them, and neither is one outside any repository.
//
// The paths are absolute, and need not exist. No folder above one may be a link.
func Ignored(ctx context.Context, paths []string) (map[string]Rule, error) {
	// Git searches its whole index for each path, so only those that a rule matches are asked about that.
	matched, err := checkIgnore(ctx, paths, "--no-index")
	if err != nil {
		return nil, err
	}
	return checkIgnore(ctx, slices.Collect(maps.Keys(matched)), "--index")
}

func checkIgnore(ctx context.Context, paths []string, indexFlag string) (map[string]Rule, error) {
	ignored := map[string]Rule{}
	for root, rels := range byRepository(paths) {
		// With "./" in front, git takes no name for a pathspec's magic.
		input := "./" + strings.Join(rels, "\x00./") + "\x00"
		out, err := runWith(ctx, root, input, "check-ignore", indexFlag, "--verbose", "-z", "--stdin")
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
			if isOnlyMarker(root) {
				continue
			}
			return nil, fmt.Errorf("cannot tell what git ignores in %s: %w", root, err)
		}
		for row := range slices.Chunk(strings.Split(string(out), "\x00"), 4) {
			if len(row) < 4 || strings.HasPrefix(row[2], "!") {
				continue
			}
			rules := filepath.FromSlash(row[0])
			if !filepath.IsAbs(rules) {
				rules = filepath.Join(root, rules)
			}
			ignored[filepath.Join(root, row[3])] = Rule{rules, row[2]}
		}
	}
	return ignored, nil
}

// isOnlyMarker reports whether the .git at root is a folder that only marks a project, and can take no commit.
func isOnlyMarker(root string) bool {
	_, err := os.Stat(filepath.Join(root, ".git", "objects"))
	info, _ := os.Stat(filepath.Join(root, ".git"))
	return errors.Is(err, fs.ErrNotExist) && info != nil && info.IsDir()
}

// byRepository sorts absolute paths by the nearest repository above them, and gives each from its root.
func byRepository(paths []string) map[string][]string {
	groups := map[string][]string{}
	roots := map[string]string{} // by folder; "" outside a repository
	for _, path := range paths {
		dir := filepath.Dir(path)
		root, isKnown := roots[dir]
		if !isKnown {
			root = Project(dir)
			if !IsRoot(root) {
				root = ""
			}
			roots[dir] = root
		}
		if rel, inside := fspath.Rel(root, path); inside {
			groups[root] = append(groups[root], rel)
		}
	}
	return groups
}
