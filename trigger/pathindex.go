package trigger

import (
	"slices"
	"strings"
)

// PathMatch says that glob number Glob of rules[Rule] matches.
type PathMatch struct{ Rule, Glob int }

// PathIndex matches a path against many rules. It files each glob under the
// rarest piece of literal text in it, and tries only the rules whose piece the path
// holds. A rule with a glob that has no literal text is tried on every path.
//
// It is safe for concurrent use.
type PathIndex struct {
	rules  []*PathRule
	pieces *automaton[int32] // the values index rules
	always []int32
}

// NewPathIndex indexes rules. A nil rule matches nothing.
func NewPathIndex(rules []*PathRule) *PathIndex {
	x := &PathIndex{rules: slices.Clone(rules)}
	type choice struct {
		rule   int32
		pieces []string
	}
	var choices []choice
	uses := map[string]int{}
	for i, rule := range rules {
		if rule == nil {
			continue
		}
		if len(rule.inverted) > 0 {
			x.always = append(x.always, int32(i))
		}
		for _, p := range rule.patterns {
			if p.negated {
				continue
			}
			pieces := p.literals()
			for _, piece := range pieces {
				uses[piece]++
			}
			choices = append(choices, choice{int32(i), pieces})
		}
	}
	entries := make([]entry[int32], 0, len(choices))
	for _, c := range choices {
		if len(c.pieces) == 0 {
			x.always = append(x.always, c.rule)
			continue
		}
		rarest := slices.MinFunc(c.pieces, func(a, b string) int {
			if d := uses[a] - uses[b]; d != 0 {
				return d
			}
			return len(b) - len(a)
		})
		entries = append(entries, entry[int32]{rarest, c.rule})
	}
	x.pieces = newAutomaton(slices.Compact(entries), false)
	return x
}

// literals returns texts that "/PATH/" holds, in lower case, if p matches PATH.
func (p *pattern) literals() []string {
	var pieces []string
	for _, seg := range p.segments {
		if seg != nil {
			pieces = seg.appendLiterals(pieces)
		}
	}
	return pieces
}

// Match appends to dst a match for each rule that matches path, in rule order.
// The path is as for [PathRule].
func (x *PathIndex) Match(dst []PathMatch, path string) []PathMatch {
	candidates := append(make([]int32, 0, 32), x.always...)
	seen := map[int32]bool{}
	s := x.pieces.step(0, 0, '/')
	for _, c := range []byte(strings.ToLower(path) + "/") {
		s = x.pieces.step(s, 0, c)
		for t := x.pieces.states[s].term; t != 0 && !seen[t]; t = x.pieces.terms[t].shorter {
			seen[t] = true
			candidates = append(candidates, x.pieces.terms[t].values...)
		}
	}
	slices.Sort(candidates)
	for _, rule := range slices.Compact(candidates) {
		if glob, ok := x.rules[rule].Match(path); ok {
			dst = append(dst, PathMatch{int(rule), glob})
		}
	}
	return dst
}
