package claudecode

import (
	"context"
	"path/filepath"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// globs reads Claude Code's globs, whose character classes cannot be negated.
type globs struct{}

var negatedClass = lazy.Regexp(`((?:^|[^\\])\[)([!^])`)

func (globs) ReadGlob(written string) (glob string, inverted bool) {
	return negatedClass().ReplaceAllString(written, `$1\$2`), false
}

// applyRouter leaves a router of the host's own in place.
func applyRouter(setup *profiles.Setup) {
	if rules := &setup.Rules.Touch; rules.Router == nil && rules.Clean {
		rules.Router = router{project: setup.Project.Path(), workdir: setup.Workdir.Path(), onDisk: setup.Files == nil}
	}
}

type router struct {
	project, workdir string
	onDisk           bool
}

func (r router) Route(_ context.Context, touch *inject.Touch) {
	if touch.Write || touch.Shell {
		touch.Except = func(s *skill.Skill) bool { return s.Below != "" && filepath.Base(s.Source) == "AGENTS.md" }
	}
	if !r.onDisk {
		return
	}
	if worktree := git.WorktreeOf(r.project, touch.Path); worktree != "" {
		r.routeInWorktree(touch, worktree)
	}
}

// routeInWorktree lets the project's rules see the path within the worktree, and searches
// only the folders below the worktree's top.
func (r router) routeInWorktree(touch *inject.Touch, worktree string) {
	touch.RulePath = filepath.Join(r.project, fspath.From(worktree, touch.Path))
	touch.Folders = []string{}
	for _, dir := range touch.FoldersAbove() {
		if !fspath.Within(filepath.Join(r.workdir, dir), worktree) {
			touch.Folders = append(touch.Folders, dir)
		}
	}
}
