package inject

import (
	"crypto/sha256"
	"encoding/hex"
)

// A meter is what the observer has been told of. It stays zero where there is none.
type meter struct {
	Tokens int    `json:"tokens"`           // the sum of the events
	Prompt string `json:"prompt,omitempty"` // the digest of the last opening blocks
}

// notePrompt reports whether the observer has yet to hear of these opening blocks.
func (t *turn) notePrompt(prompt Prompt) (isNew bool) {
	if t.cfg.Observe == nil {
		return false
	}
	sum := sha256.Sum256([]byte(prompt.Text))
	last := t.meter.Prompt
	t.meter.Prompt = hex.EncodeToString(sum[:16])
	return t.meter.Prompt != last && prompt.Text != ""
}

// account makes the events of a finished turn add up to the tokens that it gives the model.
func (t *turn) account() {
	if t.cfg.Observe == nil {
		return
	}
	total := t.result.Tokens + t.otherTokens
	t.meter.Tokens += total
	rest := total
	for _, e := range t.events {
		if e.Kind != Cut {
			rest -= e.Tokens
		}
	}
	if rest != 0 {
		t.events = append(t.events, Event{Kind: Added, Detail: string(t.result.Placement), Tokens: rest})
	}
}
