package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/skill"
)

// outcome turns the counts into a result. It reads only the totals of r.
func (p *project) outcome(r *Report) Outcome {
	o := Outcome{
		Profile: p.skills.Profile().Name, Workdir: p.skills.Workdir(), TriggerScope: p.scope, Reached: p.reached,
		Cost: p.cost(r.Conversations), Skills: make([]Skill, len(p.tallies)), Together: p.together(),
		OtherInvocations: p.unloadedInvocations.top(maxCounted), Labels: p.labels.result(),
		Diagnostics: slices.Concat(p.skills.Loaded().Diagnostics, p.prompt.Diagnostics),
	}
	if p.chooser != nil {
		o.Chooser = &p.chooser.calls
	}
	if p.ranker != nil {
		o.Ranking = p.ranker.result()
	}
	alwaysOn := p.alwaysOnShares(int(o.Cost.AlwaysOn))
	for i, t := range p.tallies {
		o.Skills[i] = t.result(r.Conversations)
		o.Skills[i].AlwaysOnTokens = r.Conversations * alwaysOn[t]
		o.Skills[i].MeanTokens = float64(alwaysOn[t]) + share(t.Tokens, r.Conversations)
		isRecorded := t.isRecorded(r.Touches > 0, r.Calls > 0)
		o.Skills[i].Status = t.status(isRecorded, o.Chooser != nil && o.Chooser.Calls > o.Chooser.Errors)
		o.Fires += t.Fires
	}
	slices.SortStableFunc(o.Skills, func(a, b Skill) int {
		return cmp.Or(b.Tokens+b.AlwaysOnTokens-a.Tokens-a.AlwaysOnTokens, cmp.Compare(a.Name, b.Name))
	})
	return o
}

// alwaysOnShares divides the always-on blocks among their skills, so that the shares add up.
// Each has its body, and an equal part of the text around the bodies.
func (p *project) alwaysOnShares(total int) map[*tally]int {
	inPrompt := lists.Keep(p.tallies, func(t *tally) bool { return t.inPrompt })
	for _, t := range inPrompt {
		total -= t.BodyTokens
	}
	shares := map[*tally]int{}
	for i, t := range inPrompt {
		part := total / (len(inPrompt) - i)
		shares[t] = t.BodyTokens + part
		total -= part
	}
	return shares
}

func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func (p *project) cost(conversations int) Cost {
	c := Cost{Fired: share(p.fired, conversations), Invoked: share(p.invoked, conversations)}
	for _, block := range p.prompt.Blocks {
		if block.Catalog {
			c.Catalog += float64(block.Tokens)
		} else {
			c.AlwaysOn += float64(block.Tokens)
		}
	}
	c.Total, c.AllAlwaysOn = c.AlwaysOn+c.Catalog+c.Fired+c.Invoked, c.AlwaysOn
	for _, t := range p.tallies {
		if !t.inPrompt && t.Kind != skill.Always && !t.leftOut {
			c.AllAlwaysOn += float64(t.BodyTokens)
		}
	}
	return c
}

func (p *project) together() []Pair {
	const most = 20
	keys := slices.SortedFunc(maps.Keys(p.pairs), func(a, b [2]*tally) int {
		return cmp.Or(p.pairs[b]-p.pairs[a], a[0].index-b[0].index, a[1].index-b[1].index)
	})
	pairs := []Pair{}
	for _, key := range lists.Head(keys, most) {
		both := p.pairs[key]
		pairs = append(pairs, Pair{
			Skills: [2]string{key[0].Name, key[1].Name}, Conversations: both,
			Overlap: share(both, key[0].Conversations+key[1].Conversations-both),
		})
	}
	return pairs
}

func (t *tally) result(conversations int) Skill {
	const mostForms, mostCalls = 5, 10
	s := t.Skill
	s.Share = share(s.Conversations, conversations)
	if t.inPrompt {
		s.Conversations, s.Share = conversations, 1
	}
	for _, by := range t.triggers {
		out := by.Trigger
		out.Calls = by.calls.top(mostCalls)
		out.Share, out.Samples = share(out.Conversations, conversations), slices.Concat(out.Samples, by.elsewhere)
		for _, miss := range by.misses {
			miss.Forms = miss.forms.top(mostForms)
			out.NearMisses = append(out.NearMisses, miss.NearMiss)
		}
		slices.SortStableFunc(out.NearMisses, func(a, b NearMiss) int { return b.Messages - a.Messages })
		s.Triggers = append(s.Triggers, out)
	}
	return s
}

func (t *tally) status(isRecorded, chooserAnswered bool) Status {
	switch {
	case t.inPrompt:
		return AlwaysOn
	case t.Kind == skill.Always || t.leftOut:
		return LeftOut
	case t.needsModel && (!t.listed || !chooserAnswered):
		return t.useStatus()
	case t.Fires+t.Chosen > 0:
		return Fired
	case !isRecorded:
		return NotMeasurable
	case t.Kind == skill.Path, t.needsModel, len(t.skill.TriggerBefore) > 0:
		return NeverFired
	case slices.ContainsFunc(keywordsOf(t.skill), func(keyword string) bool { return !isSlash(keyword) }):
		return NeverFired
	}
	return SlashOnly
}

func isSlash(keyword string) bool { return strings.HasPrefix(keyword, "/") }
