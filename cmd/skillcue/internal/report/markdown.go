package report

import (
	"cmp"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
)

// Markdown writes a comment for a pull request, with the gates that failed.
func Markdown(p *ui.Printer, r *replay.Report, opts Options, failures []string) {
	r = opts.shown(r)
	m := markdown{p, opts}
	p.Printf("### skillcue replay\n")
	m.list("Failed gates", failures)
	if c := comparisonOf(r, opts); c != nil {
		m.comparison(c)
	} else if r.Labels != nil {
		m.scores(r.Labels)
	}
	if r.Ranking != nil && r.Ranking.Labels > 0 {
		p.Printf("\n%s %s\n", rankLine(r.Ranking), r.Ranking.Note)
	}
	describe := func(f replay.Finding) string {
		return strings.TrimSpace(opts.short(f.Message) + " " + f.Remedy + " " + oneLine(f.Setting))
	}
	m.list("Worth acting on", lists.Map(r.Findings, describe))
	tokens := phrase.Count(roundCost(r.Cost).Total, "token")
	p.Printf("\n%s A conversation costs about %s.\n", ui.Markdown(headline(r)), tokens)
}

type markdown struct {
	*ui.Printer
	Options
}

// list starts each item with a sign, so that no text of a user's starts a line.
func (m markdown) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	m.Printf("\n**%s**\n\n", title)
	for _, item := range lists.Head(items, mostRows) {
		m.Printf("- &#8288;%s\n", ui.Markdown(ui.Clip(item, 500)))
	}
	m.cut(len(items))
}

func (m markdown) table(header []string, rows [][]string) {
	m.MarkdownTable(header, lists.Head(rows, mostRows))
	m.cut(len(rows))
}

func (m markdown) cut(all int) {
	if note := cutNote(mostRows, all); note != "" {
		m.Printf("\n(%s shown)\n", note)
	}
}

func (m markdown) comparison(c *comparison) {
	m.Printf("\n**%s**\n", c.Summary)
	var figures, changes, fires [][]string
	for _, f := range c.Figures {
		figures = append(figures, []string{f.Name, f.Before, strings.TrimSpace(f.After + " " + f.Trend)})
	}
	m.table([]string{"", ui.Markdown(c.Before), ui.Markdown(c.After)}, figures)
	m.list("Diagnostics", c.Troubles)
	for _, change := range c.Changes {
		changes = append(changes, []string{
			change.Name, blank(change.Gained), blank(change.Lost), blank(change.Right), blank(change.Wrong),
			phrase.Signed(change.Tokens), changeNote(change),
		})
		for _, group := range changedFires(change) {
			for _, s := range group.Samples {
				message := oneLine(s.Before + s.Match + s.After)
				fires = append(fires, []string{change.Name, group.What, message, m.where(s)})
			}
		}
	}
	m.table([]string{"Skill", "Gained", "Lost", "Right", "Wrong", "Tokens", "Why"}, changes)
	m.table([]string{"Skill", "Fire", "Message", "Where"}, fires)
}

func (m markdown) scores(labels *replay.Labels) {
	m.Printf("\nLabels %s.\n", coverage(labels))
	rows := lists.Map(append([]replay.Score{labels.Total}, labels.Skills...), func(s replay.Score) []string {
		name, precision := cmp.Or(s.Name, "in all"), rate(s.Precision)
		return []string{name, precision, rate(s.Recall), blank(s.Misses), blank(s.FalseFires), blank(s.Unmeasured)}
	})
	m.table([]string{"Skill", "Precision", "Recall", "Misses", "False fires", "Not measurable"}, rows)
}
