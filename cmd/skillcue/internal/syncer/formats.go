package syncer

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// marker tells a reader where to edit. It has no colon, which a simple parser would take for a
// key, and nothing that would end an HTML comment.
func marker(sources []string) string {
	sentence := text.Printable("Written by skillcue sync. Edit " + strings.Join(sources, ", ") + " instead.")
	return strings.NewReplacer(":", " ", "-->", "- ->").Replace(sentence)
}

// withHead returns a file. Its comments stand last within the front matter, since Cursor
// drops a rule with a comment on top.
func withHead(keys, comments []string, body string) string {
	for _, comment := range comments {
		keys = append(keys, "# "+comment)
	}
	return "---\n" + strings.Join(keys, "\n") + "\n---\n" + body + "\n"
}

// bodyAt returns the body of s for a file at another path, from which its links and imports
// lead to the same files.
func (t *trial) bodyAt(at string, s *skill.Skill) string {
	from := path.Dir(t.rel(t.Files.Real(s.Source)))
	return markdown.Redirect(strings.TrimSpace(text.LF(s.Body)), func(written string) string {
		target := path.Join(from, written)
		if _, err := os.Stat(t.ledger.abs(target)); err != nil {
			return written
		}
		return relative(at, target)
	})
}

// asRule writes s in the format of a place.
func asRule(place legacy.Place, s *skill.Skill, globs []string, comment, body string) string {
	if plain, err := reading.PlainGlobs(globs, 64); err == nil {
		globs = plain
	}
	var key string
	switch isAlways := s.Kind == skill.Always; {
	case isAlways && place.Always != "":
		key = place.Always
	case place.BareGlobs:
		key = fmt.Sprintf(place.Scoped, text.Printable(atAnyDepth(globs)))
	case place.Scoped != "":
		key = fmt.Sprintf(place.Scoped, frontmatter.Quote(atAnyDepth(globs)))
	case isAlways:
		key = "name: " + frontmatter.Quote(legacy.Stem(s.Source))
	case len(globs) > 0:
		key = "paths: " + frontmatter.QuoteList(globs)
	default:
		key = "triggers: " + frontmatter.QuoteList(s.Triggers)
	}
	return withHead([]string{key}, []string{comment}, body)
}

// atAnyDepth joins globs for an agent under which one with no slash matches in the root only.
func atAnyDepth(globs []string) string {
	globs = slices.Clone(globs)
	for i, glob := range globs {
		if !strings.Contains(glob, "/") && glob != "**" {
			globs[i] = "**/" + glob
		}
	}
	return strings.Join(globs, ",")
}

// asSkill writes a single file that is chosen by its description as a SKILL.md.
func asSkill(s *skill.Skill, comments []string, body string) string {
	keys := []string{"name: " + frontmatter.Quote(specName(s)), "description: " + frontmatter.Quote(s.Description)}
	if s.DisableModelInvocation {
		keys = append(keys, "disable-model-invocation: true")
	}
	return withHead(keys, comments, body)
}

// specName returns the name of s in the form that every agent takes.
func specName(s *skill.Skill) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(legacy.Stem(s.Source)), isSeparator), "-")
}
