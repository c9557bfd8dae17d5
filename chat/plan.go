package chat

import (
	"slices"
	"strings"
)

// A Plan is what a history lacks.
type Plan struct {
	// Append[i] is the texts to append to message i.
	Append map[int][]string
	// Insert[i] is the texts to put before message i, or at the end if there is no
	// such message, each as a message in the user's role. None parts a tool call
	// from the results that follow it.
	Insert map[int][]string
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

// missing returns the additions that an aligned history does not hold.
func (c *Chat) missing(history []Message) Plan {
	held := map[string]int{}
	for _, m := range history {
		for _, text := range m.Holds {
			held[text]++
		}
	}
	plan := Plan{Append: map[int][]string{}, Insert: map[int][]string{}}
	for i, e := range c.entries {
		after := i
		for len(e.Added) > 0 && after < len(history) && history[after].Role == Results {
			after++
		}
		for _, a := range e.Added {
			// The host may have wrapped a tool's result in text of its own.
			wraps := func(m Message) bool {
				return slices.ContainsFunc(m.Holds, func(text string) bool { return strings.Contains(text, a.Text) })
			}
			switch {
			case held[a.Text] > 0:
				held[a.Text]--
			case slices.ContainsFunc(history[i:after], wraps):
			case a.Own || e.Role == Assistant || i == 0:
				plan.Insert[after] = append(plan.Insert[after], a.Text)
			default:
				plan.Append[i-1] = append(plan.Append[i-1], a.Text)
			}
		}
	}
	return plan
}
