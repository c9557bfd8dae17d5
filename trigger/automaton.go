package trigger

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// entry is a string to search for, and what finding it means.
type entry[T any] struct {
	text  string
	value T
}

// automaton is an Aho-Corasick automaton over bytes. It takes 13 bytes a state,
// and is immutable once built.
//
// States are numbered breadth first from the root, 0, so that the children of
// each are consecutive and need no table of edges.
type automaton[T any] struct {
	// bounded makes terms start only where no word byte comes before.
	bounded bool
	states  []state // with one more at the end, which closes the last range
	labels  []byte  // the byte that leads to each state
	root    [256]int32
	terms   []term[T] // terms[0] stands for none
}

type state struct {
	children int32 // the first child
	fail     int32 // the longest proper suffix that is a state
	term     int32 // the longest term that ends here
}

// term is a distinct string among the entries.
type term[T any] struct {
	length  int
	shorter int32 // the next longest term that ends where this one does
	values  []T   // in the order of the entries
}

// newAutomaton ignores entries with no text.
func newAutomaton[T any](entries []entry[T], bounded bool) *automaton[T] {
	texts, values := sortEntries(entries)
	size := 1
	for i, s := range texts {
		size += len(s)
		if i > 0 {
			size -= commonPrefix(texts[i-1], s)
		}
	}
	a := &automaton[T]{
		bounded: bounded,
		states:  make([]state, 1, size+1),
		labels:  make([]byte, 1, size),
		terms:   make([]term[T], 1, len(texts)+1),
	}
	// Each state of a level stands for the range of texts that pass through it.
	level, below := []Span{{0, len(texts)}}, []Span(nil)
	for s, depth := int32(0), 0; len(level) > 0; depth++ {
		for _, r := range level {
			a.states[s].children = int32(len(a.states))
			for lo, hi := r.Start, r.Start; lo < r.End; lo = hi {
				c, longer := texts[lo][depth], lo
				for ; hi < r.End && texts[hi][depth] == c; hi++ {
					if len(texts[hi]) == depth+1 {
						longer++
					}
				}
				a.addChild(s, c, depth+1, values[lo:longer:longer])
				below = append(below, Span{longer, hi})
			}
			s++
		}
		level, below = below, level[:0]
	}
	a.states = append(a.states, state{children: int32(len(a.states))})
	return a
}

// sortEntries sorts by text, and keeps the order of equal ones.
func sortEntries[T any](entries []entry[T]) (texts []string, values []T) {
	order := make([]entry[int], 0, len(entries))
	for i, e := range entries {
		if e.text != "" {
			order = append(order, entry[int]{e.text, i})
		}
	}
	slices.SortFunc(order, func(a, b entry[int]) int {
		return cmp.Or(strings.Compare(a.text, b.text), a.value-b.value)
	})
	texts, values = make([]string, len(order)), make([]T, len(order))
	for i, e := range order {
		texts[i], values[i] = e.text, entries[e.value].value
	}
	return texts, values
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// addChild adds a state, which ends a term if there are values.
func (a *automaton[T]) addChild(parent int32, c byte, depth int, values []T) {
	var child state
	if parent == 0 {
		a.root[c] = int32(len(a.states))
	} else {
		child.fail = a.step(a.states[parent].fail, a.labels[parent], c)
		child.term = a.states[child.fail].term
	}
	if len(values) > 0 {
		a.terms = append(a.terms, term[T]{depth, child.term, values})
		child.term = int32(len(a.terms) - 1)
	}
	a.states, a.labels = append(a.states, child), append(a.labels, c)
}

// step returns the state that c leads to from s. The byte before c is prev.
func (a *automaton[T]) step(s int32, prev, c byte) int32 {
	for ; s != 0; s = a.states[s].fail {
		first, end := a.states[s].children, a.states[s+1].children
		if end-first == 1 {
			if a.labels[first] == c {
				return first
			}
		} else if i := bytes.IndexByte(a.labels[first:end], c); i >= 0 {
			return first + int32(i)
		}
	}
	if a.bounded && isWord(prev) {
		return 0
	}
	return a.root[c]
}

// appendValues appends the values of each term that occurs in text, once for each term.
// It is for an automaton that is not bounded.
func (a *automaton[T]) appendValues(dst []T, text []byte) []T {
	seen, s := map[int32]bool{}, int32(0)
	for _, c := range text {
		s = a.step(s, 0, c)
		for t := a.states[s].term; t != 0 && !seen[t]; t = a.terms[t].shorter {
			seen[t] = true
			dst = append(dst, a.terms[t].values...)
		}
	}
	return dst
}
