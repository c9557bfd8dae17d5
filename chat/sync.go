package chat

import (
	"context"
	"slices"

	"github.com/skillcue/skillcue"
)

// Sync takes the whole history that the model is about to see, and returns what to add to it.
// To send only the new messages, use [Chat.Continue].
func (c *Chat) Sync(ctx context.Context, history []Message) (plan Plan, err error) {
	err = c.update(func() error {
		plan, err = c.sync(ctx, history)
		return err
	})
	return plan, err
}

func (c *Chat) sync(ctx context.Context, history []Message) (Plan, error) {
	if end := c.newSummary(history); end > 0 {
		if err := c.compact(ctx, history[:end], history[end:]); err != nil {
			return Plan{}, err
		}
	}
	latest := c.conv.Checkpoint()
	c.align(history)
	for i := range c.entries {
		e := &c.entries[i]
		if !e.unmatched {
			continue
		}
		e.unmatched = false
		if e.undo != nil {
			e.undo = c.checkpoint()
		}
		if err := c.recall(ctx, e, latest); err != nil {
			return Plan{}, err
		}
		if err := c.match(ctx, e.message, e); err != nil {
			return Plan{}, err
		}
	}
	return c.missing(history), nil
}

// Reply records the model's answer, before the tools that it calls are run. Without it, the chat
// learns of the answer from the next history, and a summary before then brings the last turn's skills back.
func (c *Chat) Reply(m Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reply(m)
}

func (c *Chat) reply(m Message) {
	if e := c.last(); e.Role != Assistant || e.Key != "" && (e.Key != m.key() || e.ID != m.ID) {
		c.entries = append(c.entries, entry{Role: Assistant, undo: c.checkpoint()})
	}
	e := c.last()
	e.Key, e.ID, e.Signed, e.message = m.key(), m.ID, m.Signed, m
}

// answer returns the entry of the answer to the last request. It has no Key until that answer is seen.
func (c *Chat) answer() *entry {
	if len(c.entries) > 1 && c.last().Role != Assistant {
		c.entries = append(c.entries, entry{Role: Assistant, undo: c.checkpoint()})
	}
	return c.last()
}

// match asks the engine about m, and keeps the answer in e.
func (c *Chat) match(ctx context.Context, m Message, e *entry) error {
	for _, call := range m.Calls {
		if _, err := c.touch(ctx, c.files(call), e); err != nil {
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

// recall counts again what the tools of an answer gave the model, after a rewind past that answer.
// It does not invoke a skill again, which would run its commands.
func (c *Chat) recall(ctx context.Context, e *entry, latest skillcue.Checkpoint) error {
	for _, a := range e.given {
		if a.Path != "" {
			if _, err := c.touch(ctx, []file{{path: a.Path}}, e); err != nil {
				return err
			}
		} else if len(a.Held)+len(a.Invoked) > 0 {
			c.conv.Recall(latest, a.Held, a.Invoked)
			e.Added = append(slices.Clip(e.Added), a)
		}
	}
	e.given = nil
	return nil
}
