package hook

import (
	"cmp"
	"path/filepath"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// A keySet holds skills by identities that do not depend on the profile.
// It is saved, so the keys are part of the state's format:
//
//	file:PATH    the real path, which covers links and edits
//	copy:DIGEST  the name and the body, which covers a copy in another work tree
//	text:DIGEST  a body alone, which was delivered under whatever name
type keySet map[string]bool

func fileKey(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return "file:" + path
}

// Each profile trims a body and ends its lines in its own way.
func normal(body string) string { return text.Trim(text.LF(body)) }

func copyKey(s *skill.Skill) string {
	return "copy:" + digest(cmp.Or(s.DeclaredName, s.Name)+"\x00"+normal(s.Body))
}
func textKey(body string) string { return "text:" + digest(normal(body)) }

func (set keySet) holds(s *skill.Skill) bool {
	return set[copyKey(s)] || set[textKey(s.Body)] || set[fileKey(s.Source)]
}

func (set keySet) add(s *skill.Skill) { set[fileKey(s.Source)], set[copyKey(s)] = true, true }
