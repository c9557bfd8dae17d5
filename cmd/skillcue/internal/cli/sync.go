package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/syncer"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/phrase"
)

type syncFlags struct {
	*loadFlags
	opts         syncer.Options
	write, check bool
}

func newSync() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Give every agent each skill and rule once, with the same scope",
		Long: `Plan the fewest links, imports and generated files by which each agent gets each skill and
rule exactly once, with the same scope. The plan is proved on each agent's profile first.
Only --write changes anything.

Your files stay the source. Sync overwrites and removes only what it wrote itself and
nobody has edited, which it lists in ` + syncfile.Name + `. See docs/sync.md.`,
		Example: `  skillcue sync --agents claude-code,codex,cursor
  skillcue sync --write
  skillcue sync --check`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := &syncFlags{}
	cmd.Flags().BoolVar(&f.write, "write", false, "carry out the plan")
	cmd.Flags().BoolVar(&f.check, "check", false, "exit 1 if there is anything to do")
	cmd.Flags().BoolVar(&f.opts.Copy, "copy", false, "make no links")
	cmd.Flags().BoolVar(&f.opts.Move, "move", false,
		"move a text to the shared place, where an addition would deliver it twice")
	cmd.Flags().BoolVar(&f.opts.AllowIgnored, "allow-ignored", false,
		"write also where git ignores it, for this machine alone")
	cmd.Flags().BoolVar(&f.opts.Undo, "undo", false, "remove all that sync wrote")
	cmd.MarkFlagsMutuallyExclusive("write", "check")
	cmd.MarkFlagsMutuallyExclusive("undo", "move")
	f.loadFlags = addSomeLoadFlags(cmd, "profile", "workdir", "limit")
	f.addFormat(cmd)
	f.addAgents(cmd)
	cmd.RunE = f.run
	return cmd
}

func (f *syncFlags) run(cmd *cobra.Command, _ []string) (err error) {
	f.opts.CopyAsBefore = !cmd.Flags().Changed("copy")
	f.opts.Load, err = f.options(cmd)
	if err != nil {
		return err
	}
	f.opts.Agents, err = f.namedAgents()
	if err != nil {
		return err
	}
	newPlan := func() (*syncer.Plan, error) { return syncer.New(cmd.Context(), f.opts) }
	project := git.Project(f.opts.Load.Workdir)
	plan, err := planAndApply(cmd.Context(), project, f.write, newPlan, (*syncer.Plan).Apply)
	if err != nil {
		return err
	}
	// A move may free a name that an output needs. One plan must not take it: if the run were
	// killed before the move, the record would claim a person's file.
	if f.write && plan.IsMoving {
		rest, err := planAndApply(cmd.Context(), project, true, newPlan, (*syncer.Plan).Apply)
		if err != nil {
			return fmt.Errorf("the moves are made, and then: %w", err)
		}
		plan.Steps = append(slices.DeleteFunc(plan.Steps, syncer.Step.IsStuck), rest.Steps...)
		plan.Moves, plan.After = append(plan.Moves, rest.Moves...), rest.After
	}
	p := printer(cmd)
	if f.format == "json" {
		err = writeJSON(p.out.Out, struct {
			Written bool `json:"written"`
			*syncer.Plan
		}{f.write, plan})
	} else {
		f.printPlan(p, plan)
	}
	isStuck := slices.ContainsFunc(plan.Steps, syncer.Step.IsStuck)
	if err == nil && (f.check && plan.HasDrift() || f.write && isStuck) {
		return errCheckFailed
	}
	return err
}

func (f *syncFlags) printPlan(p *project, plan *syncer.Plan) {
	var rows [][]ui.Cell
	for i, after := range plan.After {
		rows = append(rows, []ui.Cell{ui.Strong.Cell(after.Agent), totals(plan.Before[i]), totals(after)})
	}
	p.out.Table([]string{"AGENT", "BEFORE", "AFTER"}, rows)
	if len(plan.Steps)+len(plan.Moves) > 0 {
		p.out.Printf("\n")
	}
	if len(plan.Dropped) > 0 {
		p.out.Linef(ui.Warn, "The last sync also served %s. To keep what it wrote for that, use --agents %s",
			phrase.List(plan.Dropped, len(plan.Dropped)),
			strings.Join(slices.Concat(profileNames(f.opts.Agents), plan.Dropped), ","))
	}
	for _, m := range plan.Moves {
		if plan.IsMoving {
			p.out.Linef(ui.Good, "move    %s to %s", m.From, m.To)
		} else {
			p.out.Linef(ui.Warn, "--move would move %s to %s", m.From, m.To)
		}
	}
	for _, step := range plan.Steps {
		printStep(p.out, step)
	}
	for _, why := range plan.Omitted {
		p.out.Line(ui.Warn, "not copied: "+why)
	}
	if !f.opts.Undo {
		p.printLosses(p.out, plan.After)
	}
	p.out.Printf("\n")
	switch {
	case !plan.HasDrift():
		p.out.Line(ui.Good, "Nothing to write.")
	case !plan.IsMoving && !slices.ContainsFunc(plan.Steps, func(s syncer.Step) bool { return !s.IsStuck() }):
		p.out.Line(ui.Warn, "Nothing more can be written until you decide about the files above.")
	case f.write && f.opts.Undo:
		p.out.Line(ui.Good, "Removed.")
	case f.write:
		p.out.Line(ui.Good, "Written. Commit "+syncfile.Name+" with the rest.")
	default:
		p.out.Line(ui.Plain, "Nothing was changed. Run it with --write to do so.")
	}
}

func printStep(out *ui.Printer, step syncer.Step) {
	line := fmt.Sprintf("%-7s %s", step.Action, step.Path)
	switch {
	case step.Action == syncer.Edited:
		out.Line(ui.Bad, line+": someone changed it after sync wrote it, so it stays. "+
			"Move the edit to its source and delete it, or take it out of "+syncfile.Name)
	case step.Action == syncer.Kept:
		out.Linef(ui.Bad, "%-7s %s", step.Action, step.Reason)
	case step.Action == syncer.Remove:
		out.Line(ui.Plain, line+", which is no longer called for")
	case step.Link != "":
		out.Line(ui.Plain, line+" -> "+step.Link)
	default:
		out.Line(ui.Plain, line+", from "+phrase.List(step.From, 3))
	}
}

// totals says how many texts an agent loads, and how many fall short.
func totals(a audit.Audit) ui.Cell {
	parts := []string{loads(a)}
	for _, verdict := range []audit.Verdict{audit.Lost, audit.Twice, audit.Rescoped, audit.Cut} {
		if n := a.Count(verdict); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", lossWords[verdict]))
		}
	}
	return ui.Plain.Cell(strings.Join(parts, ", "))
}
