package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
)

// How much a summary shows unless it is verbose.
const (
	mostFindings = 5
	mostRows     = 15
	mostNames    = 12
	mostProblems = 3
)

// Terminal writes the summary. Every text from a message or a skill is made safe.
func Terminal(p *ui.Printer, r *replay.Report, opts Options) {
	r = opts.shown(r)
	width := max(min(cmp.Or(p.Width, 100), 120), 40)
	t := &terminal{Printer: p, Options: opts, width: width, sharedNames: sharedNames(r)}
	t.wrap("", ui.Strong, headline(r))
	t.comparison(comparisonOf(r, opts))
	t.wrap("", ui.Plain, effect(r))
	t.findings(r.Findings)
	t.labels(r.Labels)
	t.ranking(r.Ranking)
	t.uses(r)
	t.skills(r)
	t.heldCalls(r)
	t.details(r)
	t.cost(r)
	t.quiet(r)
	t.problems("Bad lines", r.BadLines, r.Skipped)
	t.problems("Transcripts with nothing typed", r.UntypedFiles, r.Untyped)
	passed := r.PassedFiles
	if !opts.Verbose {
		passed = slices.CompactFunc(slices.Clone(passed), func(a, b replay.Problem) bool { return a.Cause == b.Cause })
	}
	t.problems("Files passed over", passed, r.Passed)
	if r.Chooser != nil {
		t.problems("Failed calls of the chooser", r.Chooser.Failures, r.Chooser.Errors)
	}
	if !opts.Verbose && len(r.Skills) > 0 {
		t.Printf("\n")
		t.wrap("", ui.Faint, "For each keyword's samples and near misses, add --verbose or --html FILE.")
	}
}

// most returns how many of n things to show.
func (t *terminal) most(n, limit int) int {
	if t.Verbose || n <= limit+1 {
		return n
	}
	return limit
}

func (t *terminal) more(shown, all int) {
	if note := cutNote(shown, all); note != "" {
		t.Line(ui.Faint, "  ("+note+" shown)")
	}
}

func (t *terminal) findings(findings []replay.Finding) {
	if len(findings) == 0 {
		return
	}
	t.heading("Worth acting on", "")
	shown := t.most(len(findings), mostFindings)
	for i, f := range findings[:shown] {
		if i > 0 {
			t.Printf("\n")
		}
		t.wrap(fmt.Sprintf("  %d. ", i+1), ui.Warn, t.short(f.Message))
		if f.Sample != nil {
			t.sample("     ", *f.Sample)
		}
		t.wrap("     → ", ui.Plain, f.Remedy)
		for line := range strings.Lines(f.Setting) {
			t.wrap("         ", ui.Good, strings.TrimSuffix(line, "\n"))
		}
	}
	t.more(shown, len(findings))
}

func (t *terminal) skills(r *replay.Report) {
	if costs := ruleCosts(r); len(costs) > 0 {
		t.ruleCosts(costs)
		return
	}
	skills := lists.Keep(r.Skills, active)
	if len(skills) == 0 {
		return
	}
	t.heading("Cost by skill", "")
	var rows [][]ui.Cell
	shown := t.most(len(skills), mostRows)
	for _, s := range skills[:shown] {
		rows = append(rows, []ui.Cell{
			name(s.Name), count(s.Fires), count(s.URLOrCode), count(s.Chosen), count(s.Invocations),
			number(phrase.Percent(s.Share)), number(phrase.Number(totalTokens(s))),
			ui.Good.Cell(bar(totalTokens(s), totalTokens(skills[0]))), ui.Faint.Cell(broughtBy(s)),
		})
	}
	t.table([]string{"skill", "fires", "URL/code", "chosen", "invoked", "convs", "tokens", "", "by"}, rows)
	t.more(shown, len(skills))
}

func broughtBy(s replay.Skill) string {
	if s.Status == replay.AlwaysOn {
		return "always-on"
	}
	var parts []string
	fired := busiest(s)
	for _, by := range fired {
		part := cmp.Or(by.Text, "the chooser")
		if len(fired) > 1 {
			part += " " + phrase.Number(by.Fires)
		}
		parts = append(parts, part)
	}
	return cmp.Or(strings.Join(parts, ", "), "name")
}

