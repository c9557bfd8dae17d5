package replay

import (
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/trigger"
)

// A Candidate is a message that fires a skill or nearly does. As JSON it is a line of a label
// file, in which it is a conversation of its own.
type Candidate struct {
	Text string `json:"text"`
	// Expect is what the message fires today, or its label if it has one.
	Expect []string `json:"expect"`
	Allow  []string `json:"allow,omitempty"`
	// NearMisses are the skills that another spelling kept out, and LikelyMiss the one that
	// [Ranking] takes for a miss. Neither is a label until someone moves it to Expect.
	NearMisses []string `json:"near_misses,omitempty"`
	LikelyMiss string   `json:"likely_miss,omitempty"`
	From       string   `json:"from"` // FILE:LINE
}

// candidate describes the turn that is ending, if it is worth a label.
func (p *project) candidate() (c Candidate, ok bool) {
	e := &p.turn.message
	c = Candidate{Text: e.Text, Expect: []string{}, From: fmt.Sprintf("%s:%d", e.File, e.Line)}
	for _, f := range p.turn.probe.result.Fired {
		c.Expect = append(c.Expect, f.Skill.Name)
	}
	for _, near := range p.turn.probe.near {
		t := p.byRule[near.Rule]
		if near.Kind != trigger.MissInsideWord && !t.leftOut && !slices.Contains(c.NearMisses, t.Name) {
			c.NearMisses = append(c.NearMisses, t.Name)
		}
	}
	if p.turn.likely != nil {
		c.LikelyMiss = p.turn.likely.Name
	}
	ok = len(c.Expect)+len(c.NearMisses) > 0 || c.LikelyMiss != ""
	if e.Label != nil {
		isUnjudged := func(name string) bool { return p.expectationOf(name) == unsaid && e.Label.Only != "" }
		c.Expect = append(lists.Keep(c.Expect, isUnjudged), e.Label.Expect...)
		c.Allow = e.Label.Allow
	}
	return c, ok
}
