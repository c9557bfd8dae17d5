package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/compare"
	"github.com/skillcue/skillcue/internal/git"
)

func newCompare() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare",
		Short: "Show what each agent does with each file, and what that costs",
		Long: `Run every profile over the project, and show in one table what each agent does with
each file: always-on, keyword, path, listed, name only, not read, rejected, or takes
its folder down. Below it stand the tokens that each agent pays with every request,
and the cause of each fault. --profile keeps that agent's column beside universal's.`,
		Example: `  skillcue compare
  skillcue compare --workdir ../shop --profile claude-code
  skillcue compare --format json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := addLoadFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		table, err := compare.Run(cmd.Context(), opts, skillcue.Profiles())
		if err != nil {
			return err
		}
		if flags.profile != "" {
			table.Keep(skillcue.Universal().Name, flags.profile)
		} else if flags.format != "json" {
			var names []string
			for _, profile := range skillcue.Profiles() {
				if compare.Concerns(git.Project(opts.Workdir), profile) {
					names = append(names, profile.Name)
				}
			}
			table.Keep(names...)
		}
		p := &project{out: ui.New(cmd.OutOrStdout()), err: ui.New(cmd.ErrOrStderr()), short: pathShortener()}
		p.printDiagnostics(p.err, flags.fetched)
		if len(table.Files) == 0 {
			p.err.Line(ui.Strong, "No profile finds a skill here. skillcue list shows where each looks.")
		}
		if flags.format == "json" {
			return writeJSON(p.out.Out, table)
		}
		if len(table.Files) > 0 {
			p.printCauses(table, p.printComparison(table))
		}
		return nil
	}
	return cmd
}

// A cause is one footnote of the table.
type cause struct{ profile, reason string }

// printComparison writes the table, and returns its footnotes in order.
func (p *project) printComparison(table compare.Table) []cause {
	styles := map[compare.Status]ui.Style{
		compare.NotRead: ui.Faint, compare.NameOnly: ui.Warn, compare.Rejected: ui.Bad, compare.TakesFolderDown: ui.Bad,
		compare.ReadsOutside: ui.Bad,
	}
	header := []string{"FILE"}
	loaded, tokens := []ui.Cell{{Text: "files loaded", Style: ui.Strong}}, []ui.Cell{{Text: "standing tokens", Style: ui.Strong}}
	for _, total := range table.Profiles {
		header = append(header, strings.ToUpper(total.Name))
		loaded = append(loaded, ui.Cell{Text: fmt.Sprintf("%d of %d", total.Loaded, len(table.Files))})
		tokens = append(tokens, ui.Cell{Text: strconv.Itoa(total.Tokens)})
	}
	var causes []cause
	numbers := map[cause]int{}
	var rows [][]ui.Cell
	for _, file := range table.Files {
		row := []ui.Cell{{Text: p.short(file.Source)}}
		for _, total := range table.Profiles {
			outcome := file.Profiles[total.Name]
			cell := ui.Cell{Text: string(outcome.Status), Style: styles[outcome.Status]}
			if outcome.Fault || outcome.Status == compare.NameOnly || !outcome.Status.Loads() && outcome.Reason != compare.Elsewhere {
				c := cause{total.Name, outcome.Reason}
				if numbers[c] == 0 {
					causes = append(causes, c)
					numbers[c] = len(causes)
				}
				cell.Text += fmt.Sprintf(" [%d]", numbers[c])
			}
			if outcome.Fault && cell.Style != ui.Bad {
				cell.Style = ui.Warn
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	p.out.Table(header, append(rows, nil, loaded, tokens))
	return causes
}

func (p *project) printCauses(table compare.Table, causes []cause) {
	var lines []string
	for i, c := range causes {
		lines = append(lines, fmt.Sprintf("[%d] %s: %s", i+1, c.profile, c.reason))
	}
	for _, total := range table.Profiles {
		if total.Refusal != "" {
			lines = append(lines, fmt.Sprintf("%s does not start with all of these: %s", total.Name, total.Refusal))
		}
	}
	if slices.ContainsFunc(table.Files, compare.File.Overlooked) {
		lines = append(lines, `"not read" with no number: `+compare.Elsewhere)
	}
	if len(lines) > 0 {
		p.out.Printf("\n")
	}
	for _, line := range lines {
		p.out.Line(ui.Plain, p.short(line))
	}
}
