package ui

import (
	"strings"

	"github.com/skillcue/skillcue/internal/text"
)

// markdownText takes the meaning from Markdown's marks. A word joiner keeps GitHub from
// making a mention, a reference or a link.
var markdownText = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
	"@", "@&#8288;", "#", "#&#8288;", "://", ":&#8288;//", "www.", "www&#8288;.",
)

// Markdown returns s as one line that stays text within a line of Markdown.
func Markdown(s string) string { return markdownText.Replace(text.Printable(s)) }

// MarkdownTable writes a blank line and a table of anyone's text, or nothing if there are no rows.
func (p *Printer) MarkdownTable(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.Printf("\n| %s |\n%s|\n", strings.Join(header, " | "), strings.Repeat("|---", len(header)))
	for _, row := range rows {
		for _, cell := range row {
			p.Printf("| %s ", Markdown(cell))
		}
		p.Printf("|\n")
	}
}
