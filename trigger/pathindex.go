package trigger

import (
	"cmp"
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
	literals *automaton[int32] // the values index rules
	always   []int32
}

// NewPathIndex indexes rules. A nil rule matches nothing.
func NewPathIndex(rules []*PathRule) *PathIndex {
	x := &PathIndex{rules: slices.Clone(rules)}
	type choice struct {
		rule     int32
		literals []string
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
			literals := p.literals()
			for _, literal := range literals {
				uses[literal]++
			}
			choices = append(choices, choice{int32(i), literals})
		}
	}
	entries := make([]entry[int32], 0, len(choices))
	for _, c := range choices {
		if len(c.literals) == 0 {
			x.always = append(x.always, c.rule)
			continue
		}
		rarest := slices.MinFunc(c.literals, func(a, b string) int { return cmp.Or(uses[a]-uses[b], len(b)-len(a)) })
		entries = append(entries, entry[int32]{rarest, c.rule})
	}
	x.literals = newAutomaton(slices.Compact(entries), false)
	return x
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
	candidates := append(make([]int32, 0, 32), x.always...)
	text := append(make([]byte, 0, 256), '/')
	text = append(text, strings.ToLower(path)...)
	candidates = x.literals.appendValues(candidates, append(text, '/'))
	slices.Sort(candidates)
	for _, rule := range slices.Compact(candidates) {
		if glob, ok := x.rules[rule].Match(path); ok {
			dst = append(dst, PathMatch{int(rule), glob})
		}
	}
	return dst
}
