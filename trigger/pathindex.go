package trigger

import (
	"slices"
	"strings"
)

// PathMatch says that glob number Glob of rules[Rule] matches.
type PathMatch struct{ Rule, Glob int }

// PathIndex matches a path against many rules. It files each glob under the
// rarest literal text in it, and tries only the rules whose literal the path
// holds. A rule with a glob that has no literal text is tried on every path.
//
// It is safe for concurrent use.
type PathIndex struct {
	rules    []*PathRule
	literals literalIndex
}

// NewPathIndex indexes rules. A nil rule matches nothing.
func NewPathIndex(rules []*PathRule) *PathIndex {
	var needs []need
	for i, rule := range rules {
		if rule == nil {
			continue
		}
		if len(rule.inverted) > 0 {
			needs = append(needs, need{rule: int32(i)})
		}
		for _, p := range rule.patterns {
			if !p.negated {
				needs = append(needs, need{int32(i), p.literals()})
			}
		}
	}
	return &PathIndex{slices.Clone(rules), newLiteralIndex(needs)}
}

// literals returns texts that "/PATH/" holds, in lower case, if p matches PATH.
func (p *pattern) literals() []string {
	var literals []string
	for _, seg := range p.segments {
		if seg != nil {
			literals = seg.appendLiterals(literals)
		}
	}
	return literals
}

// Match appends to dst a match for each rule that matches path, in rule order.
// The path is as for [PathRule].
func (x *PathIndex) Match(dst []PathMatch, path string) []PathMatch {
	text := append(make([]byte, 0, 256), '/')
	text = append(text, strings.ToLower(path)...)
	for _, rule := range x.literals.candidates(make([]int32, 0, 32), append(text, '/')) {
		if glob, ok := x.rules[rule].Match(path); ok {
			dst = append(dst, PathMatch{int(rule), glob})
		}
	}
	return dst
}
