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

// block returns the text of one fire. A snapshot renders each once, since that
// costs many times what matching does.
func (t *turn) block(template templates.Name, f Fire) (string, error) {
	key := blockKey{template, f.Skill, t.nameOf(f.Skill), f.Trigger}
	if cached, ok := t.snap.blocks.Load(key); ok {
		return cached.(string), nil
	}
	block, err := t.renderFires(template, f)
	// A skill of a sub-folder is read anew at each touch, and would only pile up.
	if err == nil && t.snap.byID[f.Skill.ID] == f.Skill {
		t.snap.blocks.Store(key, block)
	}
	return block, err
}

func (t *turn) renderFires(template templates.Name, fires ...Fire) (string, error) {
	items := make([]templates.Item, len(fires))
	for i, f := range fires {
		items[i] = t.item(f.Skill, f.Skill.Body)
		items[i].Trigger = t.label(f.Trigger)
	}
	return t.render(template, templates.Data{Skills: items})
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
