package hook

import (
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/skillcue/skillcue/internal/text"
)

// A memory is what one model's context holds.
type memory struct {
	// Open is set once the context is known to have begun with no skills of ours.
	// Only then is it sent the always-on skills and the catalog that it lacks.
	Open   bool   `json:"open,omitempty"`
	Has    keySet `json:"has,omitempty"`    // skills whose text it has, or was asked to read
	Listed keySet `json:"listed,omitempty"` // skills that it knows by name
	// ListedUnits is the size of the catalog so far.
	ListedUnits int `json:"listed_units,omitempty"`
	// Invoked are the user's /NAME prompts that the hook served, oldest first.
	Invoked []invocation `json:"invoked,omitempty"`
	// Revealers are the touched paths that made a sub-folder's skills known.
	Revealers []string `json:"revealers,omitempty"`

	// The rest is from version 2 on.

	// Opening is a digest of the always-on and listed skills, once the context has them all.
	Opening string `json:"opening,omitempty"`
	// Restoring is set from a compaction until Invoked has been put back.
	Restoring bool `json:"restoring,omitempty"`
	// Native is the conversation under the agent's own profile, and Unplayed what has
	// happened since. Most events fire nothing, and so need not load that profile.
	Native   json.RawMessage `json:"native,omitempty"`
	Unplayed []step          `json:"unplayed,omitempty"`
	// Cwd is where the last event left the shell.
	Cwd string `json:"cwd,omitempty"`
	// Kept is the part of the transcript that a fork or a compaction left in the context.
	Kept *excerpt `json:"kept,omitempty"`
	// Scanned is how far the transcript has been searched for a compaction.
	Scanned *excerpt `json:"scanned,omitempty"`
	// Typed is the last prompt, where a compaction may come between it and the model's answer.
	Typed string `json:"typed,omitempty"`
	// Held is set while more calls may come from an answer in which one was held.
	Held *heldAnswer `json:"held,omitempty"`
}

type invocation struct {
	Name   string `json:"name"`
	Prompt string `json:"prompt"`
}

// enter returns the memory of the event's context, emptied if the context was.
func (st *state) enter(e event) *memory {
	m := st.Contexts[e.agent]
	switch {
	case m == nil && e.inherits && st.Contexts[""] != nil:
		m = st.Contexts[""].clone()
	case m == nil:
		m = &memory{Open: e.opens || e.agent != ""}
	}
	switch e.kind {
	case started:
		m = &memory{Open: true}
	case compacted:
		m.compact()
	case forked:
		m.Open, m.Kept = true, &excerpt{Path: e.transcript, To: toTheEnd}
	case resumed:
		m.Open = true
	}
	if !e.isOfTool() {
		m.Held = nil
	}
	if e.summaryMark != "" {
		m.findCompaction(e.transcript, e.summaryMark)
	}
	if e.summaryMark != "" && e.kind == prompted {
		m.Typed = text.HeadBytes(e.typed, maxSavedPrompt)
	}
	if info, err := os.Stat(st.Start); err != nil || !info.IsDir() {
		st.Start = e.cwd
	}
	if m.Has == nil {
		m.Has = keySet{}
	}
	if m.Listed == nil {
		m.Listed = keySet{}
	}
	st.Contexts[e.agent] = m
	return m
}

func (m *memory) clone() *memory {
	c := *m
	c.Held = nil
	c.Has, c.Listed = maps.Clone(m.Has), maps.Clone(m.Listed)
	c.Invoked, c.Revealers, c.Unplayed = slices.Clone(m.Invoked), slices.Clone(m.Revealers), slices.Clone(m.Unplayed)
	return &c
}

// compact forgets the texts. What the agent puts back is for its profile to say.
func (m *memory) compact() {
	*m = memory{
		Open: true, Restoring: true, Invoked: m.Invoked, Revealers: m.Revealers, Cwd: m.Cwd, Scanned: m.Scanned,
		Typed: m.Typed, Native: m.Native, Unplayed: append(m.Unplayed, step{Compaction: true}),
	}
}
