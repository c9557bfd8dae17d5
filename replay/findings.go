package replay

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/internal/terms"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A Finding is something in a report that is worth acting on.
type Finding struct {
	Code    string  `json:"code"` // stable; docs/replay.md lists the codes
	Message string  `json:"message"`
	Remedy  string  `json:"remedy"`
	Sample  *Sample `json:"sample,omitempty"`
	// More is the part of Message that stands for the items which it leaves out, such as "and 5 more".
	More trigger.Span `json:"-"`
}

// listing returns f with a list and an end added to its message.
func (f Finding) listing(items []string, most int, end string) []Finding {
	shown, more := phrase.Shorten(items, most)
	at := len(f.Message) + len(shown)
	f.Message += shown + more + end
	f.More = trigger.Span{Start: at, End: at + len(more)}
	return []Finding{f}
}

// mostNamed is how many names one finding spells out.
const mostNamed = 4

// findings puts what makes the figures unreliable first, then what the labels
// prove, and then what the counts suggest.
func findings(r *Report) []Finding {
	all := []Finding{}
	for _, find := range []func(*Report) []Finding{
		notLoaded, nothingTyped, skippedLines, chooserTrouble, unknownLabels, unmeasuredLabels,
		mistakes, catalogCost, catalogCut, urlOrCode, costlyKeywords, nearMisses, neverFired, overlap,
	} {
		all = append(all, find(r)...)
	}
	return all
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Cause
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Cause)
}

func (o *Outcome) loadErrors() []skill.Diagnostic {
	return keep(o.Diagnostics, func(d skill.Diagnostic) bool { return d.Severity == skill.Error })
}

func notLoaded(r *Report) []Finding {
	faults := r.loadErrors()
	switch {
	case len(faults) > 0:
		return []Finding{{
			Code:    "not-loaded",
			Message: fmt.Sprintf("Loading the skills met %s, so some cannot fire. The first is in %s: %s.", phrase.Count(len(faults), "error"), faults[0].Path, faults[0].Message),
			Remedy:  "Run skillcue lint for each error and its fix.",
		}}
	case len(r.Skills) == 0:
		return []Finding{{
			Code: "no-skills", Message: fmt.Sprintf("The %s profile found no skills, so nothing could fire.", r.Profile),
			Remedy: "Name the project with --workdir, or a folder of skills with --skills.",
		}}
	}
	return nil
}

func nothingTyped(r *Report) []Finding {
	var files []string
	for _, p := range r.UntypedFiles {
		files = append(files, p.File)
	}
	if files == nil {
		return nil
	}
	return Finding{
		Code: "nothing-typed",
		Message: "Found a model's answers but nothing that a person typed in " +
			phrase.Count(r.Untyped, "transcript") + ": ",
		Remedy: "If someone did type there, the agent's format has changed, and these figures lack those messages.",
	}.listing(files, 2, ".")
}

func skippedLines(r *Report) []Finding {
	if r.Skipped == 0 {
		return nil
	}
	return []Finding{{
		Code: "bad-lines", Message: fmt.Sprintf("Skipped %s. The first is %s.", phrase.Count(r.Skipped, "bad line"), r.BadLines[0]),
		Remedy: "Mend the input, or check --input-format and --text-field. With --strict, a bad line fails the run.",
	}}
}

func chooserTrouble(r *Report) (found []Finding) {
	c := r.Chooser
	if c == nil {
		return nil
	}
	if c.Errors > 0 {
		message := fmt.Sprintf("The chooser failed on %s of %s", phrase.Number(c.Errors), phrase.Count(c.Calls, "call"))
		if c.GaveUp {
			message += ", and was then given up"
		}
		found = append(found, Finding{
			Code: "chooser-failed", Message: fmt.Sprintf("%s. The first is %s.", message, c.Failures[0]),
			Remedy: "Mend the chooser, or raise --chooser-timeout. A failed call is never scored as a miss.",
		})
	}
	switch {
	case c.Unasked > 0 && !c.GaveUp:
		found = append(found, Finding{
			Code: "chooser-limit", Message: fmt.Sprintf("The chooser reached its limit, and was not asked about %s.", phrase.Count(c.Unasked, "message")),
			Remedy: "Raise --chooser-calls.",
		})
	case c.Calls+c.Unasked == 0:
		found = append(found, Finding{
			Code: "empty-catalog", Message: "The catalog is empty, so the chooser was never asked.",
			Remedy: "Run skillcue list to see each skill's kind.",
		})
	}
	return found
}

func unknownLabels(r *Report) []Finding {
	if r.Labels == nil || len(r.Labels.Unknown) == 0 {
		return nil
	}
	var names []string
	for _, name := range r.Labels.Unknown {
		names = append(names, name.Text)
	}
	return Finding{
		Code:    "unknown-label",
		Message: fmt.Sprintf("The labels name %s that did not load: ", phrase.Count(len(names), "skill")),
		Remedy:  "Compare the names with skillcue list. These labels are not scored.",
	}.listing(names, mostNamed, ".")
}

