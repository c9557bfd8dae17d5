package trigger

import (
	"cmp"
	"iter"
	"regexp/syntax"
	"slices"
	"sync"
)

// A patternSet finds the patterns of all rules. Each is filed under literal texts of
// which a match must hold one, and runs only on a message that holds such a literal.
// The nil set has no patterns.
type patternSet struct {
	patterns []*rulePattern    // by rule, and then as declared
	literals *automaton[int32] // the values index patterns
	always   []int32           // the patterns that have no such literals
}

type rulePattern struct {
	rule, number int // as in a KeywordMatch
	scope        Scope
	accented     bool
	except       func() *exceptions // shared by the patterns of a rule
	program      func() *syntax.Prog
}

func newPatternSet(rules []KeywordRule) *patternSet {
	set := &patternSet{}
	var entries []entry[int32]
	for r, rule := range rules {
		if len(rule.Patterns) == 0 {
			continue
		}
		phrases := slices.Clone(rule.Except)
		except := sync.OnceValue(func() *exceptions { return newExceptions(phrases, rule.Accented) })
		for i, written := range rule.Patterns {
			tree, err := parsePattern(written)
			if err != nil {
				continue
			}
			at := int32(len(set.patterns))
			set.patterns = append(set.patterns, &rulePattern{
				rule: r, number: len(rule.Keywords) + i, scope: rule.Scope, accented: rule.Accented,
				except: except, program: sync.OnceValue(func() *syntax.Prog { return compilePattern(written) }),
			})
			literals := requiredLiterals(tree)
			if len(literals) == 0 {
				set.always = append(set.always, at)
			}
			for _, literal := range literals {
				entries = append(entries, entry[int32]{literal, at})
			}
		}
	}
	if len(set.patterns) == 0 {
		return nil
	}
	set.literals = newAutomaton(entries, false)
	return set
}

// compilePattern takes a pattern that [parsePattern] accepts. It parses it again, so that a
// pattern that never runs keeps no tree in memory.
func compilePattern(pattern string) *syntax.Prog {
	tree, _ := parsePattern(pattern)
	program, _ := syntax.Compile(tree.Simplify()) // it has no way to fail
	return program
}

// candidates returns the indexes of the patterns that may occur in text, in order.
func (set *patternSet) candidates(text []byte) []int32 {
	found := set.literals.appendValues(slices.Clip(set.always), text)
	if len(found) == len(set.always) {
		return found // it is in order, and other goroutines share it
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// occurrences yields those of one pattern from left to right. They do not overlap.
func (p *rulePattern) occurrences(message *lowered) iter.Seq[Occurrence] {
	return func(yield func(Occurrence) bool) {
		var phrases exceptScan
		scan := newPatternScan(p.program(), p.accented, message.text)
		for at, ok := scan.next(); ok; at, ok = scan.next() {
			span := message.span(at.Start, at.End)
			except := phrases.covering(p.except(), message.text, at.Start, at.End)
			if !yield(occurrence(KeywordMatch{p.rule, p.number, span}, p.scope, message.place(span), except)) {
				return
			}
		}
	}
}

// addMatches takes the keywords' matches, dst[first:], and adds one for each other rule
// that a pattern fires.
func (set *patternSet) addMatches(dst []KeywordMatch, first int, message *lowered) []KeywordMatch {
	if set == nil {
		return dst
	}
	for _, i := range set.candidates(message.text) {
		p := set.patterns[i]
		at, fired := slices.BinarySearchFunc(dst[first:], p.rule, func(m KeywordMatch, r int) int { return m.Rule - r })
		if fired {
			continue
		}
		if m, ok := p.firstThatCounts(message); ok {
			dst = slices.Insert(dst, first+at, m)
		}
	}
	return dst
}

func (p *rulePattern) firstThatCounts(message *lowered) (KeywordMatch, bool) {
	for o := range p.occurrences(message) {
		if o.Counts {
			return o.KeywordMatch, true
		}
	}
	return KeywordMatch{}, false
}

// withOccurrences merges those of the patterns into those of the keywords.
func (set *patternSet) withOccurrences(keywords iter.Seq[Occurrence], message string) iter.Seq[Occurrence] {
	if set == nil {
		return keywords
	}
	return func(yield func(Occurrence) bool) {
		var text lowered
		text.reset(message)
		all := slices.Collect(keywords)
		for _, i := range set.candidates(text.text) {
			all = slices.AppendSeq(all, set.patterns[i].occurrences(&text))
		}
		slices.SortStableFunc(all, func(a, b Occurrence) int {
			return cmp.Or(a.Span.End-b.Span.End, a.Span.Start-b.Span.Start, a.Rule-b.Rule, a.Keyword-b.Keyword)
		})
		slices.Values(all)(yield)
	}
}
