package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Added returns when each of the files, given by real paths, came to the present branch. For one
// outside a repository, or that git ignores, it gives the file's own time. A file that HEAD does
// not hold is left out, and so is one of which git cannot say.
func Added(ctx context.Context, paths []string) map[string]time.Time {
	added := map[string]time.Time{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			added[path] = info.ModTime()
		}
	}
	ignored, _ := Ignored(ctx, paths) // if git fails, so does its log
	for root, rels := range byRepository(paths) {
		if isOnlyMarker(root) {
			continue
		}
		for _, rel := range rels {
			if path := filepath.Join(root, rel); ignored[path] == (Rule{}) {
				delete(added, path)
			}
		}
		maps.Copy(added, lastAdditions(ctx, root, rels))
	}
	return added
}

func lastAdditions(ctx context.Context, root string, rels []string) map[string]time.Time {
	out, _ := runWith(ctx, root, "--\n"+strings.Join(rels, "\n")+"\n", "--literal-pathspecs", "log", "--stdin", "-z",
		"--first-parent", "-m", "--root", "--no-renames", "--no-follow", "--no-show-signature",
		"--diff-filter=AD", "--name-status", "--format=%ct")
	added, isSeen := map[string]time.Time{}, map[string]bool{}
	var at time.Time
	// The newest commit comes first: its time, and then a letter and a path for each file.
	for fields := strings.Split(string(out), "\x00"); len(fields) > 1; fields = fields[1:] {
		field := strings.TrimSpace(fields[0])
		if seconds, err := strconv.ParseInt(field, 10, 64); err == nil {
			at = time.Unix(seconds, 0)
			continue
		}
		fields = fields[1:]
		if field == "A" && !isSeen[fields[0]] {
			added[filepath.Join(root, fields[0])] = at
		}
		isSeen[fields[0]] = true
	}
	return added
}
