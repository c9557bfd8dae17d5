package universal

import (
	"context"
	"path/filepath"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/profiles"
)

// routeWorktrees leaves a router of the host's own in place.
func routeWorktrees(setup *profiles.Setup) {
	if rules := &setup.Rules.Touch; rules.Router == nil && rules.Clean && setup.Files == nil {
		rules.Router = worktrees{project: setup.Project.Path()}
	}
}

// worktrees makes a path in a worktree below the project count as the same path of the project.
type worktrees struct{ project string }

func (w worktrees) Route(_ context.Context, touch *inject.Touch) {
	if worktree := git.WorktreeOf(w.project, touch.Path); worktree != "" {
		touch.Path = filepath.Join(w.project, fspath.From(worktree, touch.Path))
	}
}
