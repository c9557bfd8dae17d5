package loader

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/skill"
)

// roots holds the folders that one load starts from, and what it has learnt of them.
type roots struct {
	layout Layout
	Config
	above     []string // the working folder, then each folder above it
	gitEntry  int      // index in above of the nearest .git entry, or -1
	repoRoot  int      // the same, but an empty .git folder does not count
	project   node     // the repository root, else the working folder
	trustedAt func() []string
	git       *gitAnswers
	listings  listings
	// namedWorkspaces are those that the agent's settings add.
	namedWorkspaces []level
	// These are the working folder and home with their links resolved.
	realWorkdir, realHome func() string
}

func newRoots(layout Layout, cfg Config) *roots {
	w := &roots{layout: layout, Config: cfg, git: &gitAnswers{files: cfg.Cache}}
	for dir := filepath.Clean(cfg.Workdir); !slices.Contains(w.above, dir); dir = filepath.Dir(dir) {
		w.above = append(w.above, dir)
	}
	w.gitEntry, w.repoRoot = -1, -1
	if w.Cache.Mounted() == nil {
		w.gitEntry, w.repoRoot = slices.IndexFunc(w.above, git.HasEntry), slices.IndexFunc(w.above, git.IsRoot)
	}
	w.project = onDisk(w.Cache, w.above[max(w.repoRoot, 0)])
	w.listings.wanted = layout.startsPlace()
	w.trustedAt = sync.OnceValue(w.skillsFolders)
	w.realWorkdir = sync.OnceValue(func() string { return w.Cache.Real(w.above[0]) })
	w.realHome = sync.OnceValue(func() string { return w.Cache.Real(w.Home) })
	return w
}

// A level is one of the folders that a [Level] means.
type level struct {
	name      string // the start of its skills' ids
	root      node
	machine   string
	namespace string
	workspace int
	project   string // the real folder of the project that it belongs to; "" for home and the like
	inProject bool   // an extra source that the project named
	below     string // for a sub-folder, its path from the working folder
	outer     bool   // a folder above the project, which is the user's own
}

// isCloned reports whether the level's files may have come with a repository.
func (l level) isCloned() bool { return l.project != "" && !l.outer }

func (w *roots) levels(pass Pass) []level {
	var levels []level
	for _, l := range pass.Levels {
		levels = append(levels, w.expand(l)...)
	}
	levels = slices.DeleteFunc(levels, func(l level) bool { return w.excludes(pass, l.root.path) })
	if pass.OutermostFirst {
		slices.Reverse(levels)
	}
	return levels
}

func (w *roots) excludes(pass Pass, folder string) bool {
	if pass.exceptByGit != nil && w.Cache.Mounted() == nil && pass.exceptByGit(folder) {
		return true
	}
	return pass.Only != nil && !pass.Only(folder)
}

func (w *roots) expand(l Level) []level {
	if w.OnlySources && l != Workspaces && l != Extras && l != Plugins {
		return nil
	}
	var levels []level
	switch l {
	case Managed:
		return w.optional(skill.LevelManaged, w.Managed)
	case ManagedRoot:
		return w.optional(skill.LevelManaged, managedRoot(w.Managed))
	case Home:
		return w.optional(skill.LevelGlobal, w.Home)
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
		levels = w.sourceLevels(w.Workspaces, "workspace-", 2)
		for i := range levels {
			l := &levels[i]
			l.workspace, l.project = i+2, cmp.Or(l.root.real, l.root.name)
			l.inProject = false
		}
		levels = append(levels, w.namedWorkspaces...)
	case Extras:
		levels = w.sourceLevels(w.Extras, "extra-", 1)
	case Plugins:
		levels = w.sourceLevels(w.Plugins, "plugin-", 1)
	}
	return levels
}

// sourceLevels names each source by its id, and numbers the others from next.
func (w *roots) sourceLevels(sources []Source, prefix string, next int) []level {
	levels := make([]level, len(sources))
	for i, src := range sources {
		name := "source-" + src.id()
		if src.id() == "" {
			name = fmt.Sprint(prefix, next)
			next++
		}
		levels[i] = level{
			name: name, root: rootOf(w.Cache, src),
			machine: src.Machine, namespace: src.Namespace, inProject: src.InProject,
		}
	}
	return levels
}

func (w *roots) optional(name, dir string) []level {
	if dir == "" {
		return nil
	}
	return []level{{name: name, root: onDisk(w.Cache, filepath.Clean(dir))}}
}

// climb returns the levels of above[first] to above[last].
func (w *roots) climb(first, last int) []level {
	var levels []level
	for i := first; i <= last; i++ {
		root := onDisk(w.Cache, w.above[i])
		l := level{name: fmt.Sprint("parent-", i), root: root, workspace: 1, project: w.project.real}
		l.outer = i > max(w.repoRoot, w.gitEntry, 0)
		if i == 0 {
			l.name = "workspace-1"
		}
		levels = append(levels, l)
	}
	return levels
}

// base returns the folder that the globs of a place at l are relative to.
func (w *roots) base(b Base, l level) string {
	switch {
	case b != AtWorkdir && l.project != "":
		return cmp.Or(l.root.path, w.project.path)
	case b == AtLevelOrProject:
		return w.project.path
	}
	return w.above[0]
}

// id returns the id of the skill at a slash-separated path in the level.
func (l level) id(rel string) skill.ID { return skill.ID(l.name + "/" + path.Join(l.below, rel)) }

// levelFolder returns the folder that the keys of a level are relative to.
func (w *roots) levelFolder(l level) string {
	if l.below != "" {
		return w.above[0]
	}
	return l.root.path
}

// managedRoot returns the folder of [ManagedRoot], or "".
func managedRoot(managed string) string {
	if root, ok := strings.CutSuffix(filepath.Clean(managed), filepath.Join(".claude", "skills")); ok {
		return root
	}
	return ""
}
