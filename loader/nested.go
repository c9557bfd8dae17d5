package loader

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// Nested reads the skills of one folder of the project or of a workspace, for a
// layout that finds them on a touch. dir is slash-separated and relative to the
// working folder. It reads the disk at each call, and looks in no other folder.
func (set *Set) Nested(ctx context.Context, dir string) (skill.Inventory, error) {
	set.visits.add(dir)
	var found skill.Inventory
	for _, pass := range set.roots.layout.Passes {
		if slices.Contains(pass.Levels, Touched) && set.roots.mayNest(dir) {
			inv, _ := set.subfolder(ctx, pass, dir, set.files)
			found.Append(inv)
		}
	}
	return found, ctx.Err()
}

func (w *roots) mayNest(dir string) bool {
	return filepath.IsLocal(dir) || w.workspaceOf(filepath.Join(w.above[0], dir)) != ""
}

// workspaceOf returns the folder that a path on disk is confined to: the project or a
// workspace. It returns "" if the path lies in none.
func (w *roots) workspaceOf(path string) string {
	if fspath.Within(w.project.path, path) {
		return w.project.path
	}
	for _, src := range w.Workspaces {
		if src.FS == nil && fspath.Within(src.Path, path) {
			return src.Path
		}
	}
	for _, l := range w.namedWorkspaces {
		if fspath.Within(l.root.path, path) {
			return l.project
		}
	}
	return ""
}

// FoldersAbove returns the folders on the way to a file for which [Set.Nested] may
// find something, outermost first. The file is slash-separated and relative to the
// working folder. It looks no further than the first folder that does not exist.
func (set *Set) FoldersAbove(file string) []string {
	w := set.roots
	if !slices.ContainsFunc(w.layout.Passes, func(p Pass) bool { return slices.Contains(p.Levels, Touched) }) {
		return nil
	}
	var dirs []string
	for end := range len(file) {
		if file[end] != '/' {
			continue
		}
		entries, isFolder := w.listings.of(node{path: filepath.Join(w.above[0], file[:end]), files: w.Cache})
		if !isFolder {
			break
		}
		if len(entries) > 0 {
			dirs = append(dirs, file[:end])
		}
	}
	return dirs
}

// startsPlace returns a test of whether a folder's entry of some name may be, or lead to, a place
// that is looked for in a listing.
func (layout Layout) startsPlace() func(name string) bool {
	var places []Place
	for _, pass := range layout.Passes {
		for _, place := range pass.Places {
			if slices.Contains(pass.Levels, Touched) {
				places = append(places, place)
			}
			if _, byName := place.Find.(NameFinder); byName {
				places = append(places, Place{Find: place.Find})
			}
		}
	}
	return startOf(places)
}

func (place *Place) wants(name string) bool {
	finder, byName := place.Find.(NameFinder)
	return byName && finder.Wants(name)
}

// startOf returns a test of whether an entry of a level's folder may be, or lead to, a file of one of the places.
// A walk runs it on every file of the project.
func startOf(places []Place) func(name string) bool {
	var firsts []string
	var finders []NameFinder
	for _, place := range places {
		first, _, _ := strings.Cut(place.Path, "/")
		switch finder, byName := place.Find.(NameFinder); {
		case byName && first == "":
			finders = append(finders, finder)
		case first == "" || place.Else != "":
			return func(string) bool { return true }
		case !slices.Contains(firsts, first):
			firsts = append(firsts, first)
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(firsts, func(first string) bool { return strings.EqualFold(first, name) }) ||
			slices.ContainsFunc(finders, func(finder NameFinder) bool { return finder.Wants(name) })
	}
}

// Tree is [Set.Nested] for every folder below the working folder, and under [Beside] for
// those beside it too.
func (set *Set) Tree(ctx context.Context) (skill.Inventory, error) {
	set.visits.addTree()
	var found skill.Inventory
	earlier := slices.Clip(set.files)
	for _, pass := range set.roots.layout.Passes {
		if !slices.Contains(pass.Levels, Touched) {
			continue
		}
		for _, dir := range set.roots.touchableFolders(ctx, pass) {
			inv, files := set.subfolder(ctx, pass, dir, earlier)
			found.Append(inv)
			earlier = append(earlier, files...)
		}
	}
	return found, ctx.Err()
}

// Resolve returns path with the links resolved in as much of it as exists, and
// whether the whole is a file.
func (set *Set) Resolve(path string) (resolved string, isFile bool) {
	info, err := set.roots.Cache.Stat(path)
	return set.roots.Cache.Real(path), err == nil && info.Mode().IsRegular()
}

// subfolder searches one folder. It also returns the files that load, for Layout.Settle.
func (set *Set) subfolder(
	ctx context.Context, pass Pass, dir string, earlier []*parse.File,
) (skill.Inventory, []*parse.File) {
	l, ok := set.roots.sublevel(dir)
	if !ok || set.roots.excludes(pass, l.root.path) {
		return skill.Inventory{}, nil
	}
	s := newScan(ctx, set)
	s.earlier = earlier
	entries, _ := set.roots.listings.of(l.root)
	pass.Places = slices.DeleteFunc(slices.Clone(pass.Places), func(place Place) bool {
		mayStartAt := startOf([]Place{place})
		return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return mayStartAt(e.Name()) })
	})
	s.run(pass, []level{l})
	found, _ := s.finish() // only skills built in code make it fail
	return found, filesOf(s.accepted)
}

func (s *scan) everySubfolder(pass Pass) {
	var dirs []string
	dirs, s.listed = s.subfolders(s.ctx, pass)
	for _, dir := range dirs {
		if l, ok := s.sublevel(dir); ok && !s.excludes(pass, l.root.path) {
			s.run(pass, []level{l})
		}
	}
}

func (w *roots) sublevel(dir string) (level, bool) {
	root := filepath.Join(w.above[0], dir)
	if info, err := w.Cache.Stat(root); err != nil || !info.IsDir() || w.OnlySources {
		return level{}, false
	}
	project := w.project.real
	if !filepath.IsLocal(dir) {
		project = w.Cache.Real(w.workspaceOf(root))
	}
	return level{name: "workspace-1", root: onDisk(w.Cache, root), workspace: 1, project: project, below: dir}, true
}

// nest makes a skill that stands in a sub-folder wait for a touch of that folder. An
// always-on one then fires, and any other is revealed. One with globs of its own needs
// nothing: they are relative to the folder already.
func (s *scan) nest(e *entry) {
	for _, imported := range e.imports {
		imported.place = &Place{Base: e.place.Base}
		s.nest(imported)
	}
	sk := &e.Skill
	switch sk.Kind {
	case skill.Path:
		return
	case skill.Always:
	default:
		sk.RevealedAs = sk.Kind
	}
	sk.Base = s.above[0]
	if e.place.Base == AtLevelOrProject {
		sk.Base = s.project.path
	}
	sk.Below = fspath.From(sk.Base, e.level.root.path)
	sk.Kind, sk.Paths = skill.Path, []string{sk.Below + "/**"}
	if sk.Format == skill.Instructions && !sk.Anonymous {
		sk.Name += ":" + sk.Below
		sk.DisableModelInvocation = true
	}
}
