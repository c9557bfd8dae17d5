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
	"sync/atomic"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// errNoRepository says that git works, and that the path is in no repository that it knows.
var errNoRepository = errors.New("not in a repository")

// gitAnswers remembers, until the next load, which paths git ignores.
type gitAnswers struct {
	files     *Cache
	known     sync.Map    // [2]string{folder, path in it} to bool
	matched   sync.Map    // the same keys, for the paths that match a pattern, tracked or not
	untracked sync.Map    // a real path to bool
	matters   atomic.Bool // see [Set.DependsOnGit]
}

// run runs git for an answer that decides what a load finds.
func (g *gitAnswers) run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	g.matters.Store(true)
	return git.Ask(ctx, g.files, dir, args...)
}

// ignores asks git, started in dir, about a slash-separated path below it. The
// error is errNoRepository, or else why git will not answer.
func (g *gitAnswers) ignores(ctx context.Context, dir, rel string) (bool, error) {
	key := [2]string{dir, rel}
	if ignored, ok := g.known.Load(key); ok {
		return ignored.(bool), nil
	}
	// The leading "./" keeps a folder named ":x" from being read as pathspec magic.
	_, err := git.Ask(ctx, g.files, dir, "check-ignore", "-q", "--no-index", "--", "./"+rel)
	if err == nil {
		g.matched.Store(key, true)
		// A tracked file is never ignored. Asking costs a read of the whole index, so it comes second.
		_, err = git.Ask(ctx, g.files, dir, "check-ignore", "-q", "--", "./"+rel)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		if _, closed := git.Ask(ctx, g.files, dir, "rev-parse", "--git-dir"); closed == nil {
			return false, err // the repository is damaged
		}
		return false, cmp.Or(git.Refusal(ctx, dir), errNoRepository)
	}
	g.known.Store(key, err == nil)
	return err == nil, nil
}

// ruleFiles returns the repository's files, present or not, on which the answers so far depend.
func (g *gitAnswers) ruleFiles() (files []string) {
	for key := range g.known.Range {
		root, rel := key.([2]string)[0], key.([2]string)[1]
		files = append(files, filepath.Join(root, ".git", "info", "exclude"))
		for dir := filepath.FromSlash(rel); dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
			files = append(files, filepath.Join(root, dir, ".gitignore"))
		}
	}
	return files
}

// matches reports whether a pattern matches a path that ignores has been asked about.
func (g *gitAnswers) matches(dir, rel string) bool {
	_, ok := g.matched.Load([2]string{dir, rel})
	return ok
}

// learn asks git afresh, in one call, about real paths in the folder dir.
func (g *gitAnswers) learn(ctx context.Context, dir string, paths []string) {
	if g.files.Mounted() != nil {
		return
	}
	ignored, err := git.Ignored(ctx, paths)
	if err != nil {
		return // ignores then asks about each, and says why git fails
	}
	root := git.Project(dir)
	for _, path := range paths {
		g.known.Store([2]string{root, fspath.From(root, path)}, ignored[path].File != "")
	}
}

// isUntracked reports whether the repository of a real path has commits, and does not track
// the path. One with no commits came from no clone, so its .gitignore is the user's own.
func (g *gitAnswers) isUntracked(ctx context.Context, path string) bool {
	if untracked, ok := g.untracked.Load(path); ok {
		return untracked.(bool)
	}
	dir := filepath.Dir(path)
	// A failure lists nothing.
	listed, _ := git.Ask(ctx, g.files, dir, "ls-files", "--", ":(literal)"+filepath.Base(path))
	untracked := len(listed) == 0
	if untracked {
		commit, err := git.Ask(ctx, g.files, dir, "rev-list", "--all", "--max-count=1")
		untracked = len(commit) > 0 || err != nil
	}
	g.untracked.Store(path, untracked)
	return untracked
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
// refuses the repository or cannot run, e fails, or in an unconfined load gets a warning.
func (s *scan) askGit(e *entry, rel string) (ignored, answered bool) {
	if s.gitEntry < 0 {
		return false, false
	}
	s.git.matters.Store(true)
	ignored, err := s.git.ignores(s.ctx, s.above[0], rel)
	if err == nil {
		return ignored, true
	}
	remedy := "make git status work in " + s.project.path
	switch {
	case errors.Is(err, errNoRepository):
	case s.confines():
		e.Fail(parse.ThisFile, skill.CodeGitFailed, 0, remedy,
			"git cannot say if this file is ignored, so it was not read: %v", err)
	default:
		e.Warn(skill.CodeGitFailed, 0, remedy, "git cannot say if this file is ignored, so it was read: %v", err)
	}
	return false, false
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }
