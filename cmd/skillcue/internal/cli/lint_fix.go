package cli

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/mend"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/lint"
	"github.com/spf13/cobra"
)

// mend plans the fixes of each project and, with --fix, applies them. It returns the
// paths to lint afterwards, since one may have been renamed.
func (f *lintFlags) mend(cmd *cobra.Command, opts lint.Options, result *lintResult) (paths []string, err error) {
	groups, err := byProject(opts.Load.Workdir, opts.Paths)
	if err != nil {
		return nil, err
	}
	for _, workdir := range slices.Sorted(maps.Keys(groups)) {
		opts.Load.Workdir, opts.Paths = workdir, groups[workdir]
		newPlan := func() (*mend.Plan, error) { return mend.New(cmd.Context(), opts, f.unsafe) }
		plan, err := planAndApply(cmd.Context(), git.Project(workdir), f.fix, newPlan, (*mend.Plan).Apply)
		if err != nil {
			return nil, err
		}
		f.printMending(printer(cmd), plan)
		result.mended = append(result.mended, plan.Files...)
		for _, file := range plan.Files {
			at := slices.Index(opts.Paths, filepath.Join(plan.Project, file.Path))
			if at >= 0 && f.fix && file.Refusal == "" {
				opts.Paths[at] = filepath.Join(plan.Project, file.NewPath)
			}
		}
		paths = append(paths, opts.Paths...)
	}
	return paths, nil
}

// printMending writes diffs to standard output, and all else to standard error.
func (f *lintFlags) printMending(p *project, plan *mend.Plan) {
	verb := "would mend"
	if f.fix {
		verb = "mended"
	}
	for _, file := range plan.Files {
		steps := lists.Map(file.Steps, func(step mend.Step) string { return step.Message })
		path, what := p.short(filepath.Join(plan.Project, file.Path)), strings.Join(slices.Compact(steps), "; ")
		if file.Refusal != "" {
			p.err.Linef(ui.Warn, "left %s: the fix is to %s, but %s", path, what, p.short(file.Refusal))
			continue
		}
		p.err.Linef(ui.Good, "%s %s: %s", verb, path, what)
		if f.diff {
			p.out.Diff(file.Diff())
		}
	}
	if plan.Guesses > 0 {
		p.err.Linef(ui.Faint, "--unsafe would also take a guess at %s.", phrase.Count(plan.Guesses, "finding"))
	}
}
