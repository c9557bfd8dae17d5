package inject

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// A Reloader says what a reload does to a conversation that has met a skill. It may be
// called from many goroutines at once.
type Reloader interface {
	OnReload(*skill.Skill) ReloadEffect
}

// A ReloadEffect is one way to treat a skill that a reload may have changed.
type ReloadEffect int

// The effects.
const (
	// ApplyEdit uses the new text from then on, and does not repeat what has fired.
	ApplyEdit ReloadEffect = iota
	// DeliverEdit is ApplyEdit, but the new text of a skill that has fired arrives in
	// place. So does that of a skill in a stable prompt, which keeps its bytes.
	DeliverEdit
	// FireAgain lets the skill fire once more, edited or not.
	FireAgain
	// AwaitCompaction keeps such skills in the opening blocks as they were, until a compaction.
	AwaitCompaction
)

func (cfg *Config) onReload(s *skill.Skill) ReloadEffect {
	if cfg.Rules.Reloader == nil {
		return ApplyEdit
	}
	return cfg.Rules.Reloader.OnReload(s)
}

// Reloaded makes the next call act as the first after a reload. It is for a host that
// reloads by opening the skills anew, and restoring its conversations there.
func (c *Conversation) Reloaded() {
	c.mu.Lock()
	defer c.mu.Unlock()
	next := *c.state
	next.generation, next.reloaded = 0, true
	c.state = &next
}

// A version is the text of a skill that the model has.
type version struct {
	Key skill.ID `json:"key"`
	// Digest is empty for a skill that fires again after a reload.
	Digest string `json:"digest,omitempty"`
}

func (v version) compare(key skill.ID) int { return cmp.Compare(v.Key, key) }

