package report

import (
	"cmp"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
)

func (t *terminal) labels(labels *replay.Labels) {
	if labels == nil {
		return
	}
	t.heading("Labels", coverage(labels))
	if labels.Total.F1 == nil {
		t.Line(ui.Plain, "  No trigger could be scored.")
		return
	}
	row := func(s replay.Score) []ui.Cell {
		return []ui.Cell{
			name(s.Name), number(rate(s.Precision)), number(rate(s.Recall)), number(rate(s.F1)),
			number(phrase.Number(s.Hits)), ui.Bad.Number(blank(s.Misses)), ui.Bad.Number(blank(s.FalseFires)),
			count(s.Unmeasured),
		}
	}
	var rows [][]ui.Cell
	var flawless []string
	for _, s := range labels.Skills {
		if !t.Verbose && len(labels.Skills) > mostRows && s.Misses+s.FalseFires+s.Unmeasured == 0 {
			flawless = append(flawless, s.Name)
		} else {
			rows = append(rows, row(s))
		}
	}
	if len(labels.Skills) > 1 {
		total := row(labels.Total)
		total[0] = ui.Cell{Text: "in all", Style: ui.Strong}
		rows = append(rows, total)
	}
	t.table([]string{"skill", "precision", "recall", "F1", "hits", "misses", "false fires", "not measurable"}, rows)
	if flawless != nil {
		skills := phrase.Count(len(flawless), "skill")
		t.wrap("  ", ui.Good, skills+" scored 1.00 throughout: "+phrase.List(flawless, mostFindings)+".")
	}
	t.mistakes(labels)
}

// mistakes shows every one, by skill.
func (t *terminal) mistakes(labels *replay.Labels) {
	if len(labels.Mistakes) == 0 {
		return
	}
	t.heading("Misses and false fires", "")
	bySkill := groupMistakes(labels)
	for _, s := range labels.Skills {
		for _, group := range bySkill[s.Name] {
			t.Printf("  %s: %s\n", t.Paint(ui.Strong, s.Name), t.Paint(ui.Bad, group.What))
			t.samples("    ", group.Samples)
		}
	}
}

func (t *terminal) comparison(c *comparison) {
	if c == nil {
		return
	}
	styles := map[string]ui.Style{"better": ui.Good, "worse": ui.Bad, "wrong": ui.Bad, "right": ui.Good}
	t.Printf("\n")
	t.wrap("", cmp.Or(styles[c.Verdict], ui.Strong), c.Summary)
	rows := lists.Map(c.Figures, func(f figure) []ui.Cell {
		style := styles[f.Trend]
		return []ui.Cell{{Text: f.Name}, number(f.Before), style.Number(f.After), style.Cell(f.Trend)}
	})
	const otherColumns = 38 // the longest name of a figure, a trend, and the gaps
	titleWidth := min(nameWidth, max((t.width-otherColumns)/2, 8))
	t.table([]string{"", ui.Clip(c.Before, titleWidth), ui.Clip(c.After, titleWidth), ""}, rows)
	for _, trouble := range c.Troubles[:t.most(len(c.Troubles), mostFindings)] {
		t.wrap("  ! ", ui.Warn, trouble)
	}
	t.more(t.most(len(c.Troubles), mostFindings), len(c.Troubles))
	shown := c.Changes[:t.most(len(c.Changes), mostRows)]
	if len(shown) > 0 {
		t.heading("What changed", "")
	}
	rows = lists.Map(shown, func(c replay.Change) []ui.Cell {
		return []ui.Cell{
			name(c.Name), count(c.Gained), count(c.Lost), ui.Good.Number(blank(c.Right)), ui.Bad.Number(blank(c.Wrong)),
			number(phrase.Signed(c.Tokens)), {Text: changeNote(c)},
		}
	})
	t.table([]string{"skill", "gained", "lost", "right", "wrong", "tokens", ""}, rows)
	t.more(len(shown), len(c.Changes))
	for _, change := range shown[:t.most(len(shown), mostFindings)] {
		for _, group := range changedFires(change) {
			style := styles[group.Samples[0].Judgement]
			t.Printf("  %s: %s\n", t.Paint(ui.Strong, change.Name), t.Paint(style, group.What))
			t.samples("    ", group.Samples[:t.most(len(group.Samples), mostFindings)])
			t.more(t.most(len(group.Samples), mostFindings), len(group.Samples))
		}
	}
	t.Printf("\n")
	t.wrap("", ui.Faint, "The rest is "+c.After+".")
}

func (t *terminal) ranking(r *replay.Ranking) {
	if r == nil {
		return
	}
	t.heading("Descriptions", "")
	t.wrap("  ", ui.Faint, r.Note)
	if r.Labels > 0 {
		t.wrap("  ", ui.Plain, rankLine(r))
	}
	confused := r.Confused[:t.most(len(r.Confused), mostFindings)]
	for _, c := range confused {
		t.wrap("  - ", ui.Plain, confusionLine(c))
	}
	t.more(len(confused), len(r.Confused))
	t.leads("No word shared with the skill's description", r.NoSharedWord, len(r.NoSharedWord))
	t.leads("Likely misses", r.LikelyMisses, r.LikelyMissCount)
	if r.Labels+r.LikelyMissCount == 0 {
		t.wrap("  ", ui.Plain, "No label expects a described skill, and no other message is much like a description.")
	}
}

func (t *terminal) leads(title string, leads []replay.Lead, total int) {
	if total == 0 {
		return
	}
	t.heading(title+": "+phrase.Number(total), "")
	leads = leads[:t.most(len(leads), mostFindings)]
	t.namedSamples(leads)
	t.more(len(leads), total)
}
