package inject

import (
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// A blockKey is all that the text of one fire depends on, within a snapshot.
type blockKey struct {
	template      templates.Name
	skill         *skill.Skill
	name, trigger string
}

// rendered is the text of one fire, and the body as it stands in that text.
type rendered struct{ block, body string }

// block renders one fire. A snapshot does that once for each, since it costs many
// times what matching does.
func (t *turn) block(template templates.Name, f Fire) (rendered, error) {
	key := blockKey{template, f.Skill, t.nameOf(f.Skill), f.Trigger}
	if cached, ok := t.snap.blocks.Load(key); ok {
		return cached.(rendered), nil
	}
	item := t.firedItem(f)
	block, err := t.render(template, templates.Data{Skills: []templates.Item{item}})
	r := rendered{block, item.Content}
	// A skill of a sub-folder is read anew at each touch, and would only pile up.
	if err == nil && t.snap.byID[f.Skill.ID] == f.Skill {
		t.snap.blocks.Store(key, r)
	}
	return r, err
}

func (t *turn) firedItem(f Fire) templates.Item {
	item := t.item(f.Skill, f.Skill.Body)
	item.Trigger = t.label(f.Trigger)
	return item
}

// share returns text, as the copy that another conversation keeps if there is one.
// Many conversations that invoke one skill then hold its text once.
func (snap *snapshot) share(id skill.ID, text string) string {
	if kept, ok := snap.kept.Load(id); ok && kept == text {
		return kept.(string)
	}
	snap.kept.Store(id, text)
	return text
}
