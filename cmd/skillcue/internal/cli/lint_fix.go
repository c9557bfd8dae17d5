package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mend"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/git"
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
		plan, err := f.mendProject(cmd.Context(), opts)
		if err != nil {
			return nil, err
		}
		f.printMending(printer(cmd), plan)
		result.mended = append(result.mended, plan.Files...)
		for _, file := range plan.Files {
			if at := slices.Index(opts.Paths, filepath.Join(plan.Project, file.Path)); at >= 0 && f.fix && file.Refusal == "" {
				opts.Paths[at] = filepath.Join(plan.Project, file.NewPath)
			}
		}
		paths = append(paths, opts.Paths...)
	}
	return paths, nil
}

func (f *lintFlags) mendProject(ctx context.Context, opts lint.Options) (plan *mend.Plan, err error) {
	if !f.fix {
		return mend.New(ctx, opts, f.unsafe)
	}
	editor, err := edit.Open(ctx, git.Project(opts.Load.Workdir))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, editor.Close()) }()
	plan, err = mend.New(ctx, opts, f.unsafe)
	if err != nil {
		return nil, err
	}
	return plan, plan.Apply(ctx, editor)
}

// printMending writes diffs to standard output, and all else to standard error.
func (f *lintFlags) printMending(p *project, plan *mend.Plan) {
	verb := "would mend"
	if f.fix {
		verb = "mended"
	}
	for _, file := range plan.Files {
		var steps []string
		for _, step := range file.Steps {
			steps = append(steps, step.Message)
		}
		path, what := p.short(filepath.Join(plan.Project, file.Path)), strings.Join(slices.Compact(steps), "; ")
		if file.Refusal != "" {
			p.err.Line(ui.Warn, fmt.Sprintf("left %s: the fix is to %s, but %s", path, what, p.short(file.Refusal)))
			continue
		}
		p.err.Line(ui.Good, fmt.Sprintf("%s %s: %s", verb, path, what))
		if f.diff {
			printDiff(p.out, file.Diff())
		}
	}
	if plan.Guesses > 0 {
		p.err.Line(ui.Faint, fmt.Sprintf("--unsafe would also take a guess at %s.", phrase.Count(plan.Guesses, "finding")))
	}
}
