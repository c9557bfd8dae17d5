package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/skill"
)

// A Comparison is what a second project did with the same messages. Skills are
// paired by name, and a fire that only moves within its conversation is no change.
type Comparison struct {
	// IsBase is set if the second project is the state before the change. Otherwise it is the state after.
	IsBase bool `json:"is_base"`
	// Gained counts the fires that there are only after the change, and Lost those that
	// there were only before. The chooser's choices count where it answered for both.
	Gained int `json:"gained"`
	Lost   int `json:"lost"`
	// TokenChange is Cost.Total after the change, less that before.
	TokenChange float64  `json:"token_change_per_conversation"`
	Changes     []Change `json:"changes"` // the largest first
	// Verdict is "better", "worse", "mixed" or "same", by the misses and the false fires and,
	// where they disagree, by F1. It is empty if no label could be scored.
	Verdict string `json:"verdict,omitempty"`

	Outcome
}

// A Change is how one skill differs after the change.
type Change struct {
	Name   string `json:"name"`
	Gained int    `json:"gained"`
	Lost   int    `json:"lost"`
	// Right and Wrong count those of both that a label speaks of.
	Right int `json:"right"`
	Wrong int `json:"wrong"`
	// FirstGained and FirstLost count its labels for which it comes first in the [Ranking] on one side only.
	FirstGained int `json:"first_gained,omitempty"`
	FirstLost   int `json:"first_lost,omitempty"`
	// Cause says if the skill is new, gone, or of another kind.
	Cause string `json:"cause,omitempty"`
	// Tokens is the change over all conversations, always-on text included.
	Tokens int `json:"tokens"`
	// The samples are the first few, and all that have a judgement.
	GainedSamples []Sample `json:"gained_samples,omitempty"`
	LostSamples   []Sample `json:"lost_samples,omitempty"`
}

// Sides returns the outcomes before and after the change. With no comparison, they are the same.
func (r *Report) Sides() (before, after *Outcome) {
	switch {
	case r.Against == nil:
		return &r.Outcome, &r.Outcome
	case r.Against.IsBase:
		return &r.Against.Outcome, &r.Outcome
	}
	return &r.Outcome, &r.Against.Outcome
}

// After returns the report with the state after the change as its own Outcome, and
// with the findings that hold then.
func (r *Report) After() *Report {
	if r.Against == nil || r.Against.IsBase {
		return r
	}
	turned, comparison := *r, *r.Against
	turned.Outcome, turned.Against = comparison.Outcome, &comparison
	comparison.Outcome, comparison.IsBase = r.Outcome, true
	limits := lists.Keep(r.Findings, func(f Finding) bool { return f.Code == codeCountLimit })
	turned.Findings = append(limits, findings(&turned)...)
	return &turned
}

// An unmatched is a fire of one project that the other may yet match.
type unmatched struct {
	name   string
	gained bool
	order  int
	sample *Sample // nil if there are enough already
}

type changes struct {
	sampler sampler
	isBase  bool
	waiting map[*conversation][]unmatched
	seen    int
	// sampled counts the waiting samples, by name and direction, to bound them.
	sampled map[unmatched]int
	byName  map[string]*Change
}

func newChanges(samples sampler, isBase bool) changes {
	return changes{
		sampler: samples, isBase: isBase,
		waiting: map[*conversation][]unmatched{}, sampled: map[unmatched]int{}, byName: map[string]*Change{},
	}
}

func (c *changes) of(name string) *Change {
	if c.byName[name] == nil {
		c.byName[name] = &Change{Name: name}
	}
	return c.byName[name]
}

// compare takes what one event brought into each project.
func (c *changes) compare(conv *conversation, e *transcript.Event, arrived [maxProjects][]arrival, sides []*project) {
	if len(arrived[0])+len(arrived[1]) == 0 {
		return
	}
	list, bothAnswered := c.waiting[conv], sides[0].turn.answered && sides[1].turn.answered
	for side, arrivals := range arrived {
		for _, a := range arrivals {
			if a.cause == ByChooser && !bothAnswered {
				continue
			}
			key := unmatched{name: a.Name, gained: (side == 1) != c.isBase}
			isOpposite := func(u unmatched) bool { return u.name == key.name && u.gained != key.gained }
			if at := slices.IndexFunc(list, isOpposite); at >= 0 {
				if list[at].sample != nil {
					c.sampled[unmatched{name: key.name, gained: !key.gained}]--
				}
				list = slices.Delete(list, at, at+1)
				continue
			}
			u := key
			c.seen++
			if said := sides[side].expectationOf(a.Name); said != unsaid || c.sampled[key] < c.sampler.most {
				c.sampled[key]++
				u.sample = new(c.sampler.cut(e, a.span, a.in))
				u.sample.Judgement = judgement(said, u.gained)
			}
			u.order = c.seen
			list = append(list, u)
		}
	}
	c.waiting[conv] = list
	if len(list) == 0 {
		delete(c.waiting, conv)
	}
}

