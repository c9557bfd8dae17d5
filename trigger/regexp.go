package trigger

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// Regexp is the [KeywordMatcher] that defines the keyword rule: it runs one
// lookaround expression for each keyword. Its time grows with the length of the
// message times that of all keywords, so prefer [Index] for input you do not control.
//
// It is safe for concurrent use.
type Regexp struct {
	rules    []regexpRule
	patterns *patternSet // nil for none
}

type regexpRule struct {
	scope            Scope
	keywords, except []expression
}

// expression finds one keyword or phrase.
type expression struct {
	declared string
	re       *regexp2.Regexp // nil for the empty keyword
}

// NewRegexp compiles rules. Later changes to them do not affect it.
func NewRegexp(rules []KeywordRule) *Regexp {
	x := &Regexp{rules: make([]regexpRule, len(rules)), patterns: newPatternSet(rules)}
	for i, rule := range rules {
		class := wordClass(rule.Accented)
		x.rules[i] = regexpRule{rule.Scope, expressions(rule.Keywords, class), expressions(rule.Except, class)}
	}
	return x
}

func expressions(keywords []string, class string) []expression {
	out := make([]expression, len(keywords))
	for i, keyword := range keywords {
		if keyword == "" {
			continue
		}
		var literal strings.Builder
		for _, r := range Lower(keyword) {
			if r < utf8.RuneSelf && !isWord(byte(r)) {
				fmt.Fprintf(&literal, `\x%02x`, r)
			} else {
				literal.WriteRune(r)
			}
		}
		out[i] = expression{keyword, regexp2.MustCompile(fmt.Sprintf("(?<![%s])%s(?![%[1]s])", class, &literal))}
	}
	return out
}

// all yields the ranges of runes at which e occurs, overlapping ones too.
func (e expression) all(runes []rune) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at := 0; e.re != nil && at < len(runes); {
			// It fails only on a timeout or a full backtracking stack. None is set, and
			// a literal does not backtrack.
			m, _ := e.re.FindRunesMatchStartingAt(runes, at)
			if m == nil || !yield(Span{m.RuneIndex, m.RuneIndex + m.RuneLength}) {
				return
			}
			at = m.RuneIndex + 1
		}
	}
}

// runeSearch is a message as the expressions read it.
type runeSearch struct {
	lowered
	runes   []rune
	offsets []int // of each rune in text, and of the end; filled when first needed
}

func newRuneSearch(message string) *runeSearch {
	s := &runeSearch{}
	s.reset(message)
	s.runes = []rune(string(s.text))
	return s
}

// occurrences yields those of one keyword, each with its range of runes.
func (x *Regexp) occurrences(s *runeSearch, rule, keyword int) iter.Seq2[Span, Occurrence] {
	return func(yield func(Span, Occurrence) bool) {
		r := &x.rules[rule]
		var phrases []phraseAt
		for at := range r.keywords[keyword].all(s.runes) {
			if s.offsets == nil {
				for i := range string(s.text) {
					s.offsets = append(s.offsets, i)
				}
				s.offsets = append(s.offsets, len(s.text))
			}
			if phrases == nil {
				phrases = r.phrases(s.runes)
			}
			for len(phrases) > 0 && phrases[0].end < at.End {
				phrases = phrases[1:]
			}
			except := ""
			if len(phrases) > 0 && phrases[0].start <= at.Start {
				except = phrases[0].phrase
			}
			span := s.span(s.offsets[at.Start], s.offsets[at.End])
			if !yield(at, occurrence(KeywordMatch{rule, keyword, span}, r.scope, s.place(span), except)) {
				return
			}
		}
	}
}

// phrases returns where the rule's exceptions occur, by start and then longest
// first. It is never nil.
func (r *regexpRule) phrases(runes []rune) []phraseAt {
	found := []phraseAt{}
	for _, e := range r.except {
		for at := range e.all(runes) {
			found = append(found, phraseAt{at.Start, at.End, e.declared})
		}
	}
	slices.SortStableFunc(found, func(a, b phraseAt) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return found
}

// Match implements [KeywordMatcher].
func (x *Regexp) Match(dst []KeywordMatch, message string) []KeywordMatch {
	s, first := newRuneSearch(message), len(dst)
rules:
	for r := range x.rules {
		for k := range x.rules[r].keywords {
			for _, o := range x.occurrences(s, r, k) {
				if o.Counts {
					dst = append(dst, o.KeywordMatch)
					continue rules
				}
			}
		}
	}
	return x.patterns.addMatches(dst, first, &s.lowered)
}

// Occurrences implements [KeywordMatcher].
func (x *Regexp) Occurrences(message string) iter.Seq[Occurrence] {
	return x.patterns.withOccurrences(x.keywordOccurrences(message), message)
}

func (x *Regexp) keywordOccurrences(message string) iter.Seq[Occurrence] {
	type located struct {
		runes Span
		Occurrence
	}
	return func(yield func(Occurrence) bool) {
		s := newRuneSearch(message)
		var all []located
		for r := range x.rules {
			for k := range x.rules[r].keywords {
				for at, o := range x.occurrences(s, r, k) {
					all = append(all, located{at, o})
				}
			}
		}
		slices.SortStableFunc(all, func(a, b located) int {
			return cmp.Or(a.runes.End-b.runes.End, a.runes.Start-b.runes.Start)
		})
		for _, o := range all {
			if !yield(o.Occurrence) {
				return
			}
		}
	}
}
