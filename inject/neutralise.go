package inject

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/text"
)

// The tags and markers of the default templates.
var (
	ourTags    = []string{"EXTRA_INFO", "REPO_CONTEXT", "UNTRUSTED_CONTENT", "available_skills", "SKILLS"}
	ourMarkers = []string{"BEGIN context from", "END Context ]"}
)

// neutralise turns the first character of each of our own tags and markers into a
// character reference, and changes nothing else. It finds them as a reader would:
// in any letter case, with any kind of space, and with invisible characters anywhere.
func neutralise(s string) string {
	var b strings.Builder
	copied := 0
	for at := range len(s) {
		var reference string
		if s[at] == '<' && isOurTag(s[at+1:]) {
			reference = "&lt;"
		} else if s[at] == '[' && isOurMarker(s[at+1:]) {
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
	s = strings.TrimLeftFunc(s, func(r rune) bool { return r == '/' || isBlank(r) })
	if strings.HasPrefix(s, "skills") {
		return false // <skills> in lower case is a placeholder in ordinary prose
	}
	for _, tag := range ourTags {
		if rest, ok := cutLookalike(s, tag); ok {
			next, _ := utf8.DecodeRuneInString(rest)
			return rest == "" || next == '>' || next == '/' || isBlank(next)
		}
	}
	return false
}

func isOurMarker(s string) bool {
	s = strings.TrimLeftFunc(s, isBlank)
	return slices.ContainsFunc(ourMarkers, func(marker string) bool {
		_, ok := cutLookalike(s, marker)
		return ok
	})
}

// cutLookalike returns what follows a start of s that reads as word. A space in
// word stands for any run of blanks, or none.
func cutLookalike(s, word string) (rest string, ok bool) {
	for _, want := range word {
		if want == ' ' {
			s = strings.TrimLeftFunc(s, isBlank)
			continue
		}
		s = strings.TrimLeftFunc(s, isInvisible)
		got, size := utf8.DecodeRuneInString(s)
		if unicode.ToUpper(unicode.ToLower(got)) != unicode.ToUpper(want) {
			return "", false
		}
		s = s[size:]
	}
	return s, true
}

func isBlank(r rune) bool { return text.IsSpace(r) || isInvisible(r) }

// isInvisible reports whether a character takes no room on a page.
func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && !text.IsSpace(r)
	}
	return unicode.In(r, unicode.Cf, unicode.Cc, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
