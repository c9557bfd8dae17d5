package chat

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillcue/skillcue"
)

// Before is asked before each tool call runs. If held is not empty, a skill's trigger-before
// holds the call: it must not run, and held is its result. The calls of one answer may ask in any
// order, or at the same time. All that match are held, and each skill's text comes once.
func (c *Chat) Before(ctx context.Context, call Call) (held string, err error) {
	made := c.read(call)
	err = c.forAnswer(func(answer *entry) error {
		// The model has read nothing since it answered, whatever its other calls have brought in.
		then := c.skills.NewConversation()
		then.Rollback(*answer.start)
		preview, err := then.PreviewBefore(ctx, made)
		if err != nil || !preview.Held[0] {
			c.found = preview.Diagnostics
			return err
		}
		hold, err := c.conv.Before(ctx, made)
		if err != nil {
			return err
		}
		c.keep(answer, hold.Result)
		for _, fire := range hold.Fired {
			added := &answer.Added[len(answer.Added)-1]
			added.Held = append(added.Held, fire.Skill.Key)
		}
		answer.Held = append(slices.Clip(answer.Held), call.key())
		held = cmp.Or(hold.Text, preview.Note)
		return nil
	})
	return held, err
}

// forAnswer runs step under the lock, on the entry of the answer whose tools are running.
// It is no update: a rollback would also undo an invocation that runs beside it.
func (c *Chat) forAnswer(step func(answer *entry) error) error {
	var found []skillcue.Diagnostic
	defer func() { c.report(found) }()
	c.mu.Lock()
	defer c.mu.Unlock()
	answer := c.answer()
	if answer.start == nil && answer.Replaced == nil { // a summary's undo is from before the compaction
		answer.start = answer.undo
	}
	answer.start = cmp.Or(answer.start, c.checkpoint())
	c.found = nil
	err := step(answer)
	found = c.found
	return err
}

// ran returns those of an answer's calls that were not held.
func (e *entry) ran(calls []Call) []Call {
	if e.Held == nil {
		return calls
	}
	return slices.DeleteFunc(slices.Clone(calls), func(call Call) bool { return slices.Contains(e.Held, call.key()) })
}
