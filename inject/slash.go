package inject

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/trigger"
)

// mentions returns the syntax in force, or nil if the user cannot name a skill.
func (r InvocationRules) mentions() Mentions {
	if r.Mentions == nil && r.Slash {
		return leadingSlash{trim: r.TrimMessage}
	}
	return r.Mentions
}

// leadingSlash is the built-in syntax: /NAME starts the message, and the rest is its
// arguments. A first word that names no skill may be a path, or a command of the host's.
type leadingSlash struct {
	trim bool // white space may come first
}

func (s leadingSlash) fromSlash(message string) string {
	if s.trim {
		return strings.TrimLeftFunc(message, text.IsSpace)
	}
	return message
}

func (s leadingSlash) Possible(message string) bool {
	return strings.HasPrefix(s.fromSlash(message), "/")
}

func (s leadingSlash) Find(message string, skills Roster) []Mention {
	rest := s.fromSlash(message)[1:]
	name := rest
	if end := strings.IndexFunc(rest, text.IsSpace); end >= 0 {
		name = rest[:end]
	}
	for _, longer := range skills.turn.snap.spaced {
		after, ok := strings.CutPrefix(rest, longer)
		next, _ := utf8.DecodeRuneInString(after)
		if ok && len(longer) > len(name) && (after == "" || text.IsSpace(next)) {
			name = longer
		}
	}
	found := skills.Named(name)
	if len(found) == 0 {
		return nil
	}
	start := len(message) - len(rest)
	return []Mention{{Skill: found[0], Span: trigger.Span{Start: start - 1, End: start + len(name)}, Args: rest[len(name):]}}
}

func (leadingSlash) Spell(name string) (typed, rule string) {
	return "/" + name, fmt.Sprintf("if its first word is exactly %q", "/"+name)
}
