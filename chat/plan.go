package chat

import (
	"cmp"
	"slices"
	"strings"
)

// A Plan is what a history lacks.
type Plan struct {
	// Append[i] is the texts to append to message i.
	Append map[int][]string `json:"append"`
	// Insert[i] is the texts to put before message i, or at the end if there is no
	// such message, each as a message in the user's role. None parts a tool call
	// from the results that follow it.
	Insert map[int][]string `json:"insert"`
	// IntoResult[id] is the texts to append to the result of a call, where [Chat.Settle]
	// found them. [Apply] leaves them to the adapter.
	IntoResult map[string][]string `json:"into_result,omitempty"`
}

// Apply returns a host's messages with the plan carried out, and leaves them as they
// were. Message i of the plan is messages[origin[i]]. Appended returns a longer copy
// of a message, and own makes a new one.
func Apply[M any](plan Plan, messages []M, origin []int, appended func(M, []string) M, own func(string) M) []M {
	out, next := make([]M, 0, len(messages)+len(plan.Insert)), 0
	for i, at := range append(slices.Clip(origin), len(messages)) {
		out = append(out, messages[next:at]...)
		next = at
		for _, text := range plan.Insert[i] {
			out = append(out, own(text))
		}
		if texts := plan.Append[i]; len(texts) > 0 {
			out = append(out, appended(messages[at], texts))
			next++
		}
	}
	return out
}

// A gap is an addition that a history lacks.
type gap struct {
	*addition
	entry  int
	before int // the index of the message that it belongs before
}

// gaps returns the additions that an aligned history does not hold.
func (c *Chat) gaps(history []Message) (gaps []gap) {
	held := map[string]int{}
	for _, m := range history {
		for _, text := range m.Holds {
			held[text]++
		}
	}
	for i, e := range c.entries {
		for j := range e.Added {
			a := &e.Added[j]
			before := min(i+a.Delay, len(history))
			for before < len(history) && history[before].Role == Results {
				before++
			}
			// The host may have wrapped a tool's result in text of its own.
			wraps := func(m Message) bool {
				return slices.ContainsFunc(m.Holds, func(text string) bool { return strings.Contains(text, a.Text) })
			}
			switch {
			case held[a.Text] > 0:
				held[a.Text]--
			case a.Held != nil && slices.ContainsFunc(history, wraps):
			case !slices.ContainsFunc(history[i:before], wraps):
				gaps = append(gaps, gap{a, i, before})
			}
		}
	}
	return gaps
}

// missing plans the additions that an aligned history does not hold.
func (c *Chat) missing(history []Message) Plan {
	plan := Plan{Append: map[int][]string{}, Insert: map[int][]string{}}
	gaps := c.gaps(history)
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(a.At, b.At) })
	for _, g := range gaps {
		answers := func(m Message) bool { return m.Results[g.In] != nil }
		switch {
		case g.In != "" && slices.ContainsFunc(history, answers):
			if plan.IntoResult == nil {
				plan.IntoResult = map[string][]string{}
			}
			plan.IntoResult[g.In] = append(plan.IntoResult[g.In], g.Text)
		case g.Own || g.Delay > 0 || c.entries[g.entry].Role == Assistant || g.entry == 0:
			plan.Insert[g.before] = append(plan.Insert[g.before], g.Text)
		default:
			plan.Append[g.entry-1] = append(plan.Append[g.entry-1], g.Text)
		}
	}
	return plan
}
