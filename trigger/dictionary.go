package trigger

import "math/bits"

// dictionary finds lower-cased strings, by the keyword rule, in linear time. Its
// automaton runs only from the offsets that pass its filter.
type dictionary[T any] struct {
	*automaton[T]
	filter *filter
}

func newDictionary[T any](entries []entry[T]) *dictionary[T] {
	d := &dictionary[T]{newAutomaton(entries, true), newFilter(len(entries))}
	for _, e := range entries {
		if e.text != "" {
			d.filter.add(e.text)
		}
	}
	return d
}

// cursor is a position in a scan. The zero value is the start.
type cursor struct {
	end   int // bytes read
	state int32
	// starts has a bit for each offset of the block that ends at block at which a
	// term may start.
	block  int
	starts uint64
}

// next advances c to the next offset at which terms end, and returns the longest
// of them, or 0 at the end of text. The text must be that of a [lowered].
func (d *dictionary[T]) next(c *cursor, text []byte) int32 {
	i, s := c.end, c.state
	for i < len(text) {
		var prev byte
		if s != 0 {
			prev = text[i-1]
		} else {
			i = d.skip(c, text, i)
			if i >= len(text) {
				break
			}
		}
		s = d.step(s, prev, text[i])
		i++
		if t := d.states[s].term; t != 0 && (i == len(text) || !isWord(text[i])) {
			c.end, c.state = i, s
			return t
		}
	}
	c.end = len(text)
	return 0
}

// skip returns the first offset from i at which a term may start, or one that is
// not within text.
func (d *dictionary[T]) skip(c *cursor, text []byte, i int) int {
	for {
		if i < c.block {
			if rest := c.starts >> (i - (c.block - blockSize)); rest != 0 {
				return i + bits.TrailingZeros64(rest)
			}
			i = c.block
		}
		if i >= len(text) {
			return i
		}
		c.block = i + blockSize
		c.starts = d.filter.starts((*block)(text[i:i+len(block{})]), i > 0 && isWord(text[i-1]))
	}
}
