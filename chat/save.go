package chat

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
)

// stateVersion is the version that Save writes. A change to the meaning of a saved field or to
// an adapter's Identity raises it, and Restore goes on reading every earlier one.
const stateVersion = 1

type saved struct {
	Version      int             `json:"version"`
	Conversation json.RawMessage `json:"conversation"`
	Entries      []entry         `json:"entries"`
}

// Save returns the chat as versioned JSON. It holds the added texts, and of the
// host's messages only a digest.
func (c *Chat) Save() (state []byte, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := saved{Version: stateVersion, Entries: slices.Clone(c.entries)}
	s.Conversation, err = c.conv.Save()
	if err != nil {
		return nil, err
	}
	if !c.isSigned() {
		s.Entries[0].System = nil // it may be written anew
	}
	for i, e := range s.Entries {
		// An entry that added nothing has nothing to take back, unless its tools have yet to run.
		if e.undo == nil || len(e.Added)+len(e.Replaced) == 0 && i < len(s.Entries)-1 {
			continue
		}
		earlier := c.skills.NewConversation()
		earlier.Rollback(*e.undo)
		s.Entries[i].Before, err = earlier.Save()
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(s)
}

// Restore returns the chat that Save wrote. A refusal is a [*skillcue.Error].
func Restore(skills *skillcue.Skills, state []byte, opts Options) (*Chat, error) {
	var s saved
	err := json.Unmarshal(state, &s) // it reads the version even if another field has a new type
	switch {
	case s.Version > stateVersion:
		return nil, badState("has version %d, and this release reads up to %d; upgrade skillcue",
			s.Version, stateVersion)
	case err != nil:
		return nil, badState("is damaged: %v", err)
	case s.Version < 1 || s.Conversation == nil:
		return nil, badState("is damaged, or was not written by an adapter's Save")
	}
	conv, err := skills.Restore(s.Conversation)
	if err != nil {
		return nil, err
	}
	c := newChat(skills, conv, opts)
	if len(s.Entries) > 0 { // a chat that was never used may have been saved with none
		c.entries = s.Entries
	}
	for i, e := range c.entries {
		if e.Replaced != nil && len(e.Replaced) == 0 {
			return nil, badState("is damaged: a summary replaces nothing")
		}
		if slices.ContainsFunc(e.Added, func(a addition) bool { return a.Delay < 0 }) {
			return nil, badState("is damaged: a text comes before its message")
		}
		if e.Before == nil {
			continue
		}
		earlier, err := skills.Restore(e.Before)
		if err != nil {
			return nil, err
		}
		c.entries[i].undo, c.entries[i].Before = new(earlier.Checkpoint()), nil
	}
	return c, nil
}

func badState(format string, args ...any) error {
	return &skillcue.Error{Code: inject.BadState, Message: "the saved chat " + fmt.Sprintf(format, args...)}
}
