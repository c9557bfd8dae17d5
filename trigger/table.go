package trigger

import "strings"

// table finds strings anywhere in a text, skipping the text's gaps. It is an
// automaton with the steps from its first states worked out in advance, since
// unlike a dictionary it has to look at every byte.
type table[T any] struct {
	*automaton[T]
	classes [256]uint8 // 0 for a gap, 1 for a byte that is in no term
	shift   uint8      // a row has 1<<shift steps
	// steps holds the offset of the next state's row. It holds ^state instead if
	// that state ends a term or has no row.
	steps []int32
}

// maxSteps bounds a table at 16 MiB.
const maxSteps = 4 << 20

// newTable takes entries of valid UTF-8, with no gaps and under 256 bytes.
func newTable[T any](entries []entry[T]) *table[T] {
	t := &table[T]{automaton: newAutomaton(entries, false)}
	used := []byte{0, 0} // by class
	for _, c := range t.labels[1:] {
		if t.classes[c] == 0 {
			t.classes[c] = uint8(len(used))
			used = append(used, c)
		}
	}
	for c, class := range t.classes {
		if class == 0 && strings.IndexByte(gaps, byte(c)) < 0 {
			t.classes[c] = 1
		}
	}
	for 1<<t.shift < len(used) {
		t.shift++
	}
	width := 1 << t.shift
	rows := min(len(t.labels), maxSteps/width)
	t.steps = make([]int32, rows*width)
	for s := range rows {
		row := t.steps[s*width:][:width]
		copy(row, t.steps[int(t.states[s].fail)*width:])
		row[0] = int32(s * width)
		for child := t.states[s].children; child < t.states[s+1].children; child++ {
			step := ^child
			if int(child) < rows && t.states[child].term == 0 {
				step = child << t.shift
			}
			row[t.classes[t.labels[child]]] = step
		}
	}
	return t
}

// scan calls found with the values and the range of each occurrence of a term.
func (t *table[T]) scan(text []byte, found func(values []T, start, end int)) {
	rows := int32(len(t.steps) >> t.shift)
	var recent recentBytes
	for i, row := 0, int32(0); i < len(text); {
		i, row = recent.walk(t.steps, &t.classes, text, i, row)
		if row >= 0 {
			return
		}
		s := ^row
		for {
			for k := t.states[s].term; k != 0; k = t.terms[k].shorter {
				found(t.terms[k].values, recent.offsets[recent.count-uint8(t.terms[k].length)], i)
			}
			if s < rows {
				break
			}
			for i < len(text) && t.classes[text[i]] == 0 {
				i++
			}
			if i == len(text) {
				return
			}
			s = t.step(s, 0, text[i])
			recent.offsets[recent.count] = i
			recent.count++
			i++
		}
		row = s << t.shift
	}
}

// recentBytes is a ring of the offsets of the last bytes that were not gaps.
type recentBytes struct {
	offsets [256]int
	count   uint8
}

// walk follows steps from text[i] until one is negative or the text ends.
func (r *recentBytes) walk(steps []int32, classes *[256]uint8, text []byte, i int, row int32) (int, int32) {
	count := r.count
	for ; i < len(text) && row >= 0; i++ {
		class := int32(classes[text[i]])
		r.offsets[count] = i
		count += uint8((class + 255) >> 8)
		row = steps[row+class]
	}
	r.count = count
	return i, row
}
