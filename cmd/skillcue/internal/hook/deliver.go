package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// This file decides which pieces the context lacks, and remembers those that it gets.

const (
	// maxCatalogUnits bounds the catalog of one context, which arrives over several events.
	maxCatalogUnits = 30_000
	// maxSavedPrompt bounds a prompt in the state. Longer arguments could not be put back anyway.
	maxSavedPrompt = 10_000
)

func (t *turn) knows(p piece) bool {
	if p.listing {
		return t.memory.ListedUnits >= maxCatalogUnits || t.memory.Listed.holds(p.skill) || t.memory.Has.holds(p.skill)
	}
	return p.asked == "" && t.memory.Has.holds(p.skill)
}

// dropKnown reports whether any piece is left.
func (t *turn) dropKnown(tiers [][]piece) (left bool) {
	for i := range tiers {
		tiers[i] = slices.DeleteFunc(tiers[i], t.knows)
		left = left || len(tiers[i]) > 0
	}
	return left
}

// isAgentsToExpand reports whether the user's /NAME means a skill or a command of the agent's own.
func (t *turn) isAgentsToExpand(p piece) bool {
	if p.asked == "" {
		return false
	}
	isOwn := t.cfg.Host.isOwnCommand
	return isOwn != nil && isOwn(p.asked[1:]) || slices.ContainsFunc(t.expanded, func(part skillcue.Part) bool {
		names := append([]string{part.Name, part.Skill.Alias}, part.Skill.Aliases...)
		return !part.Skill.Anonymous && slices.Contains(names, p.asked[1:])
	})
}

// noteTextsInContext finds the pieces that the context has inside another text: one
// of the agent's instruction files, or the history that a fork or a compaction kept.
func (t *turn) noteTextsInContext(tiers [][]piece) {
	var kept []byte
	if t.memory.Kept != nil {
		kept, _ = t.memory.Kept.read()
	}
	for _, p := range slices.Concat(tiers...) {
		body := "\n" + normal(p.skill.Body) + "\n"
		holdsBody := func(s string) bool { return strings.Contains(s, body) }
		isIncluded := !p.listing && p.skill.Format != skill.AgentSkill && slices.ContainsFunc(t.nativeTexts, holdsBody)
		isInKept := func(trace string) bool { return holdsText(kept, t.cfg.Host.escape(trace)) }
		isKept := kept != nil && slices.ContainsFunc(p.traces, isInKept)
		if p.asked == "" && (isIncluded || isKept || t.isAnotherAgentsVersion(p.skill)) {
			t.remember(p)
		}
	}
}

// isAnotherAgentsVersion reports whether s only repeats another agent's file beside it, as
// AGENTS.md may CLAUDE.md, while this agent has a file of its own there.
func (t *turn) isAnotherAgentsVersion(s *skill.Skill) bool {
	isOwnBeside := func(own string) bool {
		return filepath.Dir(own) == filepath.Dir(s.Source) && len(reading.VendorsOf(own)) > 0
	}
	return slices.ContainsFunc(t.nativeFiles, isOwnBeside) && audit.IsVersionOfOne(s)
}

// deliver fits the pieces into one reply, and remembers only those that got in.
func (t *turn) deliver(tiers [][]piece) string {
	page := newPage(t.room, t.cfg.Host.size)
	for _, tier := range tiers {
		placed, omitted := page.fit(withoutRepeats(slices.DeleteFunc(tier, t.knows)))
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
func withoutRepeats(pieces []piece) []piece {
	seen := map[string]bool{}
	return slices.DeleteFunc(pieces, func(p piece) bool {
		if !p.isRule() {
			return false
		}
		key := textKey(p.skill.Body)
		repeats := seen[key]
		seen[key] = true
		return repeats
	})
}

func (t *turn) postpone(omitted []piece) {
	var names []string
	for _, p := range omitted {
		names = append(names, p.skill.Name)
	}
	when := "with the next event"
	switch {
	case omitted[0].frame == (frame{}):
		when = "when they next match"
	case omitted[0].listing && t.memory.ListedUnits >= maxCatalogUnits:
		when = "only by a trigger, for the catalog is full"
	default:
		t.memory.Opening = "incomplete"
	}
	t.cfg.Warn(fmt.Sprintf("%d more did not fit in the %d characters that %s takes, and come %s: %s",
		len(omitted), max(t.room, 0), t.cfg.Host.Title, when, phrase.List(names, 10)))
}

func (t *turn) remember(p piece) {
	m := t.memory
	if p.listing {
		m.Listed.add(p.skill)
		m.ListedUnits += text.Units(p.whole)
		return
	}
	m.Has.add(p.skill)
	if p.isRule() {
		m.Has[textKey(p.skill.Body)] = true
	}
	if p.asked != "" {
		m.Invoked = slices.DeleteFunc(m.Invoked, func(inv invocation) bool { return inv.Name == p.skill.Name })
		m.Invoked = append(m.Invoked, invocation{p.skill.Name, text.HeadUnits(t.typed, maxSavedPrompt)})
	}
}
