package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/suggest"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/phrase"
)

type suggestFlags struct {
	*loadFlags
	opts  suggest.Options
	write bool
}

func newSuggest() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suggest INPUT...",
		Short: "Find triggers for skills from labels or recorded invocations, and measure them",
		Long: `Find keywords and exceptions for each skill, from labelled messages and from the invocations
that transcripts record. All other messages are what a trigger should not fire on.

The scores come from messages that were held out. It prints a diff; only --write changes
anything, and only where the result beats today's triggers. See docs/suggest.md.`,
		Example: `  skillcue suggest ~/.claude/projects
  skillcue suggest labels.jsonl --background ~/.codex --skill deploy --patterns --write`,
	}
	f, flags := &suggestFlags{}, cmd.Flags()
	flags.StringVar(&f.opts.Read.Skill, "skill", "",
		"only for the skill with this `NAME`, which should_trigger labels then judge")
	flags.StringArrayVar(&f.opts.Background, "background", nil,
		"an `INPUT` of further messages that should fire nothing (repeatable)")
	flags.IntVar(&f.opts.MaxTriggers, "max-triggers", 5, "suggest at most `N` keywords for a skill")
	flags.BoolVar(&f.opts.Patterns, "patterns", false, "suggest as many patterns too")
	flags.BoolVar(&f.write, "write", false, "apply the diff")
	addInputFlags(cmd, &f.opts.Read.Format, &f.opts.Read.TextField, &f.opts.Read.Strict)
	f.loadFlags = addLoadFlags(cmd)
	complete(cmd, "skill", f.completeSkills)
	cmd.RunE = f.run
	return cmd
}

func (f *suggestFlags) run(cmd *cobra.Command, inputs []string) error {
	if f.opts.MaxTriggers < 1 {
		return errors.New("--max-triggers must be at least 1")
	}
	load, err := f.options(cmd)
	if err != nil {
		return err
	}
	f.opts.Inputs, err = f.inputs(inputs)
	if err != nil {
		return err
	}
	agents, err := f.lookAsAgents(cmd.Context(), load)
	if err != nil {
		return err
	}
	// Triggers are read as their authors meant them, whatever the agent.
	load.Profile = skillcue.Universal()
	p, err := f.openWith(cmd, load)
	if err != nil {
		return err
	}
	p.warn(false, nil)
	f.opts.Scope, f.opts.Read.Stdin, f.opts.Read.LineBytes = load.TriggerScope, cmd.InOrStdin(), f.limits.MessageBytes
	r, err := suggest.Run(cmd.Context(), p.Skills, f.opts)
	if err != nil {
		return p.fail(err)
	}
	newPlan := func() (edit.Plan, error) { return r.Plan(cmd.Context(), p.Skills) }
	apply := func(plan edit.Plan, ctx context.Context, e *edit.Editor) error { return e.Apply(ctx, plan, nil) }
	plan, err := planAndApply(cmd.Context(), p.Project(), f.write, newPlan, apply)
	if err != nil {
		return p.fail(err)
	}
	for _, agent := range agents {
		r.WarnOfIgnored(agent)
	}
	if p.json {
		return writeJSON(p.out.Out, struct {
			*suggest.Report
			Diff    string `json:"diff"`
			Written bool   `json:"written"`
		}{r, plan.Diff(), f.write})
	}
	p.printSuggestions(r)
	f.printOutcome(p, r, plan)
	return nil
}

// lookAsAgents loads the project as each agent that lint would hold it to, and that has keywords.
func (f *suggestFlags) lookAsAgents(ctx context.Context, load skillcue.Options) ([]*audit.View, error) {
	project := git.Project(load.Workdir)
	named, err := f.agentsInUse(project)
	if err != nil {
		return nil, err
	}
	if named == nil {
		base, err := audit.Look(ctx, load, skillcue.Universal())
		if err != nil {
			return nil, err
		}
		named = slices.Concat(audit.Marked(project), audit.Readers(base.Folders()...))
	}
	held := append(profileNames(named), load.Profile.Name)
	return audit.LookAll(ctx, load, slices.DeleteFunc(skillcue.Profiles(), func(p skillcue.Profile) bool {
		return !p.Keywords || !slices.Contains(held, p.Name)
	}))
}

