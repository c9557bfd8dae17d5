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

func (t *turn) render(name templates.Name, data templates.Data) (string, error) {
	data.Tool = t.cfg.Rules.Invocation.Tool
	return t.cfg.Templates.Render(name, data)
}

func (t *turn) item(s *skill.Skill, content string) templates.Item {
	item := templates.Item{
		Name: t.label(t.nameOf(s)), Title: t.label(s.Title), Location: t.label(s.Source), Content: t.cfg.neutralise(content),
	}
	if s.Source == "" {
		return item
	}
	realFolder := s.Dir
	if rel, inside := below(t.snap.realDir, s.Dir); inside && s.Machine == "" && filepath.IsAbs(s.Dir) {
		realFolder = cmp.Or(rel, ".")
	}
	item.Folder, item.RealFolder, item.OwnFolder = t.label(folderOf(s)), t.label(realFolder), s.Format == skill.AgentSkill
	item.RealLocation = t.label(s.Dir + s.Source[len(folderOf(s)):])
	item.Machine = t.label(s.Machine)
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
