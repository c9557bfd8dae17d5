package inject

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// stateVersion is the newest version. A change to saved raises it, and Restore goes on
// reading every earlier one. Save writes the lowest that can hold the state.
const stateVersion = 3

// saved is a state as JSON. In the lists that have no omitempty, null differs from empty.
type saved struct {
	Version   int            `json:"version"`
	Profile   string         `json:"profile"`
	Delivery  Delivery       `json:"delivery"`
	Selected  []skill.ID     `json:"selected"`
	Opened    bool           `json:"opened,omitempty"`
	Opening   []skill.ID     `json:"opening,omitzero"`
	Delivered []skill.ID     `json:"delivered,omitempty"`
	Fired     []skill.ID     `json:"fired,omitempty"`
	Revealed  []skill.ID     `json:"revealed,omitempty"`
	Folders   []string       `json:"folders,omitempty"`
	Recent    []string       `json:"recent,omitempty"`
	Invoked   []invoked      `json:"invoked,omitempty"`
	Session   string         `json:"session,omitempty"`
	Uses      map[string]int `json:"uses,omitempty"`
	Ranked    map[string]int `json:"ranked,omitzero"`
	Request   *request       `json:"request,omitempty"`
	// These are from version 2 on.
	Versions []version   `json:"versions,omitempty"`
	Held     []heldSkill `json:"held,omitempty"`
	Reloaded bool        `json:"reloaded,omitempty"`
	// These are from version 3 on.
	Agent   string     `json:"agent,omitempty"`
	Offered []skill.ID `json:"offered,omitempty"`
	Meter   meter      `json:"meter,omitzero"`
}

// A heldSkill is what the opening blocks show of a skill.
type heldSkill struct {
	ID          skill.ID     `json:"id"`
	Key         skill.ID     `json:"key"`
	Name        string       `json:"name"`
	Kind        skill.Kind   `json:"kind"`
	Format      skill.Format `json:"format"`
	Description string       `json:"description,omitempty"`
	WhenToUse   string       `json:"when_to_use,omitempty"`
	Body        string       `json:"body,omitempty"`
	Hidden      bool         `json:"hidden,omitempty"`
}

func (t *turn) saveHeld() (all []heldSkill) {
	for _, s := range t.held {
		held := heldSkill{
			ID: s.ID, Key: s.Key, Name: s.Name, Kind: s.Kind, Format: s.Format,
			Description: s.Description, WhenToUse: s.WhenToUse, Hidden: s.DisableModelInvocation,
		}
		if t.inPrompt(s) || s.Description == "" && !s.DisableModelInvocation {
			held.Body = s.Body
		}
		all = append(all, held)
	}
	return all
}

// restoreHeld lays each saved text over the skill as it is loaded now.
func (snap *snapshot) restoreHeld(all []heldSkill) (skills []*skill.Skill) {
	for _, held := range all {
		s := new(skill.Skill)
		if loaded := snap.byKey[held.Key]; loaded != nil {
			*s = *loaded
		}
		s.ID, s.Key, s.Name, s.Kind, s.Format = held.ID, held.Key, held.Name, held.Kind, held.Format
		s.Description, s.WhenToUse, s.Body = held.Description, held.WhenToUse, held.Body
		s.DisableModelInvocation = held.Hidden
		skills = append(skills, s)
	}
	return skills
}

// Save returns the conversation as versioned JSON. It names skills by id, so it
// outlives a reload and a moved checkout. The only text in it is that of invoked
// skills, as far as a compaction would put it back, and that of a stable prompt.
func (c *Conversation) Save() ([]byte, error) {
	st, snap := c.load(), c.lib.current.Load()
	t := &turn{state: *st, cfg: snap.cfg}
	reloaded := len(st.versions) > 0 && (st.reloaded || st.generation != 0 && st.generation != snap.generation)
	lowest := 1
	if len(st.versions)+len(st.held) > 0 {
		lowest = 2
	}
	if st.agent != "" || len(st.offered) > 0 || st.meter != (meter{}) {
		lowest = 3
	}
	return json.Marshal(saved{
		Versions: st.versions, Held: t.saveHeld(), Reloaded: reloaded, Agent: st.agent,
		Offered: st.offered, Meter: st.meter,
		Version: lowest, Profile: snap.cfg.Profile, Delivery: st.delivery, Selected: st.selected,
		Opened: st.opened, Opening: st.opening, Delivered: st.delivered,
		Fired: st.fired, Revealed: slices.Sorted(maps.Keys(st.revealed)),
		Folders: without(st.folders, isOutside), Recent: st.recent, Invoked: st.invoked, Session: st.session,
		Uses: st.uses, Ranked: st.ranked, Request: st.request,
	})
}

// Restore returns the conversation that [Conversation.Save] wrote. State that is
// damaged, newer than this release, or of another profile is an [*Error] with the
// code BadState.
func (lib *Library) Restore(data []byte) (*Conversation, error) {
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, refuse(BadState, "the saved conversation is damaged: %v", err)
	}
	if header.Version > stateVersion {
		return nil, refuse(BadState,
			"the saved conversation has version %d, and this release reads up to %d; upgrade skillcue",
			header.Version, stateVersion)
	}
	var s saved
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); err != nil {
		return nil, refuse(BadState, "the saved conversation is damaged: %v", err)
	}
	if fault := s.fault(); fault != "" {
		return nil, refuse(BadState, "the saved conversation is damaged: %s", fault)
	}
	if profile := lib.config().Profile; s.Profile != profile {
		return nil, refuse(BadState, "the conversation was saved under the profile %q, not %q", s.Profile, profile)
	}
	st := &state{
		opened: s.Opened, opening: s.Opening, delivered: s.Delivered,
		fired: slices.Compact(slices.Sorted(slices.Values(s.Fired))), revealed: setOf(s.Revealed),
		folders: s.Folders, recent: s.Recent, invoked: s.Invoked, session: s.Session,
		uses: s.Uses, ranked: s.Ranked, request: s.Request, agent: s.Agent,
		offered: slices.Sorted(slices.Values(s.Offered)), meter: s.Meter,
		versions: s.Versions, held: lib.current.Load().restoreHeld(s.Held), reloaded: s.Reloaded,
	}
	slices.SortFunc(st.versions, func(a, b version) int { return a.compare(b.Key) })
	st.choose(Selection{IDs: s.Selected, Delivery: s.Delivery})
	return &Conversation{lib: lib, state: st}, nil
}

func (s *saved) fault() string {
	switch {
	case s.Version < 1:
		return "it has no version"
	case s.Profile == "":
		return "it names no profile"
	case s.Delivery == "" || s.Delivery.check() != nil:
		return "its delivery is missing or unknown"
	case slices.ContainsFunc(s.Folders, isOutside):
		return "it names a folder outside the working folder"
	case slices.ContainsFunc(s.Invoked, func(i invoked) bool { return i.ID == "" }):
		return "an invoked skill has no id"
	}
	return ""
}

// isOutside reports whether a folder is not below the working folder. Saved state names
// no such folder, so a restored conversation meets it again on a touch.
func isOutside(dir string) bool { return !filepath.IsLocal(dir) }
