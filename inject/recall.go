package inject

import (
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// Recall is for a host that has rolled back further than its history: the model still has the text
// of these skills, given by Key. Those in fired count as fired again, and those in invoked as they
// were invoked at cp. No command runs, and the observer is told nothing.
func (c *Conversation) Recall(cp Checkpoint, fired, invoked []skill.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := &turn{state: *c.state}
	for _, key := range fired {
		t.markFired(key)
	}
	if cp.state != nil {
		t.copyInvoked(cp.state, invoked)
	}
	c.state = new(t.state)
}

func (t *turn) copyInvoked(from *state, keys []skill.ID) {
	for _, inv := range from.invoked {
		if slices.Contains(keys, inv.ID) {
			t.invoked = append(without(t.invoked, func(old invoked) bool { return old.ID == inv.ID }), inv)
		}
	}
}
