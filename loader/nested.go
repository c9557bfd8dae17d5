package loader

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// Nested reads the skills that stand in one folder below the working folder, for
// a layout that finds them on a touch. dir is slash-separated and relative to the
// working folder. It reads the disk at each call, and looks in no other folder.
func (set *Set) Nested(ctx context.Context, dir string) (skill.Inventory, error) {
	var found skill.Inventory
	for _, pass := range set.world.layout.Passes {
		if slices.Contains(pass.Levels, Touched) && filepath.IsLocal(dir) {
			found.Append(set.subfolder(ctx, pass, dir, nil))
		}
	}
	return found, ctx.Err()
}

// Tree is [Set.Nested] for every folder below the working folder.
func (set *Set) Tree(ctx context.Context) (skill.Inventory, error) {
	var found skill.Inventory
	for _, pass := range set.world.layout.Passes {
		if slices.Contains(pass.Levels, Touched) {
			dirs, listed := set.world.subfolders(ctx, pass)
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
	return realPath(path), err == nil && info.Mode().IsRegular()
}

func (set *Set) subfolder(ctx context.Context, pass Pass, dir string, listed map[string]bool) skill.Inventory {
	l, ok := set.world.sublevel(dir)
	if !ok {
		return skill.Inventory{}
	}
	s := newScan(ctx, set)
	s.listed = listed
	s.run(pass, []level{l})
	return s.finish()
}

func (s *scan) everySubfolder(pass Pass) {
	var dirs []string
	dirs, s.listed = s.subfolders(s.ctx, pass)
	for _, dir := range dirs {
		if l, ok := s.sublevel(dir); ok {
			s.run(pass, []level{l})
		}
	}
}

func (w *world) sublevel(dir string) (level, bool) {
	root := filepath.Join(w.above[0], dir)
	if info, err := os.Stat(root); err != nil || !info.IsDir() || w.OnlySources {
		return level{}, false
	}
	return level{name: "workspace-1", root: onDisk(root), workspace: 1, project: w.project.real, below: dir}, true
}

// nest makes a skill that stands in a sub-folder a rule for that folder. One
// with globs of its own needs nothing: they are relative to the folder already.
func (s *scan) nest(e *entry) {
	for _, imported := range e.imports {
		s.nest(imported)
	}
	sk := &e.skill
	if sk.Kind == skill.Path && sk.Format != skill.AgentSkill {
		return
	}
	sk.Base = s.above[0]
	if e.place.Base == AtLevelOrProject {
		sk.Base = s.project.path
	}
	sk.Below = relative(sk.Base, e.level.root.path)
	sk.Kind, sk.Paths = skill.Path, []string{sk.Below + "/**"}
	if _, named := e.place.Find.(InstructionFiles); named {
		sk.Name += ":" + sk.Below
		sk.DisableModelInvocation = true
	}
}

// subfolders returns the folders below the working folder that hold one of a
// pass's places, sorted by segment. listed is what git lists, or nil without git.
func (w *world) subfolders(ctx context.Context, pass Pass) (dirs []string, listed map[string]bool) {
	if w.OnlySources {
		return nil, nil
	}
	isMarker := func(name string) bool {
		return slices.ContainsFunc(pass.Places, func(p Place) bool {
			if first, _, _ := strings.Cut(p.Path, "/"); first != "" {
				return first == name
			}
			_, ok := legacy.InstructionName(name)
			return ok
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

func (w *world) gitFiles(ctx context.Context) (string, bool) {
	if w.gitEntry < 0 {
		return "", false
	}
	out, err := git.Run(ctx, w.above[0], "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return string(out), err == nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

func (s *scan) isIgnored(e *entry) bool {
	switch e.place.Ignore {
	case IgnoreGitFolder:
		ignored, _ := s.askGit(e.level.below + "/")
		return ignored
	case IgnoreGitFile:
		for dir := e.level.root.real; within(s.project.real, filepath.Dir(dir)) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if s.set.loaded[identity{real: filepath.Join(dir, "SKILL.md")}] != nil {
				return true // it is bundled with that skill
			}
		}
		file := relative(s.above[0], e.file.path)
		if s.listed != nil {
			return !s.listed[file]
		}
		if ignored, answered := s.askGit(file); answered {
			return ignored
		}
		return slices.ContainsFunc(strings.Split(e.level.below, "/"), isHidden)
	}
	return false
}

// askGit reports whether git ignores a path. Its answer holds until the next load.
func (s *scan) askGit(rel string) (ignored, answered bool) {
	if s.gitEntry < 0 {
		return false, false
	}
	if known, ok := s.set.ignored.Load(rel); ok {
		return known.(bool), true
	}
	// The leading "./" keeps a folder named ":x" from being read as pathspec magic.
	_, err := git.Run(s.ctx, s.above[0], "check-ignore", "-q", "--no-index", "--", "./"+rel)
	if err == nil {
		// A tracked file is never ignored. Asking costs a read of the whole index, so it comes second.
		_, err = git.Run(s.ctx, s.above[0], "check-ignore", "-q", "--", "./"+rel)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return false, false
	}
	s.set.ignored.Store(rel, err == nil)
	return err == nil, true
}
