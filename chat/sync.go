package chat

import (
	"context"
	"slices"
)

// Sync takes the history that the model is about to see, and returns what to add to it.
func (c *Chat) Sync(ctx context.Context, history []Message) (plan Plan, err error) {
	err = c.update(func() error {
		if end := c.newSummary(history); end > 0 {
			if err := c.compact(ctx, history[:end], history[end:]); err != nil {
				return err
			}
		}
		c.align(history)
		for i := range c.entries {
			if e := &c.entries[i]; e.unmatched {
				e.unmatched = false
				if e.undo != nil {
					e.undo = c.checkpoint()
				}
				if err := c.match(ctx, e.message, e); err != nil {
					return err
				}
			}
		}
		plan = c.missing(history)
		return nil
	})
	return plan, err
}

// Reply records the model's answer, before the tools that it calls are run. Sync
// does the same for a history that ends with it.
func (c *Chat) Reply(m Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := newEntry(m)
	e.undo = c.checkpoint()
	c.entries = append(c.entries, e)
}

// match asks the engine about m, and keeps the answer in e.
func (c *Chat) match(ctx context.Context, m Message, e *entry) error {
	for _, call := range m.Calls {
		if _, err := c.touch(ctx, c.paths(call), e); err != nil {
			return err
		}
	}
	if m.Typed == "" {
		return nil
	}
	result, err := c.conv.Message(ctx, m.Typed)
	c.keep(e, result)
	return err
}

// align makes entries[i+1] the entry of history[i].
func (c *Chat) align(history []Message) {
	whole := c.summaryForgotten(history) && c.takeBack(1)
	seen, end := c.locate(history)
	if c.takeBack(end) {
		seen, end = c.locate(history)
		c.takeBack(end)
	}
	answered := len(history)
	for answered > 0 && history[answered-1].Role != Assistant {
		answered--
	}
	for whole && answered > 0 && seen[answered-1] == 0 { // what followed the summary was taken back with it
		answered--
	}
	old, next := c.entries, 1
	c.entries = append(make([]entry, 0, len(history)+1), old[0])
	skipTo := func(at int) {
		for ; next < at; next++ {
			c.last().adopt(old[next])
		}
	}
	var answer entry
	for i, m := range history {
		m.Calls = answer.ran(m.Calls)
		if m.Role == Assistant {
			answer = old[seen[i]]
		}
		if at := seen[i]; at > 0 {
			skipTo(at)
			next++
			c.entries = append(c.entries, old[at])
			c.last().message = m
			continue
		}
		e := newEntry(m)
		e.unmatched = i >= answered
		if next >= end {
			skipTo(len(old))
			if m.Role == User {
				c.seal() // only the last turn can be taken back, which keeps saved state small
			}
			e.undo = c.checkpoint()
		}
		c.entries = append(c.entries, e)
	}
	skipTo(len(old))
}

// locate returns the index of each message's entry, or 0 if it has none, and the
// index after the last entry that it found.
func (c *Chat) locate(history []Message) (seen []int, end int) {
	seen, end = make([]int, len(history)), 1
	for i, m := range history {
		key := m.key()
		isSame := func(e entry) bool { return e.Key == key && e.Role == m.Role }
		if at := slices.IndexFunc(c.entries[end:], isSame); at >= 0 {
			seen[i] = end + at
			end = seen[i] + 1
		}
	}
	return seen, end
}

// takeBack undoes as many of the entries from index from on as can be undone,
// and reports whether a compaction was among them.
func (c *Chat) takeBack(from int) bool {
	for i := from; i < len(c.entries); i++ {
		if e := c.entries[i]; e.undo != nil {
			c.conv.Rollback(*e.undo)
			if e.Replaced != nil {
				c.entries = slices.Clone(e.Replaced)
				return true
			}
			c.entries = c.entries[:i]
		}
	}
	return false
}