// compareRanks takes the expected skills that came first for one message, in each project.
func (c *changes) compareRanks(firsts [maxProjects][]string) {
	for side, names := range firsts {
		for _, name := range names {
			switch {
			case slices.Contains(firsts[1-side], name):
			case (side == 1) != c.isBase:
				c.of(name).FirstGained++
			default:
				c.of(name).FirstLost++
			}
		}
	}
}

func judgement(w expectation, isGained bool) string {
	switch {
	case w == unsaid:
		return ""
	case (w == wanted) == isGained:
		return "right"
	}
	return "wrong"
}

// settle counts what a conversation that has ended left unmatched.
func (c *changes) settle(conv *conversation) {
	c.count(c.waiting[conv])
	delete(c.waiting, conv)
}

func (c *changes) settleAll() {
	all := slices.Concat(slices.Collect(maps.Values(c.waiting))...)
	slices.SortFunc(all, func(a, b unmatched) int { return a.order - b.order })
	c.count(all)
	clear(c.waiting)
}

func (c *changes) count(list []unmatched) {
	for _, u := range list {
		change := c.of(u.name)
		n, samples := &change.Lost, &change.LostSamples
		if u.gained {
			n, samples = &change.Gained, &change.GainedSamples
		}
		*n++
		if u.sample == nil {
			continue
		}
		*samples = append(*samples, *u.sample)
		switch u.sample.Judgement {
		case "right":
			change.Right++
		case "wrong":
			change.Wrong++
		}
	}
}

func (c *changes) comparison(first *Outcome, second Outcome) *Comparison {
	c.settleAll()
	before, after := first, &second
	if c.isBase {
		before, after = after, before
	}
	kinds := map[string]skill.Kind{}
	for _, s := range before.Skills {
		change := c.of(s.Name)
		change.Tokens -= s.Tokens + s.AlwaysOnTokens
		change.Cause, kinds[s.Name] = "it no longer loads", s.Kind
	}
	for _, s := range after.Skills {
		change := c.of(s.Name)
		change.Tokens += s.Tokens + s.AlwaysOnTokens
		switch was := kinds[s.Name]; was {
		case s.Kind:
			change.Cause = ""
		case "":
			change.Cause = "it is new"
		default:
			change.Cause = fmt.Sprintf("its kind went from %s to %s", was, s.Kind)
		}
	}
	out := &Comparison{
		IsBase: c.isBase, TokenChange: after.Cost.Total - before.Cost.Total, Changes: []Change{},
		Verdict: verdict(before.Labels, after.Labels), Outcome: second,
	}
	for _, change := range c.byName {
		moves := change.Gained + change.Lost + change.FirstGained + change.FirstLost
		if moves > 0 || change.Tokens != 0 || change.Cause != "" {
			out.Changes = append(out.Changes, *change)
			out.Gained += change.Gained
			out.Lost += change.Lost
		}
	}
	slices.SortFunc(out.Changes, func(a, b Change) int {
		byTokens := max(b.Tokens, -b.Tokens) - max(a.Tokens, -a.Tokens)
		return cmp.Or(b.Gained+b.Lost-a.Gained-a.Lost, byTokens, cmp.Compare(a.Name, b.Name))
	})
	return out
}

func verdict(before, after *Labels) string {
	if before == nil || before.Total.F1 == nil && after.Total.F1 == nil {
		return ""
	}
	misses, falseFires := after.Total.Misses-before.Total.Misses, after.Total.FalseFires-before.Total.FalseFires
	switch {
	case misses == 0 && falseFires == 0:
		return "same"
	case misses <= 0 && falseFires <= 0:
		return "better"
	case misses >= 0 && falseFires >= 0:
		return "worse"
	}
	const clearly = 0.05
	switch gain := *cmp.Or(after.Total.F1, new(0.0)) - *cmp.Or(before.Total.F1, new(0.0)); {
	case gain > clearly:
		return "better"
	case gain < -clearly:
		return "worse"
	}
	return "mixed"
}