func digestOf(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		sum.Write([]byte(part + "\x00"))
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// digest covers what the model reads of s: its body if that was delivered, and else its entry.
func (t *turn) digest(s *skill.Skill) string {
	if t.inPrompt(s) || t.fired.has(s.Key) {
		return t.snap.bodyDigest(s)
	}
	return digestOf(s.Name, s.Description, s.WhenToUse)
}

func (snap *snapshot) bodyDigest(s *skill.Skill) string {
	if known, ok := snap.digests.Load(s); ok {
		return known.(string)
	}
	digest := digestOf(s.Body)
	if snap.byKey[s.Key] == s {
		snap.digests.Store(s, digest)
	}
	return digest
}

// noteVersion records that the model has just been given s.
func (t *turn) noteVersion(s *skill.Skill) {
	latest := version{Key: s.Key}
	switch t.cfg.onReload(s) {
	case DeliverEdit:
		latest.Digest = t.digest(s)
	case FireAgain:
	default:
		return
	}
	t.setVersion(latest)
}

func (t *turn) setVersion(latest version) {
	if !t.ownVersions {
		t.versions, t.ownVersions = slices.Clone(t.versions), true
	}
	at, found := slices.BinarySearchFunc(t.versions, latest.Key, version.compare)
	if found {
		t.versions[at] = latest
	} else {
		t.versions = slices.Insert(t.versions, at, latest)
	}
}

func (t *turn) versionOf(key skill.ID) (version, bool) {
	at, found := slices.BinarySearchFunc(t.versions, key, version.compare)
	if !found {
		return version{}, false
	}
	return t.versions[at], true
}

func (t *turn) rearmAfterReload() {
	firesAgain := func(v version) bool { return v.Digest == "" }
	if !slices.ContainsFunc(t.versions, firesAgain) {
		return
	}
	t.fired = without(t.fired, func(key skill.ID) bool {
		v, ok := t.versionOf(key)
		return ok && firesAgain(v)
	})
	t.versions = without(t.versions, firesAgain)
}

// isEdited reports whether the model was given another text of s in mid-conversation.
func (t *turn) isEdited(s *skill.Skill) bool {
	v, ok := t.versionOf(s.Key)
	return ok && v.Digest != "" && v.Digest != t.digest(s) && t.chosen(s)
}

// edits returns the loaded skills whose text is not the one that the model has.
func (t *turn) edits() (edited []*skill.Skill) {
	for _, v := range t.versions {
		if s := t.snap.byKey[v.Key]; s != nil && t.isEdited(s) {
			edited = append(edited, s)
		}
	}
	for _, old := range t.held {
		s := t.snap.byKey[old.Key]
		if s == nil || s == old || !t.chosen(s) || t.cfg.onReload(s) != DeliverEdit {
			continue
		}
		if _, delivered := t.versionOf(s.Key); !delivered && !t.sameText(old, s) {
			edited = append(edited, s)
		}
	}
	return edited
}

// sameText reports whether the opening blocks have the same text for two readings of a file.
func (t *turn) sameText(a, b *skill.Skill) bool {
	if t.inPrompt(a) || t.inPrompt(b) {
		return t.inPrompt(a) == t.inPrompt(b) && a.Body == b.Body
	}
	return a.Name == b.Name && a.Description == b.Description && a.WhenToUse == b.WhenToUse
}

func (t *turn) deliverEdits(edited []*skill.Skill) {
	var data templates.Data
	var parts []Part
	for _, s := range edited {
		if t.gated(s) {
			continue
		}
		if t.inPrompt(s) || t.fired.has(s.Key) {
			item := t.item(s, s.Body)
			data.Skills = append(data.Skills, item)
			parts = append(parts, Part{Skill: s, Name: t.nameOf(s), Text: item.Content})
		} else {
			entries := t.entries([]*skill.Skill{s})
			if len(entries) == 0 {
				continue
			}
			data.Listed = append(data.Listed, t.listItems(entries)...)
			parts = append(parts, listedParts(entries)...)
		}
		t.noteVersion(s)
		t.result.Delivered = append(t.result.Delivered, s.Name)
	}
	if len(parts) > 0 {
		t.addBlock(t.render(templates.EditedSkills, data), parts...)
	}
}

// hold returns the skills of the opening blocks, with those that a reload must not
// change as they were first shown.
func (t *turn) hold(opening []*skill.Skill) []*skill.Skill {
	if t.cfg.Rules.Reloader == nil {
		return opening
	}
	awaits := func(s *skill.Skill) bool { return t.cfg.onReload(s) == AwaitCompaction }
	isHeld := func(s *skill.Skill) bool { return awaits(s) || t.opening != nil && t.cfg.onReload(s) == DeliverEdit }
	if t.held == nil && slices.ContainsFunc(opening, isHeld) {
		t.held = without(opening, func(s *skill.Skill) bool { return !isHeld(s) })
	}
	if t.held == nil {
		return opening
	}
	byKey := make(map[skill.ID]*skill.Skill, len(t.held))
	for _, s := range t.held {
		byKey[s.Key] = s
	}
	var shown []*skill.Skill
	for _, s := range opening {
		switch old := byKey[s.Key]; {
		case awaits(s):
		case old != nil && old != s && !t.sameAppearance(old, s):
			shown = append(shown, old)
		default:
			shown = append(shown, s)
		}
	}
	return append(shown, without(t.held, func(s *skill.Skill) bool { return !awaits(s) })...)
}

// sameAppearance is sameText, and also compares what a catalog without a description goes by.
func (t *turn) sameAppearance(old, s *skill.Skill) bool {
	hidden := t.cfg.hiddenFromModel(s)
	sameEntry := old.Name == s.Name && t.cfg.hiddenFromModel(old) == hidden
	return sameEntry && t.sameText(old, s) && (s.Description != "" || hidden || old.Body == s.Body)
}

// forgetVersion forgets the version of a skill that the user invoked. Its text
// depends on the arguments, so an edit waits for the next invocation.
func (t *turn) forgetVersion(s *skill.Skill) {
	if _, ok := t.versionOf(s.Key); ok {
		t.versions = without(t.versions, func(v version) bool { return v.Key == s.Key })
	}
}
