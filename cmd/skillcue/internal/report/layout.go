package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/replay"
)

// A terminal lays text out within a width.
type terminal struct {
	*ui.Printer
	Options
	width int
	// sharedNames holds the base names that are not enough to tell a sample's file.
	sharedNames map[string]bool
}

func sharedNames(r *replay.Report) map[string]bool {
	first, shared := map[string]string{}, map[string]bool{}
	see := func(samples ...replay.Sample) {
		for _, s := range samples {
			base := filepath.Base(s.File)
			first[base] = cmp.Or(first[base], s.File)
			shared[base] = shared[base] || first[base] != s.File
		}
	}
	for _, s := range r.Skills {
		for _, t := range s.Triggers {
			see(t.Samples...)
		}
	}
	if r.Labels != nil {
		for _, m := range r.Labels.Mistakes {
			see(m.Sample)
		}
	}
	return shared
}

const nameWidth = 32

func name(s string) ui.Cell   { return ui.Cell{Text: ui.Clip(s, nameWidth)} }
func number(s string) ui.Cell { return ui.Plain.Number(s) }
func count(n int) ui.Cell     { return number(blank(n)) }

func (t *terminal) heading(title, note string) {
	if note != "" {
		note = " (" + note + ")"
	}
	t.Printf("\n%s%s\n", t.Paint(ui.Strong, title), t.Paint(ui.Faint, note))
}

// wrap writes s after lead, and indents its further lines as far. It breaks only at
// spaces, so that flags and names stay whole.
func (t *terminal) wrap(lead string, style ui.Style, s string) {
	indent, line := ui.Width(lead), ""
	for word := range strings.SplitSeq(text.Printable(s), " ") {
		if line != "" && indent+ui.Width(line+word) > t.width {
			t.Printf("%s%s\n", lead, t.Paint(style, strings.TrimRight(line, " ")))
			lead, line = strings.Repeat(" ", indent), ""
		}
		line += word + " "
	}
	t.Printf("%s%s\n", lead, t.Paint(style, strings.TrimRight(line, " ")))
}

// table indents the rows, drops the columns that are empty, and fits a last column
// of text to the width.
func (t *terminal) table(header []string, rows [][]ui.Cell) {
	if len(rows) == 0 {
		return
	}
	rows = ui.WithHeader(header, rows)
	out, used := make([][]ui.Cell, len(rows)), 0
	for i, first := range rows[0] {
		if !slices.ContainsFunc(rows[min(len(header), 1):], func(row []ui.Cell) bool { return row[i].Text != "" }) {
			continue
		}
		widest := 0
		for r, row := range rows {
			cell := row[i]
			if used == 0 {
				cell.Text = "  " + cell.Text
			} else if i == len(row)-1 && !first.Right {
				cell.Text = ui.Clip(cell.Text, max(t.width-used, 12))
			}
			out[r], widest = append(out[r], cell), max(widest, ui.Width(cell.Text))
		}
		used += widest + 2
	}
	t.Table(nil, out)
}

// namedSamples writes each sample after its skill's name, in two columns.
func (t *terminal) namedSamples(leads []replay.Lead) {
	widest := 0
	for _, lead := range leads {
		widest = max(widest, ui.Width(name(lead.Skill).Text))
	}
	for _, lead := range leads {
		skill := name(lead.Skill).Text
		t.sample("  "+skill+strings.Repeat(" ", widest-ui.Width(skill)+2), lead.Sample)
	}
}

func bar(value, most int) string {
	const cells = 10
	eighths := max(8*cells*value/max(most, 1), min(value, 1))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// oneLine makes a piece of a message safe, and shrinks each run of white space.
func oneLine(s string) string {
	padded := strings.Join(strings.Fields("."+text.Printable(s)+"."), " ")
	return padded[1 : len(padded)-1]
}

func (t *terminal) samples(lead string, samples []replay.Sample) {
	for _, s := range samples {
		t.sample(lead, s)
	}
}

// sample writes an excerpt on one line with its match in view, and then its place.
// Without colour, «» mark the match.
func (t *terminal) sample(lead string, s replay.Sample) {
	if s.Match+s.After == "" {
		t.Printf("%s%s\n", lead, t.Paint(ui.Faint, t.where(s)))
		return
	}
	where := t.where(s)
	if base := filepath.Base(s.File); !t.Verbose && !t.sharedNames[base] {
		where = atLine(ui.Clip(base, t.width/4), s.Line)
	} else if !t.Verbose {
		where = ui.ClipStart(where, 2*t.width/5)
	}
	room := max(t.width-ui.Width(lead+where)-4, 40)
	before, match, after := oneLine(s.Before), ui.Clip(oneLine(s.Match), room-4), oneLine(s.After)
	if !t.Colour && match != "" {
		match = "«" + match + "»"
	}
	room -= ui.Width(match)
	before = ui.ClipStart(before, max(room/2, room-ui.Width(after)))
	after = ui.Clip(after, room-ui.Width(before))
	pad := strings.Repeat(" ", max(room-ui.Width(before+after), 0))
	excerpt := before + t.Paint(ui.Mark, match) + after + pad
	t.Printf("%s%s %s  %s\n", lead, t.Paint(ui.Faint, "│"), excerpt, t.Paint(ui.Faint, where))
}
