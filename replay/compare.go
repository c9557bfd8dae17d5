package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skillcue/skillcue/replay/internal/transcript"
)

// A Comparison is what a second project did with the same messages. Skills are
// paired by name, and a fire that only moves within its conversation is no change.
type Comparison struct {
	// Gained counts the fires that only the second project has, and Lost those that
	// only the first has. The chooser's choices count where it answered for both.
	Gained int `json:"gained"`
	Lost   int `json:"lost"`
	// TokenChange is the second project's Cost.Total less the first's.
	TokenChange float64  `json:"token_change_per_conversation"`
	Changes     []Change `json:"changes"` // the largest first
	Outcome
}

// A Change is how one skill differs in the second project.
type Change struct {
	Name   string `json:"name"`
	Gained int    `json:"gained"`
	Lost   int    `json:"lost"`
	// Tokens is the change over all conversations, always-on text included.
	Tokens        int      `json:"tokens"`
	GainedSamples []Sample `json:"gained_samples,omitempty"`
	LostSamples   []Sample `json:"lost_samples,omitempty"`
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
	waiting map[*conversation][]unmatched
	seen    int
	// sampled counts the waiting samples, by name and direction, to bound them.
	sampled map[unmatched]int
	byName  map[string]*Change
}

func (c *changes) of(name string) *Change {
	if c.byName == nil {
		c.byName = map[string]*Change{}
	}
	if c.byName[name] == nil {
		c.byName[name] = &Change{Name: name}
	}
	return c.byName[name]
}

// compare takes what one event brought into each project.
func (c *changes) compare(conv *conversation, e *transcript.Event, arrived [maxProjects][]arrival, bothAnswered bool) {
	if len(arrived[0])+len(arrived[1]) == 0 {
		return
	}
	if c.waiting == nil {
		c.waiting, c.sampled = map[*conversation][]unmatched{}, map[unmatched]int{}
	}
	list := c.waiting[conv]
	for side, arrivals := range arrived {
		for _, a := range arrivals {
			if a.cause == ByChooser && !bothAnswered {
				continue
			}
			key := unmatched{name: a.Name, gained: side == 1}
			if at := slices.IndexFunc(list, func(u unmatched) bool { return u.name == key.name && u.gained != key.gained }); at >= 0 {
				if list[at].sample != nil {
					c.sampled[unmatched{name: key.name, gained: !key.gained}]--
				}
				list = slices.Delete(list, at, at+1)
				continue
			}
			u := key
			c.seen++
			if c.sampled[key] < c.sampler.most {
				c.sampled[key]++
				u.sample = new(c.sampler.cut(e, a.span, a.in))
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
		if u.sample != nil {
			*samples = append(*samples, *u.sample)
		}
	}
}

func (c *changes) comparison(first *Outcome, second Outcome) *Comparison {
	c.settleAll()
	for _, s := range first.Skills {
		c.of(s.Name).Tokens -= s.Tokens + s.AlwaysOnTokens
	}
	for _, s := range second.Skills {
		c.of(s.Name).Tokens += s.Tokens + s.AlwaysOnTokens
	}
	out := &Comparison{TokenChange: second.Cost.Total - first.Cost.Total, Changes: []Change{}, Outcome: second}
	for _, change := range c.byName {
		if change.Gained+change.Lost > 0 || change.Tokens != 0 {
			out.Changes = append(out.Changes, *change)
			out.Gained += change.Gained
			out.Lost += change.Lost
		}
	}
	slices.SortFunc(out.Changes, func(a, b Change) int {
		return cmp.Or(b.Gained+b.Lost-a.Gained-a.Lost, max(b.Tokens, -b.Tokens)-max(a.Tokens, -a.Tokens), cmp.Compare(a.Name, b.Name))
	})
	return out
}
