package loader

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/skill"
)

// errNoRepository says that git works, and that the path is in no repository that it knows.
var errNoRepository = errors.New("not in a repository")

// gitAnswers remembers, until the next load, which paths git ignores.
type gitAnswers struct {
	known   sync.Map // [2]string{folder, path in it} to bool
	matched sync.Map // the same keys, for the paths that match a pattern, tracked or not
}

// ignores asks git, started in dir, about a slash-separated path below it. The
// error is errNoRepository, or else why git will not answer.
func (g *gitAnswers) ignores(ctx context.Context, dir, rel string) (bool, error) {
	key := [2]string{dir, rel}
	if ignored, ok := g.known.Load(key); ok {
		return ignored.(bool), nil
	}
	// The leading "./" keeps a folder named ":x" from being read as pathspec magic.
	_, err := git.Run(ctx, dir, "check-ignore", "-q", "--no-index", "--", "./"+rel)
	if err == nil {
		g.matched.Store(key, true)
		// A tracked file is never ignored. Asking costs a read of the whole index, so it comes second.
		_, err = git.Run(ctx, dir, "check-ignore", "-q", "--", "./"+rel)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return false, cmp.Or(git.Refusal(ctx, dir), errNoRepository)
	}
	g.known.Store(key, err == nil)
	return err == nil, nil
}

// matches reports whether a pattern matches a path that ignores has been asked about.
func (g *gitAnswers) matches(dir, rel string) bool {
	_, ok := g.matched.Load([2]string{dir, rel})
	return ok
}

// ignoredInAnyRepository asks the nearest repository about a real path, and the
// one around that about the nearest, and so on.
func (g *gitAnswers) ignoredInAnyRepository(ctx context.Context, path string) (bool, error) {
	for {
		root := git.Project(filepath.Dir(path))
		if root == path || !git.IsRoot(root) {
			return false, nil
		}
		ignored, err := g.ignores(ctx, root, fspath.From(root, path))
		if errors.Is(err, errNoRepository) {
			return false, nil
		}
		if ignored || err != nil {
			return ignored, err
		}
		path = root
		if !git.IsSubmodule(root) {
			return false, nil // a clone's own place may be ignored, as in a home folder under git
		}
	}
}

// isIgnored reports whether a sub-folder's file is passed over.
func (s *scan) isIgnored(e *entry, rule Ignore) bool {
	switch rule {
	case IgnoreGitFolder:
		ignored, answered := s.askGit(e, e.level.below+"/")
		if answered && !ignored && s.git.matches(s.above[0], e.level.below+"/") {
			// The folder counts only for the sake of a tracked file, which may be another.
			ignored, _ = s.askGit(e, fspath.From(s.above[0], e.file.path))
		}
		return ignored
	case IgnoreGitFile:
		if s.isBundled(e.level.root.real) {
			return true
		}
		file := fspath.From(s.above[0], e.file.path)
		if s.listed != nil {
			return !s.listed[file]
		}
		if ignored, answered := s.askGit(e, file); answered {
			return ignored
		}
		return slices.ContainsFunc(strings.Split(e.level.below, "/"), isHidden)
	}
	return false
}

// isBundled reports whether a real folder lies in that of a loaded skill.
func (s *scan) isBundled(dir string) bool {
	for ; dir != filepath.Dir(dir) && fspath.Within(s.project.real, filepath.Dir(dir)); dir = filepath.Dir(dir) {
		if s.set.loaded[identity{real: filepath.Join(dir, "SKILL.md")}] != nil {
			return true
		}
	}
	return false
}

// askGit reports whether git ignores a path below the working folder. If git
// refuses the repository or cannot run, e gets a warning.
func (s *scan) askGit(e *entry, rel string) (ignored, answered bool) {
	if s.gitEntry < 0 {
		return false, false
	}
	ignored, err := s.git.ignores(s.ctx, s.above[0], rel)
	if err == nil {
		return ignored, true
	}
	if !errors.Is(err, errNoRepository) {
		e.Warn(skill.CodeGitFailed, 0, "make git status work in "+s.project.path,
			"git cannot say if this file is ignored, so it was read: %v", err)
	}
	return false, false
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }
