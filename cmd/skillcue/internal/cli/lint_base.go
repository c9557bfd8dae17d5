package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/baseline"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

// applyBase takes the findings that the revision of --base had too out of the result. That revision is
// linted with the same flags, under its own .skillcue.yaml.
func (f *lintFlags) applyBase(cmd *cobra.Command, workdir, commit string, paths []string, r *lintResult) error {
	if commit == "" || len(r.Diagnostics) == 0 {
		return nil
	}
	ctx := cmd.Context()
	m, err := mirror.AtCommit(ctx, r.root, commit, skillcue.Options{Workdir: workdir, Limits: f.limits})
	if err != nil {
		return err
	}
	defer m.Close()
	if err := m.Complete(ctx, commit); err != nil {
		return fmt.Errorf("cannot read the commit %s: %w", commit, err)
	}
	renames, err := m.Renames(ctx)
	if err != nil {
		return err
	}
	load, base := *f.loadFlags, *f
	base.loadFlags, base.fix, base.diff = &load, false, false
	for _, dirs := range []*[]string{&load.skills, &load.plugins, &load.workspaces} {
		*dirs = formerPaths(m, *dirs, nil)
	}
	old, former := newLintResult(m.Root), formerPaths(m, paths, renames)
	if len(former) == 0 && len(paths) > 0 {
		return nil
	}
	// The change may be the one that repairs the settings. With nothing excused, the check is only stricter.
	if err := base.lintAll(cmd, m.In(workdir), former, old); err != nil {
		why := m.OutOf(err.Error())
		printer(cmd).err.Linef(ui.Warn, "Every finding counts, since %s cannot be linted: %s", f.base, why)
		return ctx.Err()
	}
	r.excuse(baseline.Covered(r.asHeld(r.root), old.asHeld(r.root), renames))
	return nil
}

// asHeld returns the findings at the files that git holds, as if the project stood at root.
func (r *lintResult) asHeld(root string) []skill.Diagnostic {
	return lists.Map(r.Diagnostics, func(d skill.Diagnostic) skill.Diagnostic {
		d.Path = strings.Replace(lint.FileOf(d, r.root), r.root, root, 1)
		d.Subject = strings.ReplaceAll(d.Subject, r.root, root)
		return d
	})
}

// formerPaths returns those of paths that the mirror has, and the files there that have since moved into one.
func formerPaths(m *mirror.Mirror, paths []string, renames map[string]string) (former []string) {
	for _, path := range paths {
		path, _ = filepath.Abs(path) // it has been linted
		if _, err := os.Lstat(m.In(path)); err == nil {
			former = append(former, m.In(path))
		}
		for from, to := range renames {
			if fspath.Within(path, to) && !fspath.Within(path, from) {
				former = append(former, m.In(from))
			}
		}
	}
	return slices.Sorted(slices.Values(former))
}
