package hook

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/relay"
	"github.com/skillcue/skillcue/internal/lists"
)

// This file holds a tool call until the model has read its rule.

// A heldAnswer is the last answer of the model in which a call was held. The hook gets the calls one
// at a time, and the model reads the skills only after the last one.
type heldAnswer struct {
	Mark   string          `json:"mark,omitempty"` // of the first held call; see [event]
	Since  excerpt         `json:"since"`          // what the transcript gains after that call
	Skills keySet          `json:"skills"`
	Calls  map[string]bool `json:"calls"` // the digests of those held
}

// hold returns why the event's call must not run, or "".
func (t *turn) hold(ctx context.Context, conv *skillcue.Conversation) (string, error) {
	hold, err := conv.Before(ctx, t.calls...)
	t.report(hold.Diagnostics)
	if err != nil || len(hold.Fired) == 0 {
		return "", err
	}
	tiers := [][]relay.Piece{lists.Map(hold.Fired, relay.Fired)}
	if t.dropKnown(tiers) {
		if err := t.playNative(ctx); err != nil {
			return "", err
		}
		t.noteTextsInContext(tiers)
	}
	answer, earlier := t.currentAnswer(), len(t.placed)
	reason := t.deliver(tiers)
	switch {
	case reason != "":
		lead, _, _ := strings.Cut(hold.Text, relay.OpeningTag)
		reason = lead + reason
	case slices.ContainsFunc(hold.Fired, func(f skillcue.Fire) bool { return answer.Skills.holds(f.Skill) }):
		reason = strings.TrimSpace(hold.Note)
	default:
		return "", nil
	}
	for _, p := range t.placed[earlier:] {
		answer.Skills.add(p.Skill)
	}
	answer.Calls[t.callDigest] = true
	t.memory.Held = answer
	return reason, nil
}

// currentAnswer returns the answer that the event's call belongs to, and forgets an earlier one. A call
// that was held before always starts a new answer, so that no misread sign can refuse the model for ever.
func (t *turn) currentAnswer() *heldAnswer {
	last := t.memory.Held
	if last != nil && last.Skills != nil && last.Calls != nil &&
		!last.Calls[t.callDigest] && t.cfg.Host.isSameAnswer(last, t.event) {
		return last
	}
	t.memory.Held = nil
	answer := &heldAnswer{Mark: t.mark, Skills: keySet{}, Calls: map[string]bool{}}
	if info, err := os.Stat(t.transcript); err == nil {
		answer.Since = excerpt{Path: t.transcript, From: info.Size(), To: toTheEnd}
	}
	return answer
}

// untilRows is a Host's isSameAnswer, for an agent whose transcript gains rows that match next between two answers.
func untilRows(next func() *regexp.Regexp) func(*heldAnswer, event) bool {
	return func(held *heldAnswer, e event) bool {
		info, err := os.Stat(e.transcript)
		if err != nil || e.transcript != held.Since.Path || info.Size() < held.Since.From {
			return false
		}
		rows, _ := held.Since.read()
		return !next().Match(rows)
	}
}
