package replay

import (
	"fmt"
	"slices"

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
	if at := slices.IndexFunc(samples, func(s Sample) bool { return (s.Place == trigger.InProse) == inProse }); at >= 0 {
		return &samples[at]
	}
	return nil
}

func urlOrCode(r *Report) []Finding {
	skills := slices.DeleteFunc(slices.Clone(r.Skills), func(s Skill) bool { return s.URLOrCode == 0 })
	slices.SortStableFunc(skills, func(a, b Skill) int { return b.URLOrCode - a.URLOrCode })
	var names []string
	fires, tokens := 0, 0
	for _, s := range skills {
		names = append(names, fmt.Sprintf("%s (%s)", s.Name, phrase.Number(s.URLOrCode)))
		fires, tokens = fires+s.URLOrCode, tokens+s.URLOrCodeTokens
	}
	if share(fires, r.Fires) < leastURLOrCodeShare {
		return nil
	}
	worst := slices.MaxFunc(skills[0].Triggers, func(a, b Trigger) int { return a.URLOrCode - b.URLOrCode })
	remedy := "Try --trigger-scope prose. To keep it, put trigger-scope: prose in .skillcue.yaml or, under the universal profile, in the skill."
	if r.TriggerScope == trigger.ScopeProse {
		remedy = "These skills ask for that with trigger-scope: all. Remove the line to ignore URLs and code."
	}
	return Finding{
		Code: "url-or-code", Remedy: remedy, Sample: firstSample(worst.Samples, false),
		Message: fmt.Sprintf("%s of %s came only from a URL or code, and cost %s: ",
			phrase.Number(fires), phrase.Count(r.Fires, "fire"), phrase.Count(tokens, "token")),
	}.listing(names, 3, ".")
}

// costlyKeywords points at the two keywords whose fires in prose cost the most.
// Only a reader can tell whether those fires are wanted.
func costlyKeywords(r *Report) (found []Finding) {
	if r.Labels != nil && r.Labels.Messages == r.Messages {
		return nil // the labels say so already
	}
	type keyword struct {
		Trigger
		skill         string
		fires, tokens int
	}
	var keywords []keyword
	total := 0
	for _, s := range r.Skills {
		for _, t := range s.Triggers {
			if fires := t.Fires - t.URLOrCode; t.Cause == ByKeyword && fires > 0 && !isSlash(t.Text) {
				k := keyword{t, s.Name, fires, t.Tokens / t.Fires * fires}
				keywords, total = append(keywords, k), total+k.tokens
			}
		}
	}
	slices.SortStableFunc(keywords, func(a, b keyword) int { return b.tokens - a.tokens })
	for _, k := range keywords {
		if k.fires >= leastCostlyFires && share(k.tokens, total) >= leastCostlyShare && len(found) < 2 {
			found = append(found, Finding{
				Code: "costly-keyword", Sample: firstSample(k.Samples, true),
				Message: fmt.Sprintf("%s fired %s on %q in prose, and cost %s.", k.skill, phrase.Count(k.fires, "time"), k.Text, phrase.Count(k.tokens, "token")),
				Remedy:  "Read its samples. If they are about something else, trigger on a longer phrase.",
			})
		}
	}
	return found
}

// nearMisses leaves out a keyword inside a longer word, which is mostly right not to fire.
func nearMisses(r *Report) []Finding {
	type spelling struct {
		NearMiss
		skill, keyword string
	}
	var all []spelling
	for _, s := range r.Skills {
		for _, t := range s.Triggers {
			for _, miss := range t.NearMisses {
				// One message among thousands is chance; among a few dozen it is not.
				if miss.Kind != trigger.MissInsideWord && !isSlash(t.Text) && (miss.Messages > 1 || r.Messages < 100) {
					all = append(all, spelling{miss, s.Name, t.Text})
				}
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	slices.SortStableFunc(all, func(a, b spelling) int { return b.Messages - a.Messages })
	var spellings []string
	for _, s := range all {
		spellings = append(spellings, fmt.Sprintf("%q for %q (%s, %s)", s.Forms[0].Text, s.keyword, s.skill, phrase.Count(s.Messages, "message")))
	}
	return Finding{
		Code:    "near-miss",
		Message: "Another spelling kept a skill from firing: ",
		Remedy:  "Add the spellings that should fire to the skill's triggers.", Sample: firstSample(all[0].Samples, false),
	}.listing(spellings, 2, ".")
}

func neverFired(r *Report) []Finding {
	var names []string
	for _, s := range r.Skills {
		if s.Status == NeverFired {
			names = append(names, s.Name)
		}
	}
	// Label files are written for a few skills, and say nothing of the others.
	if names == nil || r.Labels != nil && r.Labels.Messages == r.Messages {
		return nil
	}
	return Finding{
		Code:    "never-fired",
		Message: phrase.Count(len(names), "skill") + " never fired in " + phrase.Count(r.Messages, "message") + ": ",
		Remedy:  `If one should have, skillcue explain "MESSAGE" says why it did not.`,
	}.listing(names, mostNamed, ".")
}

func overlap(r *Report) []Finding {
	at := slices.IndexFunc(r.Together, func(p Pair) bool { return p.Conversations >= leastTogether && p.Overlap >= leastOverlap })
	if at < 0 {
		return nil
	}
	pair := r.Together[at]
	return []Finding{{
		Code: "fire-together",
		Message: fmt.Sprintf("%s and %s fire together: in %s, %s of those that have either.",
			pair.Skills[0], pair.Skills[1], phrase.Count(pair.Conversations, "conversation"), phrase.Percent(pair.Overlap)),
		Remedy: "Merge them, or give each its own triggers.",
	}}
}
