package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/compare"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
)

// A cause is one footnote of the table.
type cause struct{ profile, reason string }

// printComparison writes the table, and returns its footnotes in order.
func (p *project) printComparison(table compare.Table) []cause {
	styles := map[audit.Status]ui.Style{
		audit.NotRead: ui.Faint, audit.NameOnly: ui.Warn, audit.Rejected: ui.Bad, audit.TakesFolderDown: ui.Bad,
		audit.ReadsOutside: ui.Bad,
	}
	header := []string{"FILE"}
	loaded, tokens := []ui.Cell{ui.Strong.Cell("files loaded")}, []ui.Cell{ui.Strong.Cell("standing tokens")}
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
			if outcome.Fault || outcome.Status == audit.NameOnly || !outcome.Status.Loads() && !outcome.Elsewhere {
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
	for _, file := range table.Files {
		outcomes := slices.Collect(maps.Values(file.Profiles))
		if at := slices.IndexFunc(outcomes, func(o compare.Outcome) bool { return o.Elsewhere }); at >= 0 {
			lines = append(lines, `"not read" with no number: `+outcomes[at].Reason)
			break
		}
	}
	if len(lines) > 0 {
		p.out.Printf("\n")
	}
	for _, line := range lines {
		p.out.Line(ui.Plain, p.short(line))
	}
}
