package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/migrate"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/git"
)

func newMigrate() *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Move microagents to .agents/skills, in a form that OpenHands loads",
		Long: `Move the skills in .openhands/microagents and .openhands/skills to .agents/skills,
in a form that OpenHands loads. It prints a diff; only --write changes anything.

It never overwrites, and removes an original only once OpenHands loads the copy.
What it cannot carry over exactly, it leaves and names. If it is interrupted, run it again.`,
		Example: `  skillcue migrate
  skillcue migrate --write
  skillcue migrate --workdir ~ --write`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().BoolVar(&write, "write", false, "move the files")
	flags := addSomeLoadFlags(cmd, "workdir", "home", "managed", "allow-outside-links", "limit")
	flags.addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		agents, err := flags.agentsInUse(git.Project(opts.Workdir))
		if err != nil {
			return err
		}
		run := migrate.New
		if write {
			run = migrate.Write
		}
		plan, err := run(cmd.Context(), opts, agents...)
		if plan == nil {
			return err
		}
		switch {
		case cmd.Context().Err() != nil:
			ui.New(cmd.ErrOrStderr()).Line(ui.Warn, "Interrupted. Nothing is lost; run it again to finish.")
		case flags.format == "json":
			err = errors.Join(err, writeJSON(cmd.OutOrStdout(), struct {
				Written bool `json:"written"`
				*migrate.Plan
			}{write, plan}))
		default:
			printMigration(ui.New(cmd.OutOrStdout()), plan, write)
		}
		return err
	}
	return cmd
}

func printMigration(out *ui.Printer, plan *migrate.Plan, written bool) {
	for _, m := range plan.Moves {
		notes := m.Changes
		if m.Copied {
			notes = []string{"the copy is there already"}
		}
		line := fmt.Sprintf("move %s -> %s", m.From, m.To)
		if len(notes) > 0 {
			line += " (" + strings.Join(notes, "; ") + ")"
		}
		out.Line(ui.Strong, line)
		if m.Diff != "" && !m.Copied {
			out.Diff(m.Diff)
		}
	}
	for _, left := range plan.Left {
		out.Linef(ui.Warn, "left %s: %s", left.Path, left.Reason)
	}
	moves := ui.Count(len(plan.Moves), "skill")
	switch {
	case len(plan.Moves)+len(plan.Left) == 0:
		out.Line(ui.Plain, "Nothing to migrate: there are no files in .openhands/microagents or .openhands/skills.")
	case len(plan.Moves) == 0:
		out.Linef(ui.Plain, "Nothing to move; %d left.", len(plan.Left))
	case written:
		out.Linef(ui.Good, "Moved %s to %s; %d left.", moves, migrate.Folder, len(plan.Left))
	default:
		out.Linef(ui.Plain, "Would move %s to %s; %d left. Run it with --write to do so.",
			moves, migrate.Folder, len(plan.Left))
	}
	for _, folder := range plan.Elsewhere {
		workdir := filepath.Dir(filepath.Dir(folder))
		out.Linef(ui.Faint, "%s is outside the working folder; migrate it with --workdir %s", folder, workdir)
	}
}
