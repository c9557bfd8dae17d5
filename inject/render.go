package inject

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// render returns the text of a template. If that fails, so does the turn.
func (t *turn) render(name templates.Name, data templates.Data) string {
	data.Tool = t.cfg.Rules.Invocation.Tool
	out, err := t.cfg.Templates.Render(name, data)
	t.failure = cmp.Or(t.failure, err)
	if mask := t.cfg.Rules.Touch.Mask; mask != nil && name == templates.PathInfo {
		return mask(out)
	}
	return out
}

func (t *turn) renderItems(name templates.Name, skills ...templates.Item) string {
	return t.render(name, templates.Data{Skills: skills})
}

func (t *turn) item(s *skill.Skill, content string) templates.Item {
	item := templates.Item{Name: t.label(t.nameOf(s)), Title: t.label(s.Title), Location: t.label(s.Source)}
	item.Content = t.cfg.neutralise(content)
	if s.Source == "" {
		return item
	}
	realFolder := s.Dir
	if rel, inside := below(t.snap.realDir, s.Dir); inside && s.Machine == "" && filepath.IsAbs(s.Dir) {
		realFolder = cmp.Or(rel, ".")
	}
	item.Folder, item.RealFolder = t.label(folderOf(s)), t.label(realFolder)
	item.RealLocation = t.label(s.Dir + s.Source[len(folderOf(s)):])
	item.Machine, item.OwnFolder = t.label(s.Machine), s.Format == skill.AgentSkill
	switch {
	case !t.cfg.ManyWorkspaces && s.Machine == "":
	case s.Workspace == 0:
		item.Place = "on " + cmp.Or(s.Machine, "this machine")
	case s.Machine == "":
		item.Place = fmt.Sprint("workspace ", s.Workspace)
	default:
		item.Place = fmt.Sprintf("workspace %d, on %s", s.Workspace, s.Machine)
	}
	return item
}

// folderOf keeps the separators of the source, which may be another system's.
func folderOf(s *skill.Skill) string {
	return s.Source[:max(strings.LastIndexAny(s.Source, "/"+string(filepath.Separator)), 0)]
}

// label makes a name, trigger or path safe to write into one of our lines.
func (t *turn) label(s string) string {
	if t.cfg.Rules.Neutralise {
		return neutralise(text.Printable(s))
	}
	return s
}

func (cfg *Config) neutralise(s string) string {
	if cfg.Rules.Neutralise {
		return neutralise(s)
	}
	return s
}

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
func (t *turn) block(template templates.Name, f Fire) rendered {
	key := blockKey{template, f.Skill, t.nameOf(f.Skill), f.Trigger}
	if cached, ok := t.snap.blocks.Load(key); ok {
		return cached.(rendered)
	}
	item := t.firedItem(f)
	r := rendered{t.renderItems(template, item), item.Content}
	// A skill of a sub-folder is read anew at each touch, and would only pile up.
	if t.failure == nil && (t.isPast || t.snap.byID[f.Skill.ID] == f.Skill) {
		t.snap.blocks.Store(key, r)
	}
	return r
}

func (t *turn) firedItem(f Fire) templates.Item {
	item := t.item(f.Skill, f.Skill.Body)
	item.Trigger = t.label(f.Trigger)
	return item
}
