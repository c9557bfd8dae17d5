package codex

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// dollarMentions is $NAME anywhere in a message, and the link [$WORD](PATH).
type dollarMentions struct {
	bundled bool // the built-in skills count as namesakes
}

const nameCharacters = `[A-Za-z0-9_:-]`

var (
	mention = sync.OnceValue(func() *regexp.Regexp {
		const name = `(` + nameCharacters + `+)`
		return regexp.MustCompile(`\[\$` + name + `\]\s*\(\s*([^)]*[^)\s])\s*\)|\$` + name)
	})
	variables = strings.Fields("PATH HOME USER SHELL PWD TMPDIR TEMP TMP LANG TERM XDG_CONFIG_HOME")
)

// whyNoMention says why $name fires nothing, whatever the other skills are called.
func whyNoMention(name string) string {
	switch {
	case mention().FindString("$"+name) != "$"+name:
		return `a mention holds only ASCII letters, digits, "_", ":" and "-"`
	case slices.Contains(variables, strings.ToUpper(name)):
		return "it is taken for an environment variable"
	}
	return ""
}

func (dollarMentions) Possible(message string) bool { return strings.Contains(message, "$") }

func (d dollarMentions) Find(message string, skills inject.Roster) []inject.Mention {
	var links, plain []inject.Mention
	seen := map[string]bool{}
	for _, m := range mention().FindAllStringSubmatchIndex(message, -1) {
		span := trigger.Span{Start: m[0], End: m[1]}
		typed := message[m[0]:m[1]]
		switch {
		case seen[typed]:
		case m[2] < 0:
			plain = append(plain, d.byName(typed[1:], span, skills)...)
		case whyNoMention(message[m[2]:m[3]]) == "":
			links = append(links, byPath(strings.TrimPrefix(message[m[4]:m[5]], "skill://"), span, skills)...)
		}
		seen[typed] = true
	}
	order := func(a, b inject.Mention) int {
		return cmp.Or(cmp.Compare(scopeOf(a.Skill), scopeOf(b.Skill)),
			strings.Compare(a.Skill.Name, b.Skill.Name), strings.Compare(a.Skill.Source, b.Skill.Source))
	}
	slices.SortStableFunc(links, order)
	slices.SortStableFunc(plain, order)
	return append(links, plain...)
}

func (d dollarMentions) byName(name string, span trigger.Span, skills inject.Roster) (found []inject.Mention) {
	named := skills.Named(name)
	refusal := whyNoMention(name)
	if len(named) > 1 || d.bundled && slices.Contains(bundledNames, name) {
		refusal = "several skills have that name"
	}
	if refusal != "" {
		refusal = fmt.Sprintf("Codex fires nothing for $%s: %s", name, refusal)
	}
	for _, s := range named {
		found = append(found, inject.Mention{Skill: s, Span: span, Refusal: refusal})
	}
	return found
}

func byPath(path string, span trigger.Span, skills inject.Roster) (found []inject.Mention) {
	for _, s := range skills.All() {
		if s.Source == path {
			found = append(found, inject.Mention{Skill: s, Span: span})
		}
	}
	return found
}

func (dollarMentions) Spell(name string) (typed, rule string) {
	const exactly = "by exactly %q, with no further letter, digit, colon, hyphen or underscore after it"
	return "$" + name, fmt.Sprintf(exactly, "$"+name)
}

// Lookup takes the user's call for the message $NAME, and the model's for a read of a listed file.
func (d dollarMentions) Lookup(name string, by inject.Caller, skills inject.Roster) (found []*skill.Skill) {
	if by == inject.ByModel {
		return skills.Named(name)
	}
	for _, m := range d.Find("$"+name, skills) {
		if m.Refusal == "" {
			found = append(found, m.Skill)
		}
	}
	return found
}
