package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/relay"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// This file decides which pieces the context lacks, and remembers those that it gets.

// maxSavedPrompt bounds a prompt in the state. Longer arguments could not be put back anyway.
const maxSavedPrompt = 10_000

func (t *turn) knows(p relay.Piece) bool {
	if p.Listing {
		isFull := t.memory.ListedUnits >= relay.MaxCatalogUnits
		return isFull || t.memory.Listed.holds(p.Skill) || t.memory.Has.holds(p.Skill)
	}
	return p.Asked == "" && t.memory.Has.holds(p.Skill)
}

// dropKnown reports whether any piece is left.
func (t *turn) dropKnown(tiers [][]relay.Piece) (left bool) {
	for i := range tiers {
		tiers[i] = slices.DeleteFunc(tiers[i], t.knows)
		left = left || len(tiers[i]) > 0
	}
	return left
}

// isAgentsToExpand reports whether the user's /NAME means a skill or a command of the agent's own.
func (t *turn) isAgentsToExpand(p relay.Piece) bool {
	if p.Asked == "" {
		return false
	}
	return t.cfg.Host.Hook.IsCommand(p.Asked[1:]) || slices.ContainsFunc(t.expanded, func(part skillcue.Part) bool {
		names := append([]string{part.Name, part.Skill.Alias}, part.Skill.Aliases...)
		return !part.Skill.Anonymous && slices.Contains(names, p.Asked[1:])
	})
}

// noteTextsInContext finds the pieces that the context has inside another text: one
// of the agent's instruction files, or the history that a fork or a compaction kept.
// A piece that is not for this agent counts as found.
func (t *turn) noteTextsInContext(tiers [][]relay.Piece) {
	var kept []byte
	if t.memory.Kept != nil {
		kept, _ = t.memory.Kept.read()
	}
	for _, p := range slices.Concat(tiers...) {
		body := "\n" + normal(p.Skill.Body) + "\n"
		holdsBody := func(s string) bool { return strings.Contains(s, body) }
		isIncluded := !p.Listing && p.Skill.Format != skill.AgentSkill && slices.ContainsFunc(t.nativeTexts, holdsBody)
		isInKept := func(trace string) bool { return holdsText(kept, t.cfg.Host.Hook.Escape(trace)) }
		isKept := kept != nil && slices.ContainsFunc(p.Traces, isInKept)
		if p.Asked == "" && (isIncluded || isKept || relay.Withholds(p.Skill, t.nativeFiles)) {
			t.remember(p)
		}
	}
}

// deliver fits the pieces into one reply, and remembers only those that got in.
func (t *turn) deliver(tiers [][]relay.Piece) string {
	page := relay.NewPage(t.room, t.cfg.Host.Hook)
	for _, tier := range tiers {
		placed, omitted := page.Fit(withoutRepeats(slices.DeleteFunc(tier, t.knows)))
		t.placed = append(t.placed, placed...)
		for _, p := range placed {
			t.remember(p)
		}
		if len(omitted) > 0 {
			t.postpone(omitted)
		}
	}
	return page.String()
}

// withoutRepeats keeps the first of the rules that have one text.
func withoutRepeats(pieces []relay.Piece) []relay.Piece {
	seen := map[string]bool{}
	return slices.DeleteFunc(pieces, func(p relay.Piece) bool {
		if !p.IsRule() {
			return false
		}
		key := textKey(p.Skill.Body)
		repeats := seen[key]
		seen[key] = true
		return repeats
	})
}

func (t *turn) postpone(omitted []relay.Piece) {
	var names []string
	for _, p := range omitted {
		names = append(names, p.Skill.Name)
	}
	when := "with the next event"
	switch {
	case omitted[0].IsFired():
		when = "when they next match"
	case omitted[0].Listing && t.memory.ListedUnits >= relay.MaxCatalogUnits:
		when = "only by a trigger, for the catalog is full"
	default:
		t.memory.Opening = "incomplete"
	}
	t.cfg.Warn(fmt.Sprintf("%d more did not fit in the %d characters that %s takes, and come %s: %s",
		len(omitted), max(t.room, 0), t.cfg.Host.Title, when, phrase.List(names, 10)))
}

func (t *turn) remember(p relay.Piece) {
	m := t.memory
	if p.Listing {
		m.Listed.add(p.Skill)
		m.ListedUnits += text.Units(p.Whole)
		return
	}
	m.Has.add(p.Skill)
	if p.IsRule() {
		m.Has[textKey(p.Skill.Body)] = true
	}
	if p.Asked != "" {
		m.Invoked = slices.DeleteFunc(m.Invoked, func(inv invocation) bool { return inv.Name == p.Skill.Name })
		m.Invoked = append(m.Invoked, invocation{p.Skill.Name, text.HeadUnits(t.typed, maxSavedPrompt)})
	}
}
