package inject

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// A Prompt is the blocks that open a conversation.
type Prompt struct {
	Text   string  // all the blocks, joined
	Blocks []Block // the always-on skills, then the catalog; an empty one is left out
	Tokens int     // of Text

	AlwaysOn []*skill.Skill // whole bodies in the prompt
	Listed   []Listing      // the catalog

	Diagnostics []skill.Diagnostic // what the catalog's budget cut
}

// A Block is a part of a [Prompt].
type Block struct {
	Text      string
	Placement Placement
	Catalog   bool // it is the catalog, not the always-on skills
	Tokens    int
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
	if t.opened = true; t.opening == nil && t.stable() {
		t.opening = ids(active)
	}
	if t.ranked == nil {
		if t.ranked = t.uses; t.ranked == nil {
			t.ranked = map[string]int{}
		}
	}
	opening, later := t.split(active)
	prompt, err := t.prompt(append(opening, t.nested...))
	if err != nil {
		return Prompt{}, err
	}
	if err := t.checkBytes("the system prompt's skill sections", len(prompt.Text)+t.cfg.HostPromptBytes); err != nil {
		return Prompt{}, err
	}
	return prompt, t.checkLimits(active, later)
}

func (t *turn) prompt(skills []*skill.Skill) (Prompt, error) {
	var prompt Prompt
	add := func(name templates.Name, data templates.Data, block Block) (err error) {
		if len(data.Skills)+len(data.Listed) == 0 {
			return nil
		}
		if block.Text, err = t.render(name, data); block.Text != "" {
			block.Tokens = t.cfg.CountTokens(block.Text)
			prompt.Blocks = append(prompt.Blocks, block)
			if prompt.Text != "" {
				prompt.Text += "\n\n"
			}
			prompt.Text += block.Text
		}
		return err
	}
	var bodies []templates.Item
	prompt.AlwaysOn, bodies = t.bodies(skills)
	if err := add(templates.RepoContext, templates.Data{Skills: bodies}, Block{Placement: InSystemPrompt}); err != nil {
		return Prompt{}, err
	}
	entries := t.entries(skills)
	cuts, events := t.fit(entries)
	if prompt.Diagnostics = cuts; !slices.Equal(cuts, t.cuts) {
		t.cuts, t.events = slices.Clone(cuts), append(t.events, events...)
	}
	for _, e := range entries {
		prompt.Listed = append(prompt.Listed, e.Listing)
	}
	placement := cmp.Or(t.cfg.Rules.CatalogPlacement, InSystemPrompt)
	err := add(templates.AvailableSkills, templates.Data{Listed: listItems(entries)}, Block{Placement: placement, Catalog: true})
	prompt.Tokens = t.cfg.CountTokens(prompt.Text)
	return prompt, err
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
