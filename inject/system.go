package inject

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// A Prompt is the blocks that open a conversation.
type Prompt struct {
	Text   string  // all the blocks, joined
	Blocks []Block // the always-on skills, then the catalog, but those of the system prompt first; none is empty
	Parts  []Part  // the always-on skills, then the catalog's entries
	Tokens int     // of Text

	AlwaysOn []*skill.Skill // whole bodies in the prompt
	Listed   []Listing      // the catalog

	Diagnostics []skill.Diagnostic // what the catalog's budget cut
}

// System returns the always-on skills and the catalog. The same files give the
// same bytes, so a prompt cache holds. It counts as a request to the model; see
// [Conversation.Sent].
func (c *Conversation) System(ctx context.Context) (Prompt, error) {
	var prompt Prompt
	_, err := c.update(ctx, c.lib.current.Load(), func(t *turn) (err error) {
		prompt, err = t.system()
		t.sent(t.cfg.Model)
		return err
	})
	if err != nil {
		return Prompt{}, err
	}
	return prompt, nil
}

func (t *turn) system() (Prompt, error) {
	active, err := t.active()
	if err != nil {
		return Prompt{}, err
	}
	t.opened = true
	if t.opening == nil && t.stable() {
		t.opening = ids(active)
	}
	if t.ranked == nil {
		t.ranked = t.uses
	}
	if t.ranked == nil {
		t.ranked = map[string]int{}
	}
	opening, later := t.split(active)
	prompt, err := t.prompt(append(t.hold(opening), t.nested...))
	if err != nil {
		return Prompt{}, err
	}
	if err := t.checkBytes("the system prompt's skill sections", len(prompt.Text)+t.cfg.HostPromptBytes); err != nil {
		return Prompt{}, err
	}
	return prompt, t.checkLimits(active, later)
}

func (t *turn) prompt(skills []*skill.Skill) (Prompt, error) {
	alwaysOn, bodies := t.bodies(skills)
	listed := t.fit(t.entries(skills))
	if !slices.Equal(listed.losses, t.cuts) {
		t.cuts = slices.Clone(listed.losses)
		t.events = append(t.events, listed.events...)
	}
	prompt := Prompt{
		AlwaysOn: alwaysOn, Diagnostics: listed.losses,
		Parts: append(t.bodyParts(alwaysOn, bodies), listedParts(listed.entries)...),
	}
	for _, e := range listed.entries {
		prompt.Listed = append(prompt.Listed, Listing{Skill: e.Skill, Name: e.Name, Description: e.Description, Cut: e.Cut, Clipped: e.Clipped, Why: e.Why})
	}
	rules := t.cfg.Rules
	var system, others []Block
	for _, section := range []struct {
		template  templates.Name
		data      templates.Data
		placement Placement
	}{
		{templates.RepoContext, templates.Data{Skills: bodies}, rules.AlwaysOnPlacement},
		{templates.PathIndex, templates.Data{Listed: t.pathIndex(skills)}, rules.AlwaysOnPlacement},
		{templates.AvailableSkills, templates.Data{Listed: t.listItems(listed.entries), Legend: listed.legend}, rules.CatalogPlacement},
	} {
		if len(section.data.Skills)+len(section.data.Listed) == 0 {
			continue
		}
		text, err := t.render(section.template, section.data)
		block := Block{Text: text, Placement: cmp.Or(section.placement, InSystemPrompt), Catalog: section.template == templates.AvailableSkills}
		switch {
		case err != nil:
			return Prompt{}, err
		case text == "":
		case block.Placement == InSystemPrompt:
			system = append(system, block)
		default:
			others = append(others, block)
		}
	}
	prompt.Blocks = append(system, others...)
	prompt.Text, prompt.Tokens = t.cfg.join(prompt.Blocks)
	return prompt, nil
}

// pathIndex returns the path rules, for a profile that tells the model of them beforehand.
func (t *turn) pathIndex(skills []*skill.Skill) (items []templates.Item) {
	if !t.cfg.Templates.Replaces(templates.PathIndex) {
		return nil
	}
	for _, s := range skills {
		if s.Kind == skill.Path && !t.cfg.revealable(s) && !t.gated(s) {
			item := t.item(s, "")
			item.Trigger, item.Description = t.label(strings.Join(s.Paths, ", ")), t.label(s.Description)
			items = append(items, item)
		}
	}
	return items
}

// bodies returns those of skills whose whole text is given.
func (t *turn) bodies(skills []*skill.Skill) ([]*skill.Skill, []templates.Item) {
	whole := slices.DeleteFunc(slices.Clone(skills), func(s *skill.Skill) bool {
		return !t.inPrompt(s) || t.gated(s) || s.Kind != skill.Always && s.Body == ""
	})
	items := make([]templates.Item, len(whole))
	for i, s := range whole {
		items[i] = t.item(s, s.Body)
	}
	return whole, items
}
