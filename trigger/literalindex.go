package trigger

import (
	"cmp"
	"slices"
)

// A need is the literal texts that one way to match a rule must all find.
type need struct {
	rule     int32
	literals []string
}

// A literalIndex narrows rules down to those that may match. It files each need under its rarest literal.
type literalIndex struct {
	literals *automaton[int32]
	always   []int32 // the rules that need no literal
}

func newLiteralIndex(needs []need) (x literalIndex) {
	uses := map[string]int{}
	for _, n := range needs {
		for _, literal := range n.literals {
			uses[literal]++
		}
	}
	entries := make([]entry[int32], 0, len(needs))
	for _, n := range needs {
		if len(n.literals) == 0 {
			x.always = append(x.always, n.rule)
			continue
		}
		rarest := slices.MinFunc(n.literals, func(a, b string) int { return cmp.Or(uses[a]-uses[b], len(b)-len(a)) })
		entries = append(entries, entry[int32]{rarest, n.rule})
	}
	x.literals = newAutomaton(slices.Compact(entries), false)
	return x
}

// candidates returns the rules that text may match, in order. It uses the memory of the empty buffer.
func (x literalIndex) candidates(buffer []int32, text []byte) []int32 {
	rules := x.literals.appendValues(append(buffer, x.always...), text)
	slices.Sort(rules)
	return slices.Compact(rules)
}
