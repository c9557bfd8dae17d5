package trigger

import "iter"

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
}

// KeywordMatch says where rules[Rule].Keywords[Keyword] occurs.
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
