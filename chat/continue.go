package chat

import (
	"context"
	"slices"
)

// Continue takes the place of [Chat.Sync] where the server holds the history. Added is the messages
// that follow the answer whose ID is previous, and the plan is for them alone. All that came after
// that answer before is taken back, so a retry is safe. An ID that the chat does not know is that of
// the answer to the last request. An empty one stands for the last answer that [Chat.Reply] was given.
func (c *Chat) Continue(ctx context.Context, previous string, added []Message) (plan Plan, err error) {
	err = c.update(func() error {
		stored := storedMessages(c.upTo(previous))
		whole, err := c.sync(ctx, slices.Concat(stored, added))
		plan = Plan{Append: map[int][]string{}, Insert: map[int][]string{}}
		for i := range len(added) + 1 {
			if texts := whole.Append[len(stored)+i]; texts != nil {
				plan.Append[i] = texts
			}
			if texts := whole.Insert[len(stored)+i]; texts != nil {
				plan.Insert[i] = texts
			}
		}
		return err
	})
	return plan, err
}

// upTo returns the entries that end with the answer of that ID, which it records if it is new.
func (c *Chat) upTo(id string) []entry {
	if id == "" {
		return c.entries[:c.lastOf(Assistant)+1]
	}
	for entries := c.entries; len(entries) > 1; entries = entries[1].Replaced {
		if at := slices.IndexFunc(entries, func(e entry) bool { return e.ID == id }); at > 0 {
			return entries[:at+1]
		}
	}
	c.reply(Message{Role: Assistant, ID: id, Identity: []string{id}})
	if len(c.entries) == 2 { // the history began without the chat, so the opening blocks are still to be sent
		c.last().adopt(c.entries[0])
		c.entries[0].Added = nil
	}
	return c.entries
}

// storedMessages describes entries as the server has them: with every added text but those of the
// last, which go with the messages after it.
func storedMessages(entries []entry) (stored []Message) {
	for i, e := range entries[1:] {
		m := Message{Role: e.Role, digest: e.Key}
		for _, a := range entries[i].Added {
			m.Holds = append(m.Holds, a.Text)
		}
		stored = append(stored, m)
	}
	return stored
}
