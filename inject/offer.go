package inject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// turnTokens returns the cap on one call's text, which is not positive if there is none.
func (cfg *Config) turnTokens() int {
	return cmp.Or(cfg.TurnTokens, int(cfg.Rules.TurnFraction*float64(cfg.ContextTokens)))
}

// fitFires splits fires, in their order, into those that fit under the cap and those that do not.
func (t *turn) fitFires(template templates.Name, fires []Fire) (fitting, over []Fire) {
	room := t.cfg.turnTokens()
	if room <= 0 || len(fires) == 0 {
		return fires, nil
	}
	const gap = 1 // the blank line between two texts
	for _, b := range t.result.Blocks {
		room -= t.cfg.CountTokens(b.Text) + gap
	}
	cost := func(f Fire) int { return t.cfg.CountTokens(t.block(template, f).block) + gap }
	total := -gap
	for _, f := range fires {
		total += cost(f)
	}
	if total <= room {
		return fires, nil
	}
	room -= t.cfg.CountTokens(t.renderOffer(fires))
	for i, f := range fires {
		// The first text of a hold also tells the model that its call did not run.
		if tokens := cost(f); tokens <= room || i == 0 && f.Held {
			room -= tokens
			fitting = append(fitting, f)
		} else {
			over = append(over, f)
		}
	}
	return fitting, over
}

// renderOffer gives the file of each skill that the skill tool cannot serve.
func (t *turn) renderOffer(fires []Fire) string {
	var data templates.Data
	for _, f := range fires {
		hasTool := t.cfg.Rules.Invocation.Tool != "" && !t.subagent().NoSkillTool
		if hasTool && slices.Index(t.lookUp(f.Name, ByModel), f.Skill) == 0 {
			data.Omitted = append(data.Omitted, t.label(f.Name))
		} else {
			data.Listed = append(data.Listed, t.item(f.Skill, ""))
		}
	}
	return t.render(templates.OfferedSkills, data)
}

// offer names the skills that did not fit. The model may then invoke them, whatever their kind.
func (t *turn) offer(over []Fire) {
	if len(over) == 0 {
		return
	}
	keys := slices.Clone(t.offered)
	var names []string
	for _, f := range over {
		keys, names = append(keys, f.Skill.Key), append(names, f.Name)
		lost := t.cfg.CountTokens(f.Skill.Body)
		t.events = append(t.events, Event{Kind: Cut, Name: f.Name, Detail: "turn", Tokens: lost})
	}
	slices.Sort(keys)
	t.offered = slices.Compact(keys)
	t.result.Offered = append(t.result.Offered, names...)
	t.addBlock(t.renderOffer(over))
	t.report(skill.Diagnostic{
		Code: skill.CodeOverLimit, Severity: skill.Warning,
		Message: fmt.Sprintf("one turn may inject %d tokens, so the model is offered only the name of %s",
			t.cfg.turnTokens(), phrase.List(names, 5)),
		Remedy: "shorten the skills, narrow their triggers, or raise Options.TurnTokens (turn_tokens in the protocol)",
	})
}