func unmeasuredLabels(r *Report) []Finding {
	if r.Labels == nil || r.Chooser != nil || r.Ranking != nil {
		return nil
	}
	chosenByModel := map[string]bool{}
	for _, s := range r.Skills {
		chosenByModel[s.Name] = s.Status == NotMeasurable && s.Kind == skill.OnDemand
	}
	var names []string
	labels := 0
	for _, s := range r.Labels.Skills {
		if chosenByModel[s.Name] && s.Unmeasured > 0 {
			names, labels = append(names, s.Name), labels+s.Unmeasured
		}
	}
	if labels == 0 {
		return nil
	}
	return Finding{
		Code:    "needs-chooser",
		Message: phrase.Count(labels, "label") + " cannot be scored, since the model chooses ",
		Remedy:  "Add --rank to see which share words with their messages, or --chooser-url to ask a model. skillcue suggest tells whether triggers would do.",
	}.listing(names, mostNamed, " by description.")
}

// mistakes reports the skill with the most misses, and that with the most false fires.
func mistakes(r *Report) (found []Finding) {
	if r.Labels == nil || len(r.Labels.Mistakes) == 0 {
		return nil
	}
	first := func(name string, miss bool) *Mistake {
		return &r.Labels.Mistakes[slices.IndexFunc(r.Labels.Mistakes, func(m Mistake) bool { return m.Skill == name && m.Miss == miss })]
	}
	total := r.Labels.Total
	if s := slices.MaxFunc(r.Labels.Skills, func(a, b Score) int { return a.Misses - b.Misses }); s.Misses > 0 {
		m, remedy := first(s.Name, true), "skillcue suggest finds the triggers to add, and measures them."
		if words := missedWords(r.Labels, s.Name); words != "" {
			remedy = "These messages use " + words + ". " + remedy
		}
		if r.Chooser != nil {
			remedy += " Its description may need those words too."
		} else if m.Trigger != "" {
			remedy = fmt.Sprintf("This one almost matched %q. %s", m.Trigger, remedy)
		}
		found = append(found, Finding{
			Code: "misses", Remedy: remedy, Sample: &m.Sample,
			Message: fmt.Sprintf("%s missed %s of %s labelled for it%s.", s.Name, phrase.Number(s.Misses), phrase.Count(s.Misses+s.Hits, "message"), others(total.Misses-s.Misses, "miss")),
		})
	}
	if s := slices.MaxFunc(r.Labels.Skills, func(a, b Score) int { return a.FalseFires - b.FalseFires }); s.FalseFires > 0 {
		m := first(s.Name, false)
		remedy := fmt.Sprintf("Narrow %q, or correct the labels.", m.Trigger)
		if m.Cause == ByChooser {
			remedy = "Say in its description when not to use it."
		}
		found = append(found, Finding{
			Code: "false-fires", Remedy: remedy, Sample: &m.Sample,
			Message: fmt.Sprintf("%s fired on %s not labelled for it%s.", s.Name, phrase.Count(s.FalseFires, "message"), others(total.FalseFires-s.FalseFires, "false fire")),
		})
	}
	return found
}

func others(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return "; other skills have " + phrase.Count(n, noun)
}

// missedWords returns the words that recur most in the messages that a skill missed.
func missedWords(labels *Labels, name string) string {
	var words counter
	for _, m := range labels.Mistakes {
		if m.Skill != name || !m.Miss {
			continue
		}
		seen := map[string]bool{}
		for _, term := range terms.Of(m.Sample.Before + m.Sample.Match + m.Sample.After) {
			if !seen[term.Word] {
				words.add(term.Word)
			}
			seen[term.Word] = true
		}
	}
	var quoted []string
	for _, word := range words.top(mostNamed) {
		if word.Count > 1 {
			quoted = append(quoted, strconv.Quote(word.Text))
		}
	}
	return phrase.List(quoted, mostNamed)
}

func catalogCost(r *Report) []Finding {
	const leastTokens, leastShare = 500, 0.5
	if c := r.Cost; c.Catalog < leastTokens || c.Catalog < leastShare*c.Total || len(r.Skills) < 2 {
		return nil
	}
	return []Finding{{
		Code: "catalog-cost",
		Message: fmt.Sprintf("The catalog is %s of the cost: %s in every conversation, whatever fires.",
			phrase.Percent(r.Cost.Catalog/r.Cost.Total), phrase.Count(int(r.Cost.Catalog), "token")),
		Remedy: "Disable the skills that nobody uses, and shorten descriptions. skillcue prompt shows what the model reads.",
	}}
}

func catalogCut(r *Report) []Finding {
	cut := 0
	for _, d := range r.Diagnostics {
		if d.Code == skill.CodeCatalogBudget {
			cut++
		}
	}
	if cut == 0 {
		return nil
	}
	return []Finding{{
		Code: "catalog-budget", Message: fmt.Sprintf("The catalog is over its budget, which cuts %s.", phrase.Count(cut, "description")),
		Remedy: "Shorten descriptions, disable skills, or raise --budget. skillcue prompt shows what the model reads.",
	}}
}
