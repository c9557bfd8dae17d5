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
		Name: t.label(t.nameOf(s)), Title: t.label(s.Title), Location: t.label(s.Source), Content: content,
	}
	if t.cfg.Rules.Neutralise {
		item.Content = neutralise(content)
	}
	if s.Source == "" {
		return item
	}
	realFolder := s.Dir
	if rel, inside := below(t.snap.realDir, s.Dir); inside && s.Machine == "" && filepath.IsAbs(s.Dir) {
		realFolder = cmp.Or(rel, ".")
	}
	item.Folder, item.RealFolder, item.OwnFolder = t.label(folderOf(s)), t.label(realFolder), s.Format == skill.AgentSkill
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

// neutralise turns the first character of each of our own tags and markers into a
// character reference, and changes nothing else.
func neutralise(s string) string {
	var b strings.Builder
	copied := 0
	for at := range len(s) {
		var reference string
		if s[at] == '<' && isOurTag(s[at+1:]) {
			reference = "&lt;"
		} else if s[at] == '[' && (hasPrefixFold(s[at+1:], "BEGIN context from") || hasPrefixFold(s[at+1:], "END Context]")) {
			reference = "&#91;"
		} else {
			continue
		}
		b.WriteString(s[copied:at])
		b.WriteString(reference)
		copied = at + 1
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}

func isOurTag(s string) bool {
	s = strings.TrimLeft(s, "/ \t\n")
	for _, tag := range []string{"EXTRA_INFO", "REPO_CONTEXT", "UNTRUSTED_CONTENT", "available_skills", "SKILLS"} {
		// <skills> in lower case is a placeholder in ordinary prose.
		if hasPrefixFold(s, tag) && !strings.HasPrefix(s, "skills") {
			return len(s) == len(tag) || strings.IndexByte("> \t\n/", s[len(tag)]) >= 0
		}
	}
	return false
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
