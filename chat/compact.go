package chat

import (
	"context"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
)

// Compact records that summary has replaced the history. Nothing in it is matched.
func (c *Chat) Compact(ctx context.Context, summary []Message) error {
	return c.update(func() error { return c.compact(ctx, summary, nil) })
}

// newSummary returns the index after the last summary in history if that has not
// been seen, and otherwise 0.
func (c *Chat) newSummary(history []Message) int {
	for i, m := range slices.Backward(history) {
		if !m.Summary {
			continue
		}
		key := m.key()
		if slices.ContainsFunc(c.entries, func(e entry) bool { return e.Key == key }) {
			break
		}
		return i + 1
	}
	return 0
}

// summaryForgotten reports whether history starts as it did before a summary that can be taken back.
func (c *Chat) summaryForgotten(history []Message) bool {
	if len(history) == 0 || slices.ContainsFunc(c.entries, func(e entry) bool { return e.Invoked }) {
		return false
	}
	first := history[0].key()
	for entries, summaries := c.entries, 0; len(entries) > 1; entries, summaries = entries[1].Replaced, summaries+1 {
		if entries[1].Key == first {
			return summaries > 0
		}
	}
	return false
}

// forgetOlderSummaries makes all summaries but the last final, so that the record does not grow for ever.
func (c *Chat) forgetOlderSummaries() {
	isSummary := func(e entry) bool { return e.Replaced != nil }
	last := slices.IndexFunc(c.entries, isSummary)
	if last < 0 {
		return
	}
	if older := slices.IndexFunc(c.entries[last].Replaced, isSummary); older >= 0 {
		replaced := slices.Clone(c.entries[last].Replaced)
		replaced[older].undo, replaced[older].Replaced = nil, nil
		c.entries[last].Replaced = replaced
	}
}

// withReplaced returns entries, with those that a summary has replaced before it.
func withReplaced(entries []entry) (all []entry) {
	for _, e := range entries {
		all = append(append(all, withReplaced(e.Replaced)...), e)
	}
	return all
}

// compact starts the record again from summary, which rest follows. What the
// model has yet to answer must not be lost in the summary, so it is matched again.
func (c *Chat) compact(ctx context.Context, summary, rest []Message) error {
	waiting := c.takeBackUnanswered()
	unread, undo := c.last().Added, c.checkpoint()
	replaced := c.entries
	c.entries = []entry{{Opened: true}}
	for _, m := range summary {
		c.entries = append(c.entries, newEntry(m))
	}
	if len(summary) > 0 {
		c.entries[1].undo, c.entries[1].Replaced = undo, replaced
	}

	var back entry
	restored, err := c.restore(ctx, &back)
	if err != nil {
		return err
	}
	for _, a := range unread {
		if a.Held != nil && restored.Rearmed {
			continue // the call is held again, if the model makes it again
		}
		if a.Path != "" && restored.Rearmed {
			// The rule must count as fired again, or the next touch would repeat it.
			if _, err := c.touch(ctx, []file{{path: a.Path}}, &back); err != nil {
				return err
			}
		} else if !back.has(a.Text) && !hasPart(restored, a.Text) {
			back.add(a.Text, skillcue.InOwnMessage)
		}
	}
	for _, e := range waiting {
		if slices.ContainsFunc(rest, func(m Message) bool { return m.key() == e.Key }) {
			continue
		}
		if e.message.Role == "" { // saved state has no message, only what was added to it
			back.adopt(e)
		} else if err := c.match(ctx, e.message, &back); err != nil {
			return err
		}
	}
	c.last().adopt(back)
	return nil
}

// takeBackUnanswered removes and returns the entries after the model's last answer,
// as far as they can be taken back.
func (c *Chat) takeBackUnanswered() []entry {
	from := len(c.entries)
	for ; from > 1; from-- {
		if e := c.entries[from-1]; e.Role == Assistant || e.undo == nil || e.Replaced != nil {
			break
		}
	}
	waiting := slices.Clone(c.entries[from:])
	c.takeBack(from)
	return waiting
}

// restore adds to e what the engine puts back after a compaction. The opening blocks
// that stand in the system prompt are still there, so only the others are added.
func (c *Chat) restore(ctx context.Context, e *entry) (skillcue.Result, error) {
	result, err := c.conv.Compact(ctx)
	if err != nil {
		return result, err
	}
	prompt, err := c.conv.System(ctx)
	for _, b := range prompt.Blocks {
		if b.Placement != skillcue.InSystemPrompt {
			e.add(b.Text, b.Placement)
		}
	}
	var rest []string
	for _, b := range result.Blocks {
		if !b.Opening {
			rest = append(rest, b.Text)
		}
	}
	result.Text = strings.Join(rest, "\n\n")
	c.keep(e, result)
	return result, err
}

func hasPart(r skillcue.Result, text string) bool {
	return slices.ContainsFunc(r.Parts, func(p skillcue.Part) bool { return p.Text == text })
}
