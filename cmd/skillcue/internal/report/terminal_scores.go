package report

import (
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
)

func (t *terminal) labels(labels *replay.Labels) {
	if labels == nil {
		return
	}
	t.heading("Labels", "on "+phrase.Count(labels.Messages, "message"))
	if labels.Total.F1 == nil {
		t.Line(ui.Plain, "  Nothing could be scored.")
		return
	}
	row := func(s replay.Score) []ui.Cell {
		return []ui.Cell{
			name(s.Name), number(rate(s.Precision)), number(rate(s.Recall)), number(rate(s.F1)), number(phrase.Number(s.Hits)),
			{Text: blank(s.Misses), Right: true, Style: ui.Bad}, {Text: blank(s.FalseFires), Right: true, Style: ui.Bad}, number(blank(s.Unmeasured)),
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
		t.wrap("  ", ui.Good, phrase.Count(len(flawless), "skill")+" scored 1.00 throughout: "+phrase.List(flawless, mostFindings)+".")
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

func (t *terminal) comparison(r *replay.Report) {
	a := r.Against
	if a == nil {
		return
	}
	t.heading("Against "+t.short(a.Workdir), phrase.Count(len(a.Skills), "skill")+", "+a.Profile+" profile")
	t.wrap("  ", ui.Plain, comparisonLine(r))
	if r.Labels != nil {
		t.wrap("  ", ui.Plain, "Labels here:  "+scoreLine(r.Labels.Total))
		t.wrap("  ", ui.Plain, "Labels there: "+scoreLine(a.Labels.Total))
	}
	if trouble := troubleThere(a); trouble != "" {
		t.wrap("  ", ui.Warn, t.short(trouble))
	}
	shown := a.Changes[:t.most(len(a.Changes), mostRows)]
	var rows [][]ui.Cell
	for _, c := range shown {
		rows = append(rows, []ui.Cell{name(c.Name), number(blank(c.Gained)), number(blank(c.Lost)), number(phrase.Signed(c.Tokens))})
	}
	t.table([]string{"skill", "gained", "lost", "tokens"}, rows)
	t.more(len(a.Changes) - len(shown))
	for _, c := range shown[:t.most(len(shown), mostProblems)] {
		for _, side := range []sampleGroup{{What: "gained", Samples: c.GainedSamples}, {What: "lost", Samples: c.LostSamples}} {
			if len(side.Samples) > 0 {
				t.Printf("  %s: %s\n", t.Paint(ui.Strong, c.Name), side.What)
				t.samples("    ", side.Samples)
			}
		}
	}
}
