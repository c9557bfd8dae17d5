package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/skillcue/skillcue/internal/lists"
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
	// Setting is the lines that Remedy says to put in a file.
	Setting string `json:"setting,omitempty"`
	// Tokens is what the matter costs in the average conversation, where that is known.
	Tokens float64 `json:"tokens_per_conversation,omitempty"`
	// More is the part of Message that stands for the items which it leaves out, such as "and 5 more".
	More trigger.Span `json:"-"`
}

// endWith adds a list and an end to the message.
func (f *Finding) endWith(items []string, most int, end string) {
	shown, more := phrase.Shorten(items, most)
	at := len(f.Message) + len(shown)
	f.Message += shown + more + end
	f.More = trigger.Span{Start: at, End: at + len(more)}
}

// mostNamed is how many names one finding spells out.
const mostNamed = 4

// A finder collects the findings of a report.
type finder struct {
	*Report
	found []Finding
}

// add returns the new finding, which is valid until the next call.
func (f *finder) add(code string, sample *Sample, message, remedy string) *Finding {
	f.found = append(f.found, Finding{Code: code, Message: message, Remedy: remedy, Sample: sample})
	return &f.found[len(f.found)-1]
}

// findings puts what makes the figures unreliable first, then what the labels
// prove, and then what the counts suggest, the costliest first.
func findings(r *Report) []Finding {
	f := &finder{Report: r, found: []Finding{}}
	f.notLoaded()
	f.notRead()
	f.shallowClone()
	if r.Chooser != nil {
		f.chooserTrouble(r.Chooser)
	}
	if r.Labels != nil {
		f.unscoredLabels()
	}
	if r.Labels != nil && len(r.Labels.Mistakes) > 0 {
		f.mostMisses()
		f.mostFalseFires()
	}
	proven := len(f.found)
	f.unused()
	f.heavyAlwaysOn()
	f.catalog()
	f.rulesEverywhere()
	f.urlOrCode()
	f.costlyKeywords()
	f.nearMisses()
	f.neverFired()
	f.overlap()
	slices.SortStableFunc(f.found[proven:], func(a, b Finding) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return f.found
}

func (o *Outcome) loadErrors() []skill.Diagnostic {
	return lists.Keep(o.Diagnostics, func(d skill.Diagnostic) bool { return d.Severity == skill.Error })
}

func (f *finder) notLoaded() {
	if faults := f.loadErrors(); len(faults) > 0 {
		message := fmt.Sprintf("Loading the skills met %s, so some cannot fire. The first is in %s: %s.",
			phrase.Count(len(faults), "error"), faults[0].Path, faults[0].Message)
		f.add("not-loaded", nil, message, "Run skillcue lint for each error and its fix.")
	} else if len(f.Skills) == 0 {
		f.add("no-skills", nil, "The "+f.Profile+" profile found no skills, so nothing could fire.",
			"Name the project with --workdir, or a folder of skills with --skills.")
	}
}

func (f *finder) notRead() {
	if files := lists.Map(f.UntypedFiles, func(p Problem) string { return p.File }); files != nil {
		const start = "Found a model's answers but nothing that a person typed in "
		remedy := "If someone did type there, the agent's format has changed, and these figures lack those messages."
		f.add("nothing-typed", nil, start+phrase.Count(f.Untyped, "transcript")+": ", remedy).endWith(files, 2, ".")
	}
	if f.Skipped > 0 {
		message := fmt.Sprintf("Skipped %s. The first is %s.", phrase.Count(f.Skipped, "bad line"), f.BadLines[0])
		f.add("bad-lines", nil, message,
			"Mend the input, or check --input-format and --text-field. With --strict, a bad line fails the run.")
	}
}

func (f *finder) chooserTrouble(c *ChooserCalls) {
	if c.Errors > 0 {
		message := fmt.Sprintf("The chooser failed on %s of %s", phrase.Number(c.Errors), phrase.Count(c.Calls, "call"))
		if c.GaveUp {
			message += ", and was then given up"
		}
		f.add("chooser-failed", nil, fmt.Sprintf("%s. The first is %s.", message, c.Failures[0]),
			"Mend the chooser, or raise --chooser-timeout. A failed call is never scored as a miss.")
	}
	switch {
	case c.Unasked > 0 && !c.GaveUp:
		message := "The chooser reached its limit, and was not asked about " + phrase.Count(c.Unasked, "message") + "."
		f.add("chooser-limit", nil, message, "Raise --chooser-calls.")
	case c.Calls+c.Unasked == 0:
		f.add("empty-catalog", nil, "The catalog is empty, so the chooser was never asked.",
			"Run skillcue list to see each skill's kind.")
	}
}

func (f *finder) unscoredLabels() {
	if unknown := lists.Map(f.Labels.Unknown, func(name Count) string { return name.Text }); unknown != nil {
		const remedy = "Compare the names with skillcue list. These labels are not scored."
		message := "The labels name " + phrase.Count(len(unknown), "skill") + " that did not load: "
		f.add("unknown-label", nil, message, remedy).endWith(unknown, mostNamed, ".")
	}
	chosenByModel := map[string]bool{}
	for _, s := range f.Skills {
		chosenByModel[s.Name] = s.Status.isUnplayed() && s.Kind == skill.OnDemand
	}
	var names []string
	labels := 0
	for _, s := range f.Labels.Skills {
		if chosenByModel[s.Name] && s.Unmeasured > 0 {
			names = append(names, s.Name)
			labels += s.Unmeasured
		}
	}
	if labels > 0 && f.Chooser == nil && f.Ranking == nil {
		const remedy = "Add --rank to see which share words with their messages, or --chooser-url to ask a model. " +
			"skillcue suggest tells whether triggers would do."
		message := phrase.Count(labels, "label") + " cannot be scored, since the model chooses "
		f.add("needs-chooser", nil, message, remedy).endWith(names, mostNamed, " by description.")
	}
}

func (f *finder) mostMisses() {
	s := slices.MaxFunc(f.Labels.Skills, func(a, b Score) int { return a.Misses - b.Misses })
	if s.Misses == 0 {
		return
	}
	misses := lists.Keep(f.Labels.Mistakes, func(m Mistake) bool { return m.Skill == s.Name && m.Miss })
	remedy := "skillcue suggest finds the triggers to add, and measures them."
	if words := recurringWords(misses); words != "" {
		remedy = "These messages use " + words + ". " + remedy
	}
	if f.Chooser != nil {
		remedy += " Its description may need those words too."
	} else if misses[0].Trigger != "" {
		remedy = fmt.Sprintf("This one almost matched %q. %s", misses[0].Trigger, remedy)
	}
	message := fmt.Sprintf("%s missed %s of %s labelled for it%s.", s.Name, phrase.Number(s.Misses),
		phrase.Count(s.Misses+s.Hits, "message"), others(f.Labels.Total.Misses-s.Misses, "miss"))
	f.add("misses", &misses[0].Sample, message, remedy)
}

func (f *finder) mostFalseFires() {
	s := slices.MaxFunc(f.Labels.Skills, func(a, b Score) int { return a.FalseFires - b.FalseFires })
	if s.FalseFires == 0 {
		return
	}
	fires := lists.Keep(f.Labels.Mistakes, func(m Mistake) bool { return m.Skill == s.Name && !m.Miss })
	var triggers counter
	for _, m := range fires {
		for _, text := range append([]string{m.Trigger}, m.OtherKeywords...) {
			triggers.add(text)
		}
	}
	worst := triggers.top(1)[0].Text
	first := &fires[max(slices.IndexFunc(fires, func(m Mistake) bool { return m.Trigger == worst }), 0)]
	remedy := fmt.Sprintf("Narrow %q, or correct the labels.", worst)
	if first.Cause == ByChooser {
		remedy = "Say in its description when not to use it."
	}
	message := fmt.Sprintf("%s fired on %s not labelled for it%s.",
		s.Name, phrase.Count(s.FalseFires, "message"), others(f.Labels.Total.FalseFires-s.FalseFires, "false fire"))
	f.add("false-fires", &first.Sample, message, remedy)
}

func others(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return "; other skills have " + phrase.Count(n, noun)
}

// recurringWords lists the words that the most of these messages share.
func recurringWords(mistakes []Mistake) string {
	var words counter
	for _, m := range mistakes {
		seen := map[string]bool{}
		for _, term := range terms.Of(m.Sample.Before + m.Sample.Match + m.Sample.After) {
			if !seen[term.Word] {
				words.add(term.Word)
			}
			seen[term.Word] = true
		}
	}
	recurring := lists.Keep(words.top(mostNamed), func(word Count) bool { return word.Count > 1 })
	return phrase.List(lists.Map(recurring, func(word Count) string { return strconv.Quote(word.Text) }), mostNamed)
}

func (f *finder) heavyAlwaysOn() {
	const leastTokens, most = 1000, 2
	isHeavy := func(s Skill) bool { return s.Status == AlwaysOn && s.BodyTokens >= leastTokens }
	for _, s := range lists.Head(lists.Keep(f.Skills, isHeavy), most) {
		message := fmt.Sprintf("%s puts %s into every conversation.",
			cmp.Or(s.Source, s.Name), phrase.Count(s.BodyTokens, "token"))
		const remedy = "Move what only some tasks need into path rules or skills. --base then shows what that saved."
		f.add("heavy-always-on", nil, message, remedy).Tokens = float64(s.BodyTokens)
	}
}

func (f *finder) catalog() {
	const leastTokens, leastShare = 500, 0.5
	const seePrompt = " skillcue prompt shows what the model reads."
	isExplained := len(f.Unused) > 0 || len(f.Skills) == 1
	if c := f.Cost; c.Catalog >= leastTokens && c.Catalog >= leastShare*c.Total && !isExplained {
		message := fmt.Sprintf("The catalog is %s of the cost: %s in every conversation, whatever fires.",
			phrase.Percent(c.Catalog/c.Total), phrase.Count(int(c.Catalog), "token"))
		const remedy = "Disable the skills that nobody uses, and shorten descriptions."
		f.add("catalog-cost", nil, message, remedy+seePrompt).Tokens = c.Catalog
	}
	cuts := lists.Keep(f.Diagnostics, func(d skill.Diagnostic) bool { return d.Code == skill.CodeCatalogBudget })
	if len(cuts) > 0 {
		message := "The catalog is over its budget, which cuts " + phrase.Count(len(cuts), "description") + "."
		f.add("catalog-budget", nil, message, "Shorten descriptions, disable skills, or raise --budget."+seePrompt)
	}
}
