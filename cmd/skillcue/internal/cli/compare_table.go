package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/compare"
)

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
