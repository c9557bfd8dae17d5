package replay

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/rank"
	"github.com/skillcue/skillcue/trigger"
)

// A probe is what a message does to a conversation that has just begun. Probes
// need no state, so they are made on every core. Most messages have none.
//
// A conversation that is itself still fresh takes over the probe's. Any other
// gets the message again, unless the engine had nothing to do for it.
type probe struct {
	conv   *skillcue.Conversation // nil if the engine had nothing to do
	result skillcue.Result
	err    error

	// found has one occurrence of each keyword that counts: in prose, if it has one there.
	found map[keywordRef]trigger.Occurrence
	// near holds the near misses of the rules that did not match.
	near []trigger.NearMiss
	// closest is set if descriptions are ranked.
	closest []rank.Match
}

type keywordRef struct{ rule, keyword int }

// newProber returns a function for one goroutine.
func (p *project) newProber(ctx context.Context) func(message string) *probe {
	match := p.newMatcher(ctx)
	if p.ranker == nil {
		return match
	}
	return func(message string) *probe {
		pr := cmp.Or(match(message), &probe{})
		pr.closest = p.ranker.index.Search(message, rankDepth)
		return pr
	}
}

func (p *project) newMatcher(ctx context.Context) func(message string) *probe {
	conv := p.skills.NewConversation()
	start := conv.Checkpoint()
	var near []trigger.NearMiss
	return func(message string) *probe {
		result, err := conv.Message(ctx, message)
		near = p.near.Find(near[:0], message)
		if err == nil && conv.Checkpoint() == start {
			if len(near) == 0 {
				return nil
			}
			return &probe{near: slices.Clone(near)}
		}
		// Only the sizes of the texts matter, and many probes wait at once.
		result.Text = ""
		for i := range result.Fired {
			result.Fired[i].Text = ""
		}
		pr := &probe{conv: conv, result: result, err: err, found: map[keywordRef]trigger.Occurrence{}}
		conv = p.skills.NewConversation()
		start = conv.Checkpoint() // a checkpoint equals only those of its own conversation

		matched := map[int]bool{}
		for o := range p.matcher.Occurrences(message) {
			ref := keywordRef{o.Rule, o.Keyword}
			first, seen := pr.found[ref]
			if o.Counts && (!seen || first.Place != trigger.InProse && o.Place == trigger.InProse) {
				pr.found[ref], matched[o.Rule] = o, true
			}
		}
		for _, miss := range near {
			if !matched[miss.Rule] {
				pr.near = append(pr.near, miss)
			}
		}
		return pr
	}
}

// locate returns where to show the keyword that fired t, and whether none of t's
// keywords stands in prose.
func (pr *probe) locate(t *tally, keyword string) (at trigger.Occurrence, urlOrCode bool) {
	urlOrCode = true
	keywords := keywordsOf(t.skill)
	for k := range keywords {
		if pr.found[keywordRef{t.rule, k}].Place == trigger.InProse {
			urlOrCode = false
		}
	}
	return pr.found[keywordRef{t.rule, slices.Index(keywords, keyword)}], urlOrCode
}
