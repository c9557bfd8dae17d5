package claudecode

import (
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
)

func applyWorktrees(setup *profiles.Setup) {
	if setup.Files != nil {
		return
	}
	project := setup.Project.Path()
	main := git.MainCheckout(project)
	if main == "" {
		return
	}
	eachPlace(setup, func(pass loader.Pass, place *loader.Place) {
		isBorrowed := place.Path == ".claude/skills" || place.Path == ".claude/commands"
		isAtWorkdir := slices.Contains(pass.Levels, loader.Workdir)
		if isBorrowed && isAtWorkdir && !reading.Exists(setup.Project.Join(place.Path)) {
			place.Find = redirect{*place, project, filepath.Join(main, place.Path)}
		}
	})
	setAsideInstructions(setup, func(f *parse.File) string {
		folder := f.Origin.Root.Real()
		isInMainOnly := fspath.Within(fspath.Real(main), folder) && !fspath.Within(setup.Project.Real(), folder)
		if isInMainOnly && filepath.Base(f.Skill.Source) != "CLAUDE.local.md" {
			return "started in a worktree, Claude Code skips the main checkout's instructions and rules"
		}
		return ""
	})
}
