package loader

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/skill"
)

// A world is the folders that one load starts from.
type world struct {
	layout Layout
	Config
	above     []string // the working folder, then each folder above it
	gitEntry  int      // index in above of the nearest .git entry, or -1
	repoRoot  int      // the same, but an empty .git folder does not count
	project   node     // the repository root, else the working folder
	trustedAt func() []string
	git       gitAnswers
	listings  listings
	// These are the working folder and home with their links resolved.
	realWorkdir, realHome func() string
}

func newWorld(layout Layout, cfg Config) *world {
	w := &world{layout: layout, Config: cfg}
	for dir := filepath.Clean(cfg.Workdir); len(w.above) == 0 || dir != w.above[len(w.above)-1]; dir = filepath.Dir(dir) {
		w.above = append(w.above, dir)
	}
	w.gitEntry, w.repoRoot = slices.IndexFunc(w.above, git.HasEntry), slices.IndexFunc(w.above, git.IsRoot)
	w.project = onDisk(w.above[max(w.repoRoot, 0)])
	w.listings.wanted = w.startsPlace
	w.trustedAt = sync.OnceValue(w.skillsFolders)
	w.realWorkdir = sync.OnceValue(func() string { return fspath.Real(w.above[0]) })
	w.realHome = sync.OnceValue(func() string { return fspath.Real(w.Home) })
	return w
}

// A level is one folder that a Level stands for.
type level struct {
	name      string // the start of its skills' ids
	root      node
	machine   string
	workspace int
	project   string // the real folder of the project that it belongs to; "" for home and the like
	inProject bool   // an extra source that the project named
	below     string // for a sub-folder, its path from the working folder
	outer     bool   // a folder above the project, which is the user's own
}

// isCloned reports whether the level's files may have come with a repository.
func (l level) isCloned() bool { return l.project != "" && !l.outer }

func (w *world) levels(pass Pass) []level {
	var levels []level
	for _, l := range pass.Levels {
		levels = append(levels, w.expand(l)...)
	}
	if pass.OutermostFirst {
		slices.Reverse(levels)
	}
	return levels
}

func (w *world) expand(l Level) []level {
	if w.OnlySources && l != Workspaces && l != Extras {
		return nil
	}
	var levels []level
	switch l {
	case Managed:
		return optional(skill.LevelManaged, w.Managed)
	case ManagedRoot:
		if root, ok := strings.CutSuffix(filepath.Clean(w.Managed), filepath.Join(".claude", "skills")); ok {
			return optional(skill.LevelManaged, root)
		}
	case Home:
		return optional(skill.LevelGlobal, w.Home)
	case Workdir:
		return w.climb(0, 0)
	case GitRoot:
		return w.climb(max(w.gitEntry, 1), w.gitEntry)
	case Parents:
		return w.climb(1, w.repoRoot)
	case ParentsToHome:
		last := w.gitEntry
		if last < 0 {
			last = slices.Index(w.above, filepath.Clean(w.Home))
		}
		if last < 0 {
			last = len(w.above) - 1
		}
		return w.climb(1, last)
	case Ancestors:
		return w.climb(1, len(w.above)-1)
	case Workspaces:
		for i, src := range w.Workspaces {
			root := rootOf(src)
			levels = append(levels, level{
				name: fmt.Sprint("workspace-", i+2), root: root, machine: src.Machine,
				workspace: i + 2, project: cmp.Or(root.real, root.name),
			})
		}
	case Extras:
		for i, src := range w.Extras {
			levels = append(levels, level{name: fmt.Sprint("extra-", i+1), root: rootOf(src), machine: src.Machine, inProject: src.InProject})
		}
	}
	return levels
}

func optional(name, dir string) []level {
	if dir == "" {
		return nil
	}
	return []level{{name: name, root: onDisk(filepath.Clean(dir))}}
}

// climb returns the levels of above[first] to above[last].
func (w *world) climb(first, last int) []level {
	var levels []level
	for i := first; i <= last; i++ {
		l := level{name: fmt.Sprint("parent-", i), root: onDisk(w.above[i]), workspace: 1, project: w.project.real, outer: i > max(w.repoRoot, w.gitEntry, 0)}
		if i == 0 {
			l.name = "workspace-1"
		}
		levels = append(levels, l)
	}
	return levels
}

// base returns the folder that the globs of a place at l are relative to.
func (w *world) base(b Base, l level) string {
	switch {
	case b != AtWorkdir && l.project != "":
		return cmp.Or(l.root.path, w.project.path)
	case b == AtLevelOrProject:
		return w.project.path
	}
	return w.above[0]
}
