package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// A plan says which folders to watch, and which of their children matter. Only
// folders are watched, because a watch on a file is lost when an editor replaces it.
type plan struct {
	// folders holds real paths. The value says whether a dependency ends in that
	// folder, as opposed to only passing through it.
	folders map[string]bool
	listed  map[string]bool // the folders in which every child matters
	// steps holds every path on the way to a dependency, and whether it is a folder.
	// The keys are in lower case: instruction files, and some file systems, ignore case.
	steps map[string]bool
}

// maxLinks ends a cycle of links. No system follows more for one path.
const maxLinks = 64

func newPlan(dependencies []string) plan {
	r := resolver{
		plan: plan{folders: map[string]bool{}, listed: map[string]bool{}, steps: map[string]bool{}},
		dirs: map[string]bool{},
	}
	for _, path := range dependencies {
		if dir, ok := r.follow("", path, new(int)); ok {
			r.folders[dir], r.listed[dir] = true, true
		}
	}
	return r.plan
}

func (p plan) equal(other plan) bool {
	return maps.Equal(p.folders, other.folders) && maps.Equal(p.listed, other.listed) &&
		maps.Equal(p.steps, other.steps)
}

// concerns reports whether an event may change a reload.
func (p plan) concerns(path string, op fsnotify.Op) bool {
	isFolder, isStep := p.steps[strings.ToLower(path)]
	if isFolder && op == fsnotify.Write {
		return false // some systems say this of a folder whenever a child changes
	}
	return isStep || p.listed[filepath.Dir(path)]
}

type resolver struct {
	plan
	dirs map[string]bool // paths known to be real folders, which most dependencies share
}

// follow walks path from the real folder dir as the system would, and notes each
// step. It returns the real path, if that is a folder. filepath.EvalSymlinks would
// tell neither the links on the way nor where a broken one leads.
func (r resolver) follow(dir, path string, links *int) (string, bool) {
	if volume := filepath.VolumeName(path); volume != "" {
		dir, path = volume+string(filepath.Separator), path[len(volume):]
	} else if path != "" && os.IsPathSeparator(path[0]) {
		dir = filepath.VolumeName(dir) + string(filepath.Separator)
	}
	for name := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		next := filepath.Join(dir, name)
		if name == "" || name == "." || name == ".." || r.dirs[next] {
			dir = next
			continue
		}
		info, err := os.Lstat(next)
		isFolder := err == nil && info.IsDir()
		r.folders[dir] = r.folders[dir] || !isFolder
		key := strings.ToLower(next)
		if wasFolder, seen := r.steps[key]; !seen || wasFolder {
			r.steps[key] = isFolder
		}
		if isFolder {
			dir, r.dirs[next] = next, true
			continue
		}
		// A Windows junction is irregular, and is read like a link.
		*links++
		if err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 || *links > maxLinks {
			return "", false
		}
		target, err := os.Readlink(next)
		if err != nil {
			return "", false
		}
		dir, isFolder = r.follow(dir, target, links)
		if !isFolder {
			return "", false
		}
	}
	return dir, true
}
