package loader

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/skill"
)

// Nested reads the skills of one folder of the project or of a workspace, for a
// layout that finds them on a touch. dir is slash-separated and relative to the
// working folder. It reads the disk at each call, and looks in no other folder.
func (set *Set) Nested(ctx context.Context, dir string) (skill.Inventory, error) {
	var found skill.Inventory
	for _, pass := range set.roots.layout.Passes {
		if slices.Contains(pass.Levels, Touched) && set.roots.mayNest(dir) {
			found.Append(set.subfolder(ctx, pass, dir, nil))
		}
	}
	return found, ctx.Err()
}

func (w *roots) mayNest(dir string) bool {
	return filepath.IsLocal(dir) || w.workspaceOf(filepath.Join(w.above[0], dir)) != ""
}

// workspaceOf returns the project or the workspace on disk that holds path, or "".
func (w *roots) workspaceOf(path string) string {
	if fspath.Within(w.project.path, path) {
		return w.project.path
	}
	for _, src := range w.Workspaces {
		if src.FS == nil && fspath.Within(src.Path, path) {
			return src.Path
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
		entries, isFolder := w.listings.of(node{path: filepath.Join(w.above[0], file[:end])})
		if !isFolder {
			break
		}
		if len(entries) > 0 {
			dirs = append(dirs, file[:end])
		}
	}
	return dirs
}

// startsPlace reports whether a folder's entry of this name may be, or lead to, a place.
func (w *roots) startsPlace(name string) bool {
	for _, pass := range w.layout.Passes {
		onTouch := slices.Contains(pass.Levels, Touched)
		for _, place := range pass.Places {
			first, _, _ := strings.Cut(place.Path, "/")
			finder, byName := place.Find.(nameFinder)
			if byName && finder.Wants(name) {
				return true
			}
			if onTouch && (strings.EqualFold(first, name) || first == "" && !byName || place.Else != "") {
				return true
			}
		}
	}
	return false
}

// Tree is [Set.Nested] for every folder below the working folder.
func (set *Set) Tree(ctx context.Context) (skill.Inventory, error) {
	var found skill.Inventory
	for _, pass := range set.roots.layout.Passes {
		if slices.Contains(pass.Levels, Touched) {
			dirs, listed := set.roots.subfolders(ctx, pass)
			for _, dir := range dirs {
				found.Append(set.subfolder(ctx, pass, dir, listed))
			}
		}
	}
	return found, ctx.Err()
}

// Resolve returns path with the links resolved in as much of it as exists, and
// whether the whole is a file.
func (set *Set) Resolve(path string) (resolved string, isFile bool) {
	info, err := os.Stat(path)
	return fspath.Real(path), err == nil && info.Mode().IsRegular()
}

func (set *Set) subfolder(ctx context.Context, pass Pass, dir string, listed map[string]bool) skill.Inventory {
	l, ok := set.roots.sublevel(dir)
	if !ok || pass.excludes(l) {
		return skill.Inventory{}
	}
	s := newScan(ctx, set)
	s.listed = listed
	s.run(pass, []level{l})
	found, _ := s.finish() // only skills built in code make it fail
	return found
}

func (s *scan) everySubfolder(pass Pass) {
	var dirs []string
	dirs, s.listed = s.subfolders(s.ctx, pass)
	for _, dir := range dirs {
		if l, ok := s.sublevel(dir); ok && !pass.excludes(l) {
			s.run(pass, []level{l})
		}
	}
}

func (w *roots) sublevel(dir string) (level, bool) {
	root := filepath.Join(w.above[0], dir)
	if info, err := os.Stat(root); err != nil || !info.IsDir() || w.OnlySources {
		return level{}, false
	}
	project := w.project.real
	if !filepath.IsLocal(dir) {
		project = fspath.Real(w.workspaceOf(root))
	}
	return level{name: "workspace-1", root: onDisk(root), workspace: 1, project: project, below: dir}, true
}

// nest makes a skill that stands in a sub-folder a rule for that folder. One
// with globs of its own needs nothing: they are relative to the folder already.
func (s *scan) nest(e *entry) {
	for _, imported := range e.imports {
		imported.place = &Place{Base: e.place.Base}
		s.nest(imported)
	}
	sk := &e.Skill
	if sk.Kind == skill.Path && sk.Format != skill.AgentSkill {
		return
	}
	sk.Base = s.above[0]
	if e.place.Base == AtLevelOrProject {
		sk.Base = s.project.path
	}
	sk.Below = fspath.From(sk.Base, e.level.root.path)
	sk.Kind, sk.Paths = skill.Path, []string{sk.Below + "/**"}
	if _, named := e.place.Find.(InstructionFiles); named {
		sk.Name += ":" + sk.Below
		sk.DisableModelInvocation = true
	}
}

// subfolders returns the folders below the working folder that hold one of a
// pass's places, sorted by segment. listed is what git lists, or nil without git.
func (w *roots) subfolders(ctx context.Context, pass Pass) (dirs []string, listed map[string]bool) {
	if w.OnlySources {
		return nil, nil
	}
	isMarker := func(name string) bool {
		return slices.ContainsFunc(pass.Places, func(p Place) bool {
			if first, _, _ := strings.Cut(p.Path, "/"); first != "" {
				return first == name
			}
			finder, ok := p.Find.(nameFinder)
			return ok && finder.Wants(name)
		})
	}
	found := map[string]bool{}
	if files, ok := w.gitFiles(ctx); ok {
		listed = map[string]bool{}
		for file := range strings.SplitSeq(files, "\x00") {
			for at := file; strings.Contains(at, "/"); at = path.Dir(at) {
				if isMarker(path.Base(at)) {
					found[path.Dir(at)], listed[file] = true, true
				}
			}
		}
	} else {
		// A folder that cannot be listed holds nothing that could be read.
		_ = fs.WalkDir(os.DirFS(w.above[0]), ".", func(name string, d fs.DirEntry, _ error) error {
			if name == "." {
				return nil
			}
			if isMarker(d.Name()) && path.Dir(name) != "." {
				found[path.Dir(name)] = true
			}
			if d.IsDir() && isHidden(d.Name()) {
				return fs.SkipDir
			}
			return ctx.Err()
		})
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
	}), listed
}

func (w *roots) gitFiles(ctx context.Context) (string, bool) {
	if w.gitEntry < 0 {
		return "", false
	}
	out, err := git.Run(ctx, w.above[0], "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return string(out), err == nil
}
