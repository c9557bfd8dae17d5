package chat

import (
	"context"
	"maps"
	"slices"
)

// Settle takes the history as it was really sent, with the model's answer at its end. It is
// for an adapter that puts text into tool results by itself. From then on Sync plans each
// such text into the same result, and a text that could not be sent after the answer, so
// that nothing changes in what the model has answered.
func (c *Chat) Settle(ctx context.Context, sent []Message) error {
	if _, err := c.Sync(ctx, sent); err != nil {
		return err
	}
	return c.update(func() error {
		if len(c.entries) != len(sent)+1 {
			return nil // another history has come between
		}
		for i := range c.entries {
			e := &c.entries[i]
			e.Added = slices.Clone(e.Added)
			for j := range e.Added {
				e.Added[j].findIn(sent[i:])
			}
		}
		for _, g := range c.gaps(sent) {
			if g.before < len(sent) {
				g.Delay = len(sent) - g.entry
			}
		}
		return nil
	})
}

// findIn notes the result that carries a, among those that come next after its delay.
func (a *addition) findIn(later []Message) {
	for _, m := range later[min(a.Delay, len(later)):] {
		if m.Role != Results {
			return
		}
		for _, id := range slices.Sorted(maps.Keys(m.Results)) {
			if at := slices.Index(m.Results[id], a.Text); at >= 0 && a.In == "" {
				a.In, a.At = id, at
			}
		}
	}
}
