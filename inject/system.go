package inject

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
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
		if t.notePrompt(prompt) {
			t.result.Placement, t.otherTokens = InSystemPrompt, prompt.Tokens
		}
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
		t.ranked = map[string]int{}
		maps.Copy(t.ranked, t.uses)
	}
	opening, later := t.split(active)
	prompt := t.prompt(append(t.hold(t.reread(opening)), t.nested...))
	size := len(prompt.Text) + t.cfg.HostPromptBytes
	if err := cmp.Or(t.failure, t.checkBytes("the system prompt's skill sections", size)); err != nil {
		return Prompt{}, err
	}
	return prompt, t.checkLimits(active, later)
}

// reread brings the instruction files up to date, for an agent that does so with no reload.
// A stable prompt keeps its bytes.
func (t *turn) reread(opening []*skill.Skill) []*skill.Skill {
	if t.stable() {
		return opening
	}
	files, isLive := t.snap.source.Reread(t.ctx)
	if !isLive {
		return opening
	}
	for i, s := range files {
		if old := t.snap.byKey[s.Key]; old != nil && old.Source == s.Source && old.Body == s.Body {
			files[i] = old
		}
	}
	files = slices.DeleteFunc(files, func(s *skill.Skill) bool { return !t.chosen(s) })
	isOutdated := func(s *skill.Skill) bool { return s.Anonymous && s.Kind == skill.Always }
	return append(files, slices.DeleteFunc(slices.Clone(opening), isOutdated)...)
}

func (t *turn) prompt(skills []*skill.Skill) Prompt {
	skills = without(skills, t.subagent().withholds)
	bodies, parts := t.bodies(skills, t.preloaded()...)
	entries, legend, losses := t.fit(t.entries(skills))
	prompt := Prompt{Parts: append(parts, listedParts(entries)...), Diagnostics: losses}
	for _, part := range parts {
		prompt.AlwaysOn = append(prompt.AlwaysOn, part.Skill)
	}
	for _, e := range entries {
		prompt.Listed = append(prompt.Listed, *e)
	}
	var others []Block // they follow those of the system prompt
	add := func(template templates.Name, placement Placement, data templates.Data) {
		if len(data.Skills)+len(data.Listed) == 0 {
			return
		}
		block := Block{Text: t.render(template, data), Placement: cmp.Or(placement, InSystemPrompt)}
		block.Catalog = template == templates.AvailableSkills
		switch {
		case block.Text == "":
		case block.Placement == InSystemPrompt:
			prompt.Blocks = append(prompt.Blocks, block)
		default:
			others = append(others, block)
		}
	}
	rules := t.cfg.Rules
	add(templates.RepoContext, rules.AlwaysOnPlacement, templates.Data{Skills: bodies})
	add(templates.PathIndex, rules.AlwaysOnPlacement, templates.Data{Listed: t.pathIndex(skills)})
	add(templates.AvailableSkills, rules.CatalogPlacement, templates.Data{Listed: t.listItems(entries), Legend: legend})
	prompt.Blocks = append(prompt.Blocks, others...)
	prompt.Text, prompt.Tokens = t.cfg.join(prompt.Blocks)
	return prompt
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

// bodies returns those of skills whose whole text is given, and then all of more.
func (t *turn) bodies(skills []*skill.Skill, more ...*skill.Skill) (items []templates.Item, parts []Part) {
	isWhole := func(s *skill.Skill) bool {
		return t.inPrompt(s) && !t.gated(s) && (s.Kind == skill.Always || s.Body != "")
	}
	for _, s := range append(lists.Keep(skills, isWhole), more...) {
		item := t.item(s, s.Body)
		items = append(items, item)
		parts = append(parts, Part{Skill: s, Name: t.nameOf(s), Text: item.Content})
	}
	return items, parts
}
