package inject

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// Compact is called after the host has replaced the history with a summary. It
// returns the text to put back, and lets triggers fire again, as far as the
// profile does either.
func (c *Conversation) Compact(ctx context.Context) (Result, error) {
	return c.update(ctx, c.lib.current.Load(), (*turn).compact)
}

func (t *turn) compact() error {
	rules := t.cfg.Rules.Compaction
	t.result.Placement = InOwnMessage
	// With the history gone no cache is left to keep, so the catalog may follow the latest uses.
	t.ranked, t.delivered, t.announced = nil, nil, 0
	// The opening blocks may follow the files again, too.
	t.held, t.versions = nil, without(t.versions, func(v version) bool { return v.Digest != "" })
	if rules.Resend {
		prompt, err := t.system()
		if err != nil {
			return err
		}
		for _, b := range prompt.Blocks {
			b.Opening = true
			t.result.Blocks = append(t.result.Blocks, b)
		}
		t.result.Parts = prompt.Parts
		t.notePrompt(prompt)
	}
	if err := t.announce(); err != nil {
		return err
	}
	if rules.Rearm {
		t.fired = nil
		t.result.Rearmed = true
	}
	for _, path := range t.recent {
		if err := t.touch(path, byCompaction); err != nil {
			return err
		}
	}
	t.restore()
	return nil
}

// compactionTokens rounds to the nearest.
func compactionTokens(s string) int { return (text.Units(s) + 2) / 4 }

// head returns as much of an invoked text as a compaction puts back.
func (r CompactionRules) head(whole string) (kept string, cut bool) {
	const markerUnits = 100
	if compactionTokens(whole) <= r.SkillTokens {
		return whole, false
	}
	return strings.Clone(text.HeadUnits(whole, 4*r.SkillTokens-markerUnits)), true
}

// restore puts the invoked skills back, newest first, while they fit.
func (t *turn) restore() {
	rules := t.cfg.Rules.Compaction
	var data templates.Data
	var parts []Part
	room := rules.TotalTokens
	t.invoked = slices.Clone(t.invoked)
	for i, inv := range slices.Backward(t.invoked) {
		cost, loss := compactionTokens(inv.Text), ""
		if inv.Cut {
			cost, loss = rules.SkillTokens, fmt.Sprintf("was cut to %d tokens", rules.SkillTokens)
		}
		s := t.snap.byKey[inv.ID]
		switch {
		case s != nil && !t.chosen(s):
			t.invoked[i].Digest = ""
			continue
		case rules.MaxSkills > 0 && len(parts) == rules.MaxSkills:
			t.omit(&data, s, inv.Name)
			loss = fmt.Sprintf("was left out, since only the last %d of the invoked skills return", rules.MaxSkills)
		case cost > room:
			t.omit(&data, s, inv.Name)
			loss = fmt.Sprintf("did not fit in the %d tokens for invoked skills", rules.TotalTokens)
		default:
			room -= cost
			data.Skills = append(data.Skills, templates.Item{Name: t.label(inv.Name), Content: inv.Text, Cut: inv.Cut})
			parts = append(parts, Part{Skill: s, Name: inv.Name, Text: inv.Text})
			t.result.Restored = append(t.result.Restored, inv.Name)
		}
		if loss != "" {
			t.invoked[i].Digest = ""
			t.reportLoss(s, inv, loss)
		}
	}
	if len(data.Skills)+len(data.Omitted) > 0 {
		t.addBlock(t.render(templates.RestoredSkills, data), parts...)
	}
}

// omit names an invoked skill that does not return. s is nil if its file is gone.
func (t *turn) omit(data *templates.Data, s *skill.Skill, name string) {
	item := templates.Item{Name: t.label(name)}
	if s != nil {
		item.Location = t.label(s.Source)
	}
	data.Omitted = append(data.Omitted, item.Name)
	data.Listed = append(data.Listed, item)
}

func (t *turn) reportLoss(s *skill.Skill, inv invoked, loss string) {
	d := skill.Diagnostic{Code: skill.CodeNotRestored, Severity: skill.Warning}
	d.Message = fmt.Sprintf("after the compaction, %q %s", inv.Name, loss)
	lost := t.cfg.CountTokens(inv.Text)
	if slices.Contains(t.result.Restored, inv.Name) {
		lost = -lost
		if s != nil {
			lost += t.cfg.CountTokens(s.Body)
		}
	}
	if s != nil {
		d.Path = s.Source
	}
	t.report(d)
	t.events = append(t.events, Event{Kind: Cut, Name: inv.Name, Detail: "compaction", Tokens: max(lost, 0)})
}
