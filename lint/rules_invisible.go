package lint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/skill"
)

func invisibleRule() Rule {
	return Rule{
		Code: "invisible-character", Severity: skill.Warning, Run: eachText(checkInvisible),
		Summary: "A skill or a bundled file has a character that is invisible or changes the direction of writing.",
		Explanation: "The model reads what a reviewer cannot see, and a trigger or a glob that holds one does not " +
			"match what people type. Joiners in emoji and in the scripts that need them, flags, and direction marks " +
			"beside right-to-left text are accepted.",
		Remedy: "delete it",
	}
}

func checkInvisible(p *Pass, f textFile, _ bool) {
	if s := p.bySource[f.path]; s != nil {
		checkInvisibleParts(p, s)
		return
	}
	shown := f.text
	if !isProse(f.path) { // a script colours its output with the escape character
		shown = strings.ReplaceAll(shown, "\x1b", " ")
	}
	if at, n := findInvisible(shown); n > 0 {
		r, _ := utf8.DecodeRuneInString(shown[at:])
		d := p.findingIn(f, at).Saying("this bundled file holds %U %s%s", r, runenames.Name(r), andMore(n))
		d.Subject = string(r)
		p.run.add(d)
	}
}

func checkInvisibleParts(p *Pass, s *skill.Skill) {
	for _, part := range []struct {
		name, text string
		line       int
	}{
		{"the name", s.DeclaredName, s.Line("name")},
		{"the description", s.Description, s.Line("description")},
		{"when_to_use", s.WhenToUse, s.Line("when_to_use")},
		{"a trigger", strings.Join(s.Triggers, " "), s.Line("triggers")},
		{"a glob", strings.Join(ownGlobs(s), " "), s.PathsLine()},
		{"the body", s.Body, -1},
	} {
		at, n := findInvisible(part.text)
		if n == 0 {
			continue
		}
		if part.line < 0 {
			part.line = lineAt(s, at)
		}
		r, _ := utf8.DecodeRuneInString(part.text[at:])
		d := p.finding(s, part.line).Saying("%s holds %U %s%s", part.name, r, runenames.Name(r), andMore(n))
		d.Subject = subjectOf([]string{keyAt(s, part.line), string(r)})
		p.report(d)
	}
}

// flag is the flag of a region such as Scotland: the one honest use of tag characters.
var flag = lazy.Regexp(`^\x{1F3F4}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{3,6}\x{E007F}`)

// findInvisible returns the offset of the first invisible character, and their number.
func findInvisible(text string) (first, n int) {
	previous, skipTo := ' ', 0
	for at, r := range text {
		if r == 0x1F3F4 {
			skipTo = at + len(flag().FindString(text[at:]))
		}
		if at >= skipTo && (r < ' ' || r > '~') {
			next, _ := utf8.DecodeRuneInString(text[min(at+utf8.RuneLen(r), len(text)):])
			if isInvisible(previous, r, next) {
				n++
				if n == 1 {
					first = at
				}
			}
		}
		previous = r
	}
	return first, n
}

func isInvisible(previous, r, next rune) bool {
	rightToLeft := func(r rune) bool {
		return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana)
	}
	joins := func(r rune) bool {
		neverJoins := unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Han, unicode.Cf)
		return r > unicode.MaxASCII && r != utf8.RuneError && !neverJoins
	}
	switch {
	case r == '\t' || r == '\n' || r == '\r' || r == '\f':
		return false
	case r == 0x200C || r == 0x200D: // the non-joiner and the joiner
		return !joins(previous)
	case r == 0x200E || r == 0x200F || r == 0x061C: // direction marks
		return !rightToLeft(previous) && !rightToLeft(next)
	case r == 0x200B: // marks the ends of words in scripts with no spaces
		return !unicode.In(previous, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	case unicode.Is(unicode.Variation_Selector, r): // one picks a glyph, and a run carries data
		return unicode.Is(unicode.Variation_Selector, previous)
	case unicode.Is(unicode.Prepended_Concatenation_Mark, r): // visible, though of the format category
		return false
	}
	return unicode.In(r, unicode.Cf, unicode.Cc, unicode.Other_Default_Ignorable_Code_Point)
}
