package chat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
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
	s := saved{Version: stateVersion}
	s.Conversation, err = c.conv.Save()
	if err != nil {
		return nil, err
	}
	s.Entries, err = c.saveUndos(c.entries, fields{})
	if err != nil {
		return nil, err
	}
	if !c.isSigned() {
		s.Entries[0].System = nil // it may be written anew
	}
	return json.Marshal(s)
}

// fields are those of a saved conversation.
type fields map[string]json.RawMessage

// saveUndos returns a copy of entries with their Changes. Last is the conversation that was written last.
func (c *Chat) saveUndos(entries []entry, last fields) (_ []entry, err error) {
	entries = slices.Clone(entries)
	for i := range entries {
		e := &entries[i]
		e.Replaced, err = c.saveUndos(e.Replaced, last)
		if err != nil {
			return nil, err
		}
		// An entry that added nothing has nothing to take back, unless its tools have yet to run.
		if e.undo == nil || len(e.Added)+len(e.Replaced) == 0 && i < len(entries)-1 {
			continue
		}
		earlier := c.skills.NewConversation()
		earlier.Rollback(*e.undo)
		state, err := earlier.Save()
		if err != nil {
			return nil, err
		}
		e.Changes = fields{}
		for name := range last {
			e.Changes[name] = json.RawMessage("null") // unless the state still has it
		}
		if err := json.Unmarshal(state, &e.Changes); err != nil {
			return nil, err
		}
		maps.DeleteFunc(e.Changes, func(name string, now json.RawMessage) bool { return bytes.Equal(now, last[name]) })
		maps.Copy(last, e.Changes)
	}
	return entries, nil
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
	if err := c.restoreUndos(c.entries, fields{}); err != nil {
		return nil, err
	}
	return c, nil
}

// restoreUndos checks saved entries, and reverses saveUndos.
func (c *Chat) restoreUndos(entries []entry, last fields) error {
	for i, e := range entries {
		if e.Replaced != nil && len(e.Replaced) == 0 {
			return badState("is damaged: a summary replaces nothing")
		}
		if slices.ContainsFunc(e.Added, func(a addition) bool { return a.Delay < 0 }) {
			return badState("is damaged: a text comes before its message")
		}
		if err := c.restoreUndos(e.Replaced, last); err != nil {
			return err
		}
		if e.Changes != nil {
			maps.Copy(last, e.Changes)
			e.Before, _ = json.Marshal(last) // each field has just been read as JSON
		}
		if e.Before == nil {
			continue
		}
		earlier, err := c.skills.Restore(e.Before)
		if err != nil {
			return err
		}
		entries[i].undo, entries[i].Before, entries[i].Changes = new(earlier.Checkpoint()), nil, nil
	}
	return nil
}

func badState(format string, args ...any) error {
	return &skillcue.Error{Code: inject.BadState, Message: "the saved chat " + fmt.Sprintf(format, args...)}
}