// heldCalls shows how often each call pattern would have held, and what it matched.
func (t *terminal) heldCalls(r *replay.Report) {
	heading := sync.OnceFunc(func() { t.heading("Held calls", "of "+phrase.Count(r.Calls, "recorded call")) })
	for _, s := range r.Skills {
		for _, by := range s.Triggers {
			if by.Cause != replay.ByCall || r.Calls == 0 {
				continue
			}
			heading()
			t.wrap("  ", ui.Plain, s.Name+", "+triggerName(by)+": "+triggerLine(by))
			for _, call := range by.Calls[:t.most(len(by.Calls), mostProblems)] {
				t.wrap(fmt.Sprintf("  %6s  ", phrase.Number(call.Count)), ui.Faint, oneLine(call.Text))
			}
		}
	}
}

// details shows a sample for the busiest skills, or all that is known of each trigger.
func (t *terminal) details(r *replay.Report) {
	if !t.Verbose {
		t.someSamples(r)
		return
	}
	for _, s := range r.Skills {
		hasFigures := func(by replay.Trigger) bool { return by.Fires+by.Matches+len(by.NearMisses) > 0 }
		if !slices.ContainsFunc(s.Triggers, hasFigures) {
			continue
		}
		t.heading(s.Name, t.short(s.Source))
		for _, by := range s.Triggers {
			t.wrap("  ", ui.Plain, triggerName(by)+": "+triggerLine(by))
			t.samples("    ", by.Samples)
			for _, miss := range by.NearMisses {
				t.wrap("    ", ui.Warn, nearMissLine(miss))
				t.samples("      ", lists.Head(miss.Samples, 1))
			}
		}
	}
}

func (t *terminal) someSamples(r *replay.Report) {
	const most = 5
	if r.Labels != nil {
		return // the mistakes are the samples that matter
	}
	var leads []replay.Lead
	for _, s := range r.Skills {
		if fired := busiest(s); len(leads) < most && len(fired) > 0 && len(fired[0].Samples) > 0 {
			// A finding may have shown the first.
			leads = append(leads, replay.Lead{Skill: s.Name, Sample: fired[0].Samples[len(fired[0].Samples)/3]})
		}
	}
	if leads != nil {
		t.heading("Samples", "")
		t.namedSamples(leads)
	}
}

func (t *terminal) cost(r *replay.Report) {
	c := r.Cost
	if c.Total+c.AllAlwaysOn == 0 {
		return
	}
	t.heading("Tokens a conversation", "estimated")
	b := roundCost(c)
	sum := fmt.Sprintf("always-on %s + catalog %s + fired or invoked %s",
		phrase.Number(b.AlwaysOn), phrase.Number(b.Catalog), phrase.Number(b.Injected))
	t.table(nil, [][]ui.Cell{
		{name("as it is"), ui.Strong.Number(phrase.Number(b.Total)), ui.Faint.Cell(sum)},
		{name("everything always-on"), number(rounded(c.AllAlwaysOn)), {}},
	})
}

func (t *terminal) quiet(r *replay.Report) {
	pairs := lists.Keep(r.Together, func(p replay.Pair) bool { return p.Conversations > 1 })
	if len(pairs) > 0 {
		t.heading("Fire together", "")
		var rows [][]ui.Cell
		for _, p := range pairs[:t.most(len(pairs), mostProblems)] {
			rows = append(rows, []ui.Cell{
				{Text: p.Skills[0] + " + " + p.Skills[1]}, number(phrase.Count(p.Conversations, "conversation")),
				{Text: phrase.Percent(p.Overlap) + " of those with either", Style: ui.Faint},
			})
		}
		t.table(nil, rows)
		t.more(len(rows), len(pairs))
	}
	for _, g := range quietGroups(r) {
		t.heading(fmt.Sprintf("%s: %s", g.Title, phrase.Number(len(g.Names))), g.Why)
		t.wrap("  ", ui.Plain, phrase.List(g.Names, t.most(len(g.Names), mostNames)))
	}
	if other := r.OtherInvocations; len(other) > 0 {
		t.heading("Invoked in the transcripts, but not loaded here", "")
		shown := t.most(len(other), mostNames)
		t.wrap("  ", ui.Plain, counts(other[:shown]))
		t.more(shown, len(other))
	}
}

func (t *terminal) problems(title string, problems []replay.Problem, total int) {
	if total == 0 {
		return
	}
	t.heading(title+": "+phrase.Number(total), "")
	shown := t.most(len(problems), mostProblems)
	for _, p := range problems[:shown] {
		t.wrap("  - ", ui.Plain, t.short(p.String()))
	}
	t.more(shown, total)
}
