package lint

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/skill"
)

// readLost adds to view what its agent would make of the files that another file's
// fault took down, so that one run names the faults that a repair would uncover.
func readLost(ctx context.Context, view *audit.View, opts skillcue.Options) error {
	byFolder := map[string][]string{}
	for _, s := range view.Inventory.Skipped {
		if s.Reason != skill.Lost {
			continue
		}
		child := s.Source
		if isSkillFile(child) {
			child = filepath.Dir(child)
		}
		if _, err := os.Stat(child); err == nil && !isInstructions(child) {
			dir := filepath.Dir(child)
			byFolder[dir] = append(byFolder[dir], filepath.Base(child))
		}
	}
	for dir, only := range byFolder {
		alone, err := skillcue.Open(ctx, skillcue.Options{
			Profile: view.Profile(), Workdir: opts.Workdir, Limits: opts.Limits, OnlySources: true,
			Sources:           []skillcue.Source{{Path: dir, Only: only, InProject: fspath.Within(view.Project(), dir)}},
			AllowOutsideLinks: opts.AllowOutsideLinks,
		})
		if err != nil {
			return err
		}
		inv := alone.Loaded()
		view.Inventory.Skills = slices.Concat(view.Inventory.Skills, inv.Skills)
		view.Inventory.Diagnostics = slices.Concat(view.Inventory.Diagnostics, inv.Diagnostics)
	}
	return nil
}
