// Package report shows a replay to a person: in a terminal, or as one HTML page.
// This file holds the words and the groupings that both use.
package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Options say how to show a report.
type Options struct {
	// Shorten rewrites the paths in a text for display. Nil leaves them.
	Shorten func(string) string
	// Verbose makes the terminal show all that the page does.
	Verbose bool
	// Skill, if set, is the only one to show.
	Skill string
	// Before and After name the sides of a comparison; by default, their folders do.
	Before, After string
}

// shown returns the part of a report to show. In a comparison that is the state after the change.
func (o Options) shown(r *replay.Report) *replay.Report {
	if o.Skill != "" {
		return r.Only(o.Skill)
	}
	return r.After()
}

func (o Options) short(s string) string {
	if o.Shorten == nil {
		return s
	}
	return o.Shorten(s)
}

func (o Options) where(s replay.Sample) string { return atLine(o.short(s.File), s.Line) }

// atLine leaves out line 0, which a commit has.
func atLine(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func headline(r *replay.Report) string {
	scope := ""
	if r.TriggerScope == trigger.ScopeProse {
		scope = ", keywords in prose only"
	}
	if r.History != nil {
		return fmt.Sprintf("Replayed %s on %s (%s profile%s). %s", phrase.Count(r.Conversations, "commit"),
			phrase.Count(len(r.Skills), "skill"), r.Profile, scope, r.History.Note)
	}
	elsewhere := ""
	if r.Elsewhere > 0 {
		elsewhere = " Left out " + phrase.Count(r.Elsewhere, "message") + " of other projects."
	}
	return fmt.Sprintf("Replayed %s in %s on %s (%s profile%s).%s", phrase.Count(r.Messages, "message"),
		phrase.Count(r.Conversations, "conversation"), phrase.Count(len(r.Skills), "skill"), r.Profile, scope,
		elsewhere)
}

func effect(r *replay.Report) string {
	if r.Reached == 0 {
		return "No trigger fired."
	}
	var tokens, chosen, invocations int
	for _, s := range r.Skills {
		tokens, chosen, invocations = tokens+s.Tokens, chosen+s.Chosen, invocations+s.Invocations
	}
	var causes []string
	nouns := []string{"fire", "choice", "recorded invocation"}
	for i, n := range []int{r.Fires, chosen, invocations} {
		if n > 0 {
			causes = append(causes, phrase.Count(n, nouns[i]))
		}
	}
	return fmt.Sprintf("%s put about %s into %s (%s).", phrase.List(causes, len(causes)), phrase.Count(tokens, "token"),
		phrase.Count(r.Reached, "conversation"), phrase.Percent(float64(r.Reached)/float64(r.Conversations)))
}

// coverage says how many labels the scores stand on.
func coverage(l *replay.Labels) string {
	scored, all := l.Coverage()
	return fmt.Sprintf("on %s; %s of %s scored",
		phrase.Count(l.Messages, "message"), phrase.Number(scored), phrase.Count(all, "expected skill"))
}

// A roundedCost is the tokens of an average conversation, rounded so that its parts add up.
type roundedCost struct{ AlwaysOn, Catalog, Injected, Total int }

func roundCost(c replay.Cost) roundedCost {
	b := roundedCost{AlwaysOn: int(c.AlwaysOn), Catalog: int(c.Catalog), Injected: int(math.Round(c.Fired + c.Invoked))}
	b.Total = b.AlwaysOn + b.Catalog + b.Injected
	return b
}

// cutNote says that a list shows only some of its items, or is empty.
func cutNote(shown, all int) string {
	if shown >= all {
		return ""
	}
	return phrase.Number(shown) + " of " + phrase.Number(all)
}

func rounded(tokens float64) string { return phrase.Number(int(math.Round(tokens))) }

func rate(score *float64) string {
	if score == nil {
		return "-"
	}
	if *score < 1 {
		return fmt.Sprintf("%.2f", min(*score, 0.99)) // 1.00 means no mistake
	}
	return "1.00"
}

// blank leaves a zero out, so that the other figures of a column stand out.
func blank(n int) string {
	if n == 0 {
		return ""
	}
	return phrase.Number(n)
}

func totalTokens(s replay.Skill) int { return s.Tokens + s.AlwaysOnTokens }

// active reports whether a skill has a figure to show.
func active(s replay.Skill) bool { return s.Fires+s.Invocations+s.Chosen+totalTokens(s) > 0 }

// busiest returns the triggers that fired, the most first.
func busiest(s replay.Skill) []replay.Trigger {
	fired := lists.Keep(s.Triggers, func(t replay.Trigger) bool { return t.Fires > 0 })
	slices.SortStableFunc(fired, func(a, b replay.Trigger) int { return b.Fires - a.Fires })
	return fired
}

func triggerName(t replay.Trigger) string {
	if t.Cause == replay.ByChooser {
		return "the chooser"
	}
	return `"` + t.Text + `"`
}

func triggerLine(t replay.Trigger) string {
	fire, matched := "fire", "occurs in "+phrase.Count(t.Matches, "message")
	if t.Cause == replay.ByCall {
		fire, matched = "hold", "matches "+phrase.Count(t.Matches, "call")
	}
	parts := []string{phrase.Count(t.Fires, fire)}
	if t.Fires > 0 {
		parts = append(parts, phrase.Percent(t.Share)+" of conversations", phrase.Count(t.Tokens, "token"))
	}
	if t.URLOrCode > 0 {
		parts = append(parts, phrase.Number(t.URLOrCode)+" only from a URL or code")
	}
	if t.Matches > t.Fires {
		parts = append(parts, matched)
	}
	return strings.Join(parts, ", ")
}

func missName(kind trigger.Miss) string {
	switch kind {
	case trigger.MissPlural:
		return "plural or singular"
	case trigger.MissInsideWord:
		return "inside a longer word"
	}
	return "other spacing or hyphen"
}

func nearMissLine(m replay.NearMiss) string {
	line := fmt.Sprintf("near miss, %s, in %s", missName(m.Kind), phrase.Count(m.Messages, "message"))
	if len(m.Forms) > 0 {
		line += ": " + counts(m.Forms)
	}
	return line
}

func counts(list []replay.Count) string {
	parts := lists.Map(list, func(c replay.Count) string { return c.Text + " (" + phrase.Number(c.Count) + ")" })
	return strings.Join(parts, ", ")
}

func mistakeLine(m replay.Mistake) string {
	switch {
	case m.Miss && m.Trigger != "":
		return fmt.Sprintf(`missed, near "%s"`, m.Trigger)
	case m.Miss:
		return "missed"
	}
	return "false fire by " + triggerName(replay.Trigger{Text: m.Trigger, Cause: m.Cause})
}

// A group is skills that have no fires to show, for one reason.
type group struct {
	Title, Why string
	Names      []string
}

func quietGroups(r *replay.Report) []group {
	groups := []group{
		{Title: "Never fired"},
		{Title: "Slash commands only", Why: "nobody typed them"},
		{Title: "Not measurable", Why: "the model chooses them; see --rank and --chooser-url"},
		{Title: "Not measurable", Why: "they need a touched path, and none is recorded"},
		{Title: "Not measurable", Why: "they need a tool call, and none is recorded"},
		{Title: "Left out", Why: "meant for another model or selection"},
		{Title: "Too new to be called unused", Why: "they came after the conversations, or git does not hold them yet"},
	}
	if r.Ranking != nil {
		groups[2].Why = "the model chooses them; see --chooser-url"
	}
	byGroup := []replay.Status{
		replay.NeverFired, replay.SlashOnly, replay.NotMeasurable, "", "", replay.LeftOut, replay.TooNew,
	}
	for _, s := range r.Skills {
		at, name := slices.Index(byGroup, s.Status), s.Name
		if s.Status == replay.NotMeasurable && s.Kind == skill.Path && r.Touches == 0 {
			at++
		} else if s.Status == replay.NotMeasurable && s.Kind == skill.Tool {
			at += 2
		}
		if s.Invocations > 0 {
			name += " (" + phrase.Count(s.Invocations, "recorded invocation") + ")"
		}
		if at >= 0 {
			groups[at].Names = append(groups[at].Names, name)
		}
	}
	return slices.DeleteFunc(groups, func(g group) bool { return g.Names == nil })
}

// A sampleGroup is the samples of one thing that happened to a skill.
type sampleGroup struct {
	What    string
	Samples []replay.Sample
}

// groupMistakes groups each skill's mistakes by cause.
func groupMistakes(labels *replay.Labels) map[string][]*sampleGroup {
	bySkill, byCause := map[string][]*sampleGroup{}, map[[2]string]*sampleGroup{}
	for _, m := range labels.Mistakes {
		key := [2]string{m.Skill, mistakeLine(m)}
		if byCause[key] == nil {
			byCause[key] = &sampleGroup{What: key[1]}
			bySkill[m.Skill] = append(bySkill[m.Skill], byCause[key])
		}
		byCause[key].Samples = append(byCause[key].Samples, m.Sample)
	}
	return bySkill
}
