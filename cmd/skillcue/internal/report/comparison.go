package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
	"github.com/skillcue/skillcue/skill"
)

// A comparison is a change in the words that every form of the report uses.
type comparison struct {
	*replay.Comparison
	Before, After string // their titles
	Summary       string
	Figures       []figure
	Troubles      []string // what may explain the change, or make a side's figures mislead
}

// A figure is one row of the table of before and after.
type figure struct {
	Name, Before, After string
	Trend               string // "better", "worse" or empty
}

// comparisonOf returns nil for a report of one project.
func comparisonOf(r *replay.Report, opts Options) *comparison {
	if r.Against == nil {
		return nil
	}
	before, after := r.Sides()
	c := &comparison{
		Comparison: r.Against, Summary: summary(r.Against), Figures: figures(before, after),
		Before: "Before (" + cmp.Or(opts.Before, opts.short(before.Workdir)) + ")",
		After:  "After (" + cmp.Or(opts.After, opts.short(after.Workdir)) + ")",
	}
	if r.History != nil {
		c.Summary = saving(before, after)
	}
	if before.Ranking != nil && before.Ranking.Labels+after.Ranking.Labels > 0 {
		c.Summary = rankSummary(r.Against)
	}
	c.Troubles = slices.Concat(troubles("After", after, before, opts), troubles("Before", before, after, opts))
	return c
}

func summary(c *replay.Comparison) string {
	verdict := map[string]string{
		"better": "The change helped.", "worse": "The change made it worse.", "same": "The labels score the same.",
		"mixed": "The change trades misses against false fires.", "": "No label can say whether the change helped.",
	}[c.Verdict]
	right, wrong := 0, 0
	for _, change := range c.Changes {
		right, wrong = right+change.Right, wrong+change.Wrong
	}
	fires := fmt.Sprintf(" %s gained, %s lost", phrase.Count(c.Gained, "fire"), phrase.Number(c.Lost))
	if right+wrong > 0 {
		fires += fmt.Sprintf("; by the labels, %s right and %s wrong", phrase.Number(right), phrase.Number(wrong))
	}
	return verdict + fires + "."
}

// rankSummary leads with the ranking, and goes on only if the triggers have something to say.
func rankSummary(c *replay.Comparison) string {
	gained, lost := 0, 0
	for _, change := range c.Changes {
		gained += change.FirstGained
		lost += change.FirstLost
	}
	line := fmt.Sprintf("By shared words, the expected skill gained first place for %s, and lost it for %s.",
		phrase.Count(gained, "label"), phrase.Number(lost))
	if c.Verdict != "" || c.Gained+c.Lost > 0 {
		line += " " + summary(c)
	}
	return line
}

func figures(before, after *replay.Outcome) (rows []figure) {
	count := func(name string, from, to int) {
		rows = append(rows, figure{Name: name, Before: phrase.Number(from), After: phrase.Number(to)})
	}
	score := func(name string, from, to *float64) {
		f := figure{Name: name, Before: rate(from), After: rate(to)}
		if from != nil && to != nil {
			f.Trend = []string{"worse", "", "better"}[cmp.Compare(*to, *from)+1]
		}
		rows = append(rows, f)
	}
	if from, to := before.Ranking, after.Ranking; from != nil && from.Labels > 0 {
		// Both are shares of the same labels, so that a skill which left the catalog has missed.
		all := float64(max(from.Labels, to.Labels))
		firsts := func(r *replay.Ranking) *float64 { return new(math.Round(r.HitAt1*float64(r.Labels)) / all) }
		score("first by shared words", firsts(from), firsts(to))
	}
	if before.Labels != nil {
		from, to := before.Labels.Total, after.Labels.Total
		score("precision", from.Precision, to.Precision)
		score("recall", from.Recall, to.Recall)
		score("F1", from.F1, to.F1)
		covered := func(l *replay.Labels) string {
			scored, all := l.Coverage()
			return phrase.Number(scored) + " of " + phrase.Number(all)
		}
		rows = append(rows, figure{"expected skills scored", covered(before.Labels), covered(after.Labels), ""})
	}
	count("skills", len(before.Skills), len(after.Skills))
	count("fires", before.Fires, after.Fires)
	count("tokens a conversation", roundCost(before.Cost).Total, roundCost(after.Cost).Total)
	return rows
}

// troubles returns a side's errors, and the warnings that the other side lacks.
func troubles(title string, side, other *replay.Outcome, opts Options) (lines []string) {
	if len(side.Skills) == 0 {
		lines = append(lines, title+": there are no skills")
	}
	for _, d := range side.Diagnostics {
		isShared := slices.ContainsFunc(other.Diagnostics, func(o skill.Diagnostic) bool {
			return o.Code == d.Code && fspath.From(other.Workdir, o.Path) == fspath.From(side.Workdir, d.Path)
		})
		if d.Severity == skill.Error || d.Severity == skill.Warning && !isShared {
			lines = append(lines, title+": "+opts.short(d.String()))
		}
	}
	if c := side.Chooser; c != nil && c.Errors > 0 {
		lines = append(lines, fmt.Sprintf("%s: the chooser failed on %s. The first is %s",
			title, phrase.Count(c.Errors, "call"), opts.short(c.Failures[0].String())))
	}
	return lines
}

// changedFires groups the samples of a change under titles such as "lost, wrong", the wrong ones first.
func changedFires(c replay.Change) (groups []sampleGroup) {
	for _, judgement := range []string{"wrong", "right", ""} {
		for _, side := range []sampleGroup{{"gained", c.GainedSamples}, {"lost", c.LostSamples}} {
			side.Samples = lists.Keep(side.Samples, func(s replay.Sample) bool { return s.Judgement == judgement })
			side.What = strings.TrimSuffix(side.What+", "+judgement, ", ")
			if len(side.Samples) > 0 {
				groups = append(groups, side)
			}
		}
	}
	return groups
}

func rankLine(r *replay.Ranking) string {
	return fmt.Sprintf("Of %s for described skills, the skill comes first for %s, and among the first five for %s.",
		phrase.Count(r.Labels, "label"), phrase.Percent(r.HitAt1), phrase.Percent(r.HitAt5))
}

func confusionLine(c replay.Confusion) string {
	line := fmt.Sprintf("%s comes first for %s of %s", c.First, phrase.Count(c.Messages, "message"), c.Expected)
	if len(c.Drew) > 0 {
		line += ", drawn by: " + strings.Join(c.Drew, ", ")
	}
	if len(c.Lacks) > 0 {
		line += ". The description of " + c.Expected + " lacks: " + strings.Join(c.Lacks, ", ")
	}
	return line + "."
}

// changeNote says why a skill changed, and how its ranking did.
func changeNote(c replay.Change) string {
	if c.FirstGained+c.FirstLost == 0 {
		return c.Cause
	}
	note := fmt.Sprintf("%s; first place: %d gained, %d lost", c.Cause, c.FirstGained, c.FirstLost)
	return strings.TrimPrefix(note, "; ")
}
