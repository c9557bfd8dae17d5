// Package ui writes for a person at a terminal: colour only where it is wanted,
// columns that line up in any script, and no control sequence from anyone's text.
package ui

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/text"
)

// A Style is a role that text can have.
type Style int

// The styles.
const (
	Plain Style = iota
	Strong
	Faint
	Good
	Warn
	Bad
	Mark // a match inside a message
)

// codes are the parameters of each style's SGR sequence, from ECMA-48.
var codes = [...]string{Strong: "1", Faint: "2", Good: "32", Warn: "33", Bad: "31", Mark: "7"}

// A Printer writes to one stream. It drops write errors, which an [Output] keeps.
type Printer struct {
	Out      io.Writer
	Terminal bool
	Colour   bool
	Width    int // of the terminal; 0 if Out is none
}

// New returns a printer that uses colour if w is a terminal and NO_COLOR is not set.
func New(w io.Writer) *Printer {
	p := &Printer{Out: w}
	if f, ok := fileOf(w); ok && term.IsTerminal(f.Fd()) {
		p.Terminal, p.Colour = true, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(f)
		p.Width, _, _ = term.GetSize(f.Fd())
	}
	return p
}

// Paint returns s as one safe line in a style. All text from files or messages
// must pass through it, [Printer.Table] or [Printer.Block].
func (p *Printer) Paint(style Style, s string) string {
	s = text.Printable(s)
	if !p.Colour || style == Plain || s == "" {
		return s
	}
	return "\x1b[" + codes[style] + "m" + s + "\x1b[m"
}

// Printf writes text that is ours, or that has been painted.
func (p *Printer) Printf(format string, args ...any) { fmt.Fprintf(p.Out, format, args...) }

// Linef is [Printer.Line] with a format.
func (p *Printer) Linef(style Style, format string, args ...any) {
	p.Line(style, fmt.Sprintf(format, args...))
}

// Titled writes a strong title and then s, as one safe line.
func (p *Printer) Titled(title string, style Style, s string) {
	p.Printf("%s %s\n", p.Paint(Strong, title), p.Paint(style, s))
}

// Line writes s as one safe line.
func (p *Printer) Line(style Style, s string) { p.Printf("%s\n", p.Paint(style, s)) }

// Block writes many lines of someone's text. Line breaks and tabs stay.
func (p *Printer) Block(s string) { p.block(s, nil) }

// Diff is [Printer.Block] for a unified diff, in colour and with a blank line after it.
func (p *Printer) Diff(diff string) {
	p.block(diff, map[byte]Style{'+': Good, '-': Bad, '@': Faint})
	p.Printf("\n")
}

// block paints each line in the style of its first byte.
func (p *Printer) block(s string, styles map[byte]Style) {
	var b strings.Builder
	for line := range strings.Lines(s) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, cell := range cells {
			cells[i] = p.Paint(styles[line[0]], cell)
		}
		b.WriteString(strings.Join(cells, "\t") + "\n")
	}
	p.Printf("%s", b.String())
}

// A Cell is one value of a table.
type Cell struct {
	Text  string
	Style Style
	Right bool // aligned to the right, as numbers are
}

// Cell returns text in the style.
func (s Style) Cell(text string) Cell { return Cell{Text: text, Style: s} }

// Number is [Style.Cell] aligned to the right.
func (s Style) Number(text string) Cell { return Cell{Text: text, Style: s, Right: true} }

// WithHeader returns the rows under a row of titles, which are aligned as the first row is.
func WithHeader(titles []string, rows [][]Cell) [][]Cell {
	if len(titles) == 0 {
		return rows
	}
	top := lists.Map(titles, Faint.Cell)
	for i := range top {
		top[i].Right = len(rows) > 0 && i < len(rows[0]) && rows[0][i].Right
	}
	return append([][]Cell{top}, rows...)
}

// Table writes rows in columns, under a header if there is one.
func (p *Printer) Table(header []string, rows [][]Cell) {
	rows = WithHeader(header, rows)
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(cell.Text))
		}
	}
	var b strings.Builder
	for _, row := range rows {
		line := make([]string, len(row))
		for i, cell := range row {
			painted := p.Paint(cell.Style, cell.Text)
			if pad := strings.Repeat(" ", widths[i]-Width(cell.Text)); cell.Right {
				line[i] = pad + painted
			} else {
				line[i] = painted + pad
			}
		}
		b.WriteString(strings.TrimRight(strings.Join(line, "  "), " ") + "\n")
	}
	p.Printf("%s", b.String())
}

// Count returns "1 skill" or "2 skills".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
