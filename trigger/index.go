package trigger

import (
	"iter"
	"slices"
	"sync"
)

// Index is the default [KeywordMatcher]. It reads a message once however many
// keywords there are, and allocates nothing for a message in which none occurs.
// Where a keyword of a rule with a scope or exceptions does occur, it also reads
// the message for code and URLs, or for that rule's phrases, and it pays for each
// occurrence that does not count.
//
// It is safe for concurrent use.
type Index struct {
	words    *dictionary[keywordRef]
	rules    []indexRule
	patterns *patternSet // nil for none
	searches sync.Pool   // of *search
}

type keywordRef struct{ rule, keyword int32 }

type indexRule struct {
	scope    Scope
	accented bool
	except   func() *exceptions // nil for none; built when first needed
}

// NewIndex indexes rules. Later changes to them do not affect it.
func NewIndex(rules []KeywordRule) *Index {
	x := &Index{rules: make([]indexRule, len(rules)), patterns: newPatternSet(rules)}
	count := 0
	for _, rule := range rules {
		count += len(rule.Keywords)
	}
	entries := make([]entry[keywordRef], 0, count)
	for r, rule := range rules {
		for k, keyword := range rule.Keywords {
			entries = append(entries, entry[keywordRef]{Lower(keyword), keywordRef{int32(r), int32(k)}})
		}
		x.rules[r].scope, x.rules[r].accented = rule.Scope, rule.Accented
		if phrases := slices.Clone(rule.Except); len(phrases) > 0 {
			x.rules[r].except = sync.OnceValue(func() *exceptions { return newExceptions(phrases, rule.Accented) })
		}
	}
	x.words = newDictionary(entries)
	return x
}

// search is the working memory of one call.
type search struct {
	lowered
	// fired holds the best match so far of each rule that has one.
	fired sparseMap[KeywordMatch]
	// settled holds the terms of which no further occurrence, nor one of a shorter
	// term that ends with it, can change the result.
	settled sparseMap[struct{}]
	excepts sparseMap[exceptScan]
}

func (x *Index) begin(message string) *search {
	s, ok := x.searches.Get().(*search)
	if !ok {
		s = &search{}
	}
	s.reset(message)
	s.fired.reset(len(x.rules))
	s.excepts.reset(len(x.rules))
	s.settled.reset(len(x.words.terms))
	return s
}

func (x *Index) end(s *search) {
	s.release()
	x.searches.Put(s)
}

// Match implements [KeywordMatcher].
func (x *Index) Match(dst []KeywordMatch, message string) []KeywordMatch {
	s := x.begin(message)
	defer x.end(s)
	terms := x.words.terms
	var c cursor
	for longest := x.words.next(&c, s.text); longest != 0; longest = x.words.next(&c, s.text) {
		// From open on, the chain of terms that end here has nothing left to decide.
		open, t := longest, longest
		for ; t != 0 && s.settled.get(t) == nil; t = terms[t].shorter {
			if !x.fire(s, &terms[t], c.end) {
				open = terms[t].shorter
			}
		}
		for ; open != t; open = terms[open].shorter {
			s.settled.add(open)
		}
	}
	n := len(dst)
	dst = append(dst, s.fired.values...)
	slices.SortFunc(dst[n:], func(a, b KeywordMatch) int { return a.Rule - b.Rule })
	return x.patterns.addMatches(dst, n, &s.lowered)
}

// fire offers an occurrence of t to the rules that declare it, and reports
// whether none of them has use for another.
func (x *Index) fire(s *search, t *term[keywordRef], end int) (settled bool) {
	settled = true
	start := end - t.length
	span := s.span(start, end)
	for _, ref := range t.values {
		if best := s.fired.get(ref.rule); best != nil && best.Keyword <= int(ref.keyword) {
			continue
		}
		rule := &x.rules[ref.rule]
		inWord := rule.accented && touchesAccent(s.text, start, end)
		if inWord || rule.scope == ScopeProse && s.place(span) != InProse || x.except(s, ref.rule, start, end) != "" {
			settled = false
			continue
		}
		*s.fired.add(ref.rule) = KeywordMatch{int(ref.rule), int(ref.keyword), span}
	}
	return settled
}

// except returns the phrase of a rule that covers s.text[start:end], or "".
func (x *Index) except(s *search, rule int32, start, end int) string {
	phrases := x.rules[rule].except
	if phrases == nil {
		return ""
	}
	return s.excepts.add(rule).covering(phrases(), s.text, start, end)
}

// Occurrences implements [KeywordMatcher].
func (x *Index) Occurrences(message string) iter.Seq[Occurrence] {
	return x.patterns.withOccurrences(x.keywordOccurrences(message), message)
}

func (x *Index) keywordOccurrences(message string) iter.Seq[Occurrence] {
	return func(yield func(Occurrence) bool) {
		s := x.begin(message)
		defer x.end(s)
		terms := x.words.terms
		var c cursor
		for longest := x.words.next(&c, s.text); longest != 0; longest = x.words.next(&c, s.text) {
			for t := longest; t != 0; t = terms[t].shorter {
				start := c.end - terms[t].length
				span := s.span(start, c.end)
				place := s.place(span)
				for _, ref := range terms[t].values {
					if x.rules[ref.rule].accented && touchesAccent(s.text, start, c.end) {
						continue
					}
					m := KeywordMatch{int(ref.rule), int(ref.keyword), span}
					if !yield(occurrence(m, x.rules[ref.rule].scope, place, x.except(s, ref.rule, start, c.end))) {
						return
					}
				}
			}
		}
	}
}
