package trigger

import (
	"iter"
	"unicode/utf8"
)

// Span is a range of bytes in the message as it was given, before trimming.
type Span struct{ Start, End int }

// Scope says where in a message a rule's keywords count. Empty means [ScopeAll].
type Scope string

// The scopes.
const (
	ScopeAll   Scope = "all"
	ScopeProse Scope = "prose" // not in URLs, code spans or code fences
)

// KeywordRule is one skill's keywords.
type KeywordRule struct {
	Keywords []string
	Scope    Scope
	// Except lists phrases, which are found as keywords are. An occurrence of a
	// keyword that lies within one does not count.
	Except []string
	// Patterns are RE2 expressions, which match in any letter case and between the
	// boundaries of a keyword. One that [CheckPattern] refuses matches nothing.
	Patterns []string
	// Accented makes accented Latin letters part of a word, so that "pr" is not in "prüfen".
	Accented bool
}

// KeywordMatch says where rules[Rule].Keywords[Keyword] occurs. The rule's patterns are
// numbered after its keywords.
type KeywordMatch struct {
	Rule, Keyword int
	Span          Span
}

// Place is the kind of text in which an occurrence starts.
type Place string

// The places. A URL within code is code.
const (
	InProse Place = "prose"
	InURL   Place = "url"
	InCode  Place = "code"
)

// Occurrence is a keyword in a message, whether or not it counts.
type Occurrence struct {
	KeywordMatch
	Place Place
	// Except is the rule's phrase that covers the occurrence, as declared, or "".
	// Of several it is the one that starts first, then the longest.
	Except string
	// Counts reports whether the rule's scope and phrases let it fire the rule.
	Counts bool
}

// KeywordMatcher finds the keywords of a fixed list of rules in messages.
type KeywordMatcher interface {
	// Match appends to dst one match for each rule that fires, in rule order: its
	// first declared keyword that matched, at the earliest occurrence that counts.
	Match(dst []KeywordMatch, message string) []KeywordMatch
	// Occurrences yields every occurrence, overlapping ones too, ordered by where
	// they end, then where they start, then by rule and keyword.
	Occurrences(message string) iter.Seq[Occurrence]
}

// occurrence applies a rule's scope and exceptions to a match.
func occurrence(m KeywordMatch, scope Scope, place Place, except string) Occurrence {
	counts := except == "" && (scope != ScopeProse || place == InProse)
	return Occurrence{KeywordMatch: m, Place: place, Except: except, Counts: counts}
}

// isWord reports whether c, a byte of lower-cased text, is in [a-z0-9].
func isWord(c byte) bool { return c-'a' < 26 || c-'0' < 10 }

// wordClass returns the inside of the character class of the keyword rule.
func wordClass(accented bool) string {
	if accented {
		return "a-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff\u0300-\u036f"
	}
	return "a-z0-9"
}

// isAccented reports whether r is in the wider class alone.
func isAccented(r rune) bool {
	return 0xc0 <= r && r <= 0x24f && r != '×' && r != '÷' || 0x1e00 <= r && r <= 0x1eff || 0x300 <= r && r <= 0x36f
}

// touchesAccent reports whether an accented letter stands next to text[start:end].
func touchesAccent(text []byte, start, end int) bool {
	before, _ := utf8.DecodeLastRune(text[:start])
	after, _ := utf8.DecodeRune(text[end:])
	return isAccented(before) || isAccented(after)
}