func (p *project) printSuggestions(r *suggest.Report) {
	from := phrase.Count(r.Messages, "message")
	if r.Background > 0 {
		from += " and " + phrase.Number(r.Background) + " of background"
	}
	p.out.Line(ui.Strong, "Learnt from "+from+". Each score is from messages that were held out.")
	styles := map[suggest.Verdict]ui.Style{suggest.Triggers: ui.Good, suggest.Model: ui.Warn, suggest.TooFew: ui.Faint}
	for _, s := range r.Skills {
		name, verdict := p.out.Paint(ui.Strong, s.Name+":"), p.out.Paint(styles[s.Verdict], string(s.Verdict))
		p.out.Printf("\n%s %s %s\n", name, verdict, p.out.Paint(ui.Faint, "("+phrase.Count(s.Examples, "example")+")"))
		var rows [][]ui.Cell
		add := func(title, text string) {
			if text != "" {
				rows = append(rows, []ui.Cell{{Text: "  " + title, Style: ui.Faint}, {Text: text}})
			}
		}
		add("triggers", strings.Join(s.Triggers, ", "))
		add("drop", strings.Join(s.Drop, ", "))
		add("patterns", strings.Join(s.Patterns, "  "))
		add("except", strings.Join(s.Exceptions, ", "))
		add("scope", string(s.Scope))
		if s.Verdict != suggest.TooFew || s.Today.FalseFires+s.Today.BackgroundFires > 0 {
			add("today", describeScore(s.Today, r.Background))
		}
		if s.Verdict != suggest.TooFew {
			add("suggested", describeScore(s.Refined, r.Background))
		}
		add("not written", s.Left)
		p.out.Table(nil, rows)
	}
	if len(r.Skills) > 1 {
		p.out.Printf("\n%s\n", p.out.Paint(ui.Strong, "In all"))
		p.out.Table(nil, [][]ui.Cell{
			{{Text: "  today", Style: ui.Faint}, {Text: describeScore(r.Today, r.Background)}},
			{{Text: "  keywords alone", Style: ui.Faint}, {Text: describeScore(r.Total, r.Background)}},
			{{Text: "  suggested", Style: ui.Faint}, {Text: describeScore(r.Refined, r.Background)}},
		})
	}
}

func describeScore(s suggest.Score, background int) string {
	if s.Hits+s.FalseFires+s.BackgroundFires == 0 {
		return "nothing fires"
	}
	line := phrase.Count(s.FalseFires, "false fire")
	if s.Hits+s.Misses > 0 {
		line = fmt.Sprintf("precision %.2f, recall %.2f, %s", s.Precision, s.Recall, line)
	}
	if background > 0 {
		line += ", " + phrase.Number(s.BackgroundFires) + " on the background"
	}
	return line
}

func (f *suggestFlags) printOutcome(p *project, r *suggest.Report, plan edit.Plan) {
	p.out.Printf("\n")
	switch {
	case len(plan) == 0:
		p.out.Line(ui.Plain, "There is nothing to write.")
	case f.write:
		p.out.Diff(plan.Diff())
		p.out.Line(ui.Good, "Wrote "+phrase.Count(len(plan), "file")+".")
	default:
		p.out.Diff(plan.Diff())
		p.out.Line(ui.Plain, "Nothing was changed. Run it with --write to do so.")
	}
	for _, warning := range r.Warnings {
		p.err.Line(ui.Warn, warning)
	}
	if r.Skipped > 0 {
		p.err.Line(ui.Warn, "Skipped "+phrase.Count(r.Skipped, "bad line")+"; --strict names the first.")
	}
	if r.Unknown != nil {
		p.err.Line(ui.Warn, "The inputs name skills that are not loaded here: "+phrase.List(r.Unknown, 5)+".")
	}
}
