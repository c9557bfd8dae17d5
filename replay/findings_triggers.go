package replay

import (
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/trigger"
)

// These findings need no labels. The thresholds keep chance from being reported.
const (
	leastURLOrCodeShare = 0.1  // of all fires
	leastCostlyFires    = 10   // of one keyword, in prose
	leastCostlyShare    = 0.15 // of the tokens that all such fires inject
	leastTogether       = 5    // conversations
	leastOverlap        = 0.7
)

func firstSample(samples []Sample, inProse bool) *Sample {
	isWanted := func(s Sample) bool { return (s.Place == trigger.InProse) == inProse }
	if at := slices.IndexFunc(samples, isWanted); at >= 0 {
		return &samples[at]
	}
	return nil
}

func (f *finder) urlOrCode() {
	skills := lists.Keep(f.Skills, func(s Skill) bool { return s.URLOrCode > 0 })
	slices.SortStableFunc(skills, func(a, b Skill) int { return b.URLOrCode - a.URLOrCode })
	var names []string
	fires, tokens := 0, 0
	for _, s := range skills {
		names = append(names, fmt.Sprintf("%s (%s)", s.Name, phrase.Number(s.URLOrCode)))
		fires, tokens = fires+s.URLOrCode, tokens+s.URLOrCodeTokens
	}
	if share(fires, f.Fires) < leastURLOrCodeShare {
		return
	}
	worst := slices.MaxFunc(skills[0].Triggers, func(a, b Trigger) int { return a.URLOrCode - b.URLOrCode })
	remedy := "Try --trigger-scope prose. " +
		"To keep it, put trigger-scope: prose in .skillcue.yaml or, under the universal profile, in the skill."
	if f.TriggerScope == trigger.ScopeProse {
		remedy = "These skills ask for that with trigger-scope: all. Remove the line to ignore URLs and code."
	}
	message := fmt.Sprintf("%s of %s came only from a URL or code, and cost %s: ",
		phrase.Number(fires), phrase.Count(f.Fires, "fire"), phrase.Count(tokens, "token"))
	found := f.add("url-or-code", firstSample(worst.Samples, false), message, remedy)
	found.endWith(names, 3, ".")
	found.Tokens = share(tokens, f.Conversations)
}

func (f *finder) isAllLabelled() bool { return f.Labels != nil && f.Labels.Messages == f.Messages }

// costlyKeywords points at the two keywords whose fires in prose cost the most.
// Only a reader can tell whether those fires are wanted.
func (f *finder) costlyKeywords() {
	if f.isAllLabelled() {
		return // the labels say so already
	}
	type keyword struct {
		Trigger
		skill         string
		fires, tokens int
	}
	var keywords []keyword
	all := 0 // tokens
	for _, s := range f.Skills {
		for _, t := range s.Triggers {
			if fires := t.Fires - t.URLOrCode; t.Cause == ByKeyword && fires > 0 && !isSlash(t.Text) {
				k := keyword{t, s.Name, fires, t.Tokens / t.Fires * fires}
				keywords, all = append(keywords, k), all+k.tokens
			}
		}
	}
	slices.SortStableFunc(keywords, func(a, b keyword) int { return b.tokens - a.tokens })
	isCostly := func(k keyword) bool { return k.fires >= leastCostlyFires && share(k.tokens, all) >= leastCostlyShare }
	for _, k := range lists.Head(lists.Keep(keywords, isCostly), 2) {
		message := fmt.Sprintf("%s fired %s on %q in prose, and cost %s.",
			k.skill, phrase.Count(k.fires, "time"), k.Text, phrase.Count(k.tokens, "token"))
		const remedy = "Read its samples. If they are about something else, trigger on a longer phrase."
		f.add("costly-keyword", firstSample(k.Samples, true), message, remedy).Tokens = share(k.tokens, f.Conversations)
	}
}

// nearMisses leaves out a keyword inside a longer word, which is mostly right not to fire.
func (f *finder) nearMisses() {
	type spelling struct {
		NearMiss
		skill, keyword string
	}
	var all []spelling
	for _, s := range f.Skills {
		for _, t := range s.Triggers {
			for _, miss := range t.NearMisses {
				// One message among thousands is chance; among a few dozen it is not.
				if miss.Kind != trigger.MissInsideWord && !isSlash(t.Text) && (miss.Messages > 1 || f.Messages < 100) {
					all = append(all, spelling{miss, s.Name, t.Text})
				}
			}
		}
	}
	if len(all) == 0 {
		return
	}
	slices.SortStableFunc(all, func(a, b spelling) int { return b.Messages - a.Messages })
	spellings := lists.Map(all, func(s spelling) string {
		messages := phrase.Count(s.Messages, "message")
		return fmt.Sprintf("%q for %q (%s, %s)", s.Forms[0].Text, s.keyword, s.skill, messages)
	})
	f.add("near-miss", firstSample(all[0].Samples, false), "Another spelling kept a skill from firing: ",
		"Add the spellings that should fire to the skill's triggers.").endWith(spellings, 2, ".")
}

func (f *finder) neverFired() {
	skills := lists.Keep(f.Skills, func(s Skill) bool { return s.Status == NeverFired })
	names := lists.Map(skills, func(s Skill) string { return s.Name })
	// Label files are written for a few skills, and say nothing of the others.
	if names != nil && !f.isAllLabelled() {
		const remedy = `If one should have, skillcue explain "MESSAGE" says why it did not.`
		message := phrase.Count(len(names), "skill") + " never fired in " + phrase.Count(f.Messages, "message") + ": "
		f.add("never-fired", nil, message, remedy).endWith(names, mostNamed, ".")
	}
}

func (f *finder) overlap() {
	for _, p := range f.Together {
		if p.Conversations >= leastTogether && p.Overlap >= leastOverlap {
			message := fmt.Sprintf("%s and %s fire together: in %s, %s of those that have either.",
				p.Skills[0], p.Skills[1], phrase.Count(p.Conversations, "conversation"), phrase.Percent(p.Overlap))
			f.add("fire-together", nil, message, "Merge them, or give each its own triggers.")
			return
		}
	}
}
