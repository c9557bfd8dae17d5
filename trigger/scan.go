package trigger

import (
	"encoding/binary"
	"math/bits"
)

// dictionary finds lower-cased strings, by the keyword rule, in linear time.
//
// Most words of a message start no keyword. A bit set of hashed first words says
// so at the same cost for any number of keywords, and the automaton runs only
// from the words that pass.
type dictionary[T any] struct {
	*automaton[T]
	firstWords []uint64
	shift      uint8
}

func newDictionary[T any](entries []entry[T]) *dictionary[T] {
	size := max(bits.Len(uint(len(entries)))+6, 10) // 64 to 128 bits an entry
	d := &dictionary[T]{
		automaton:  newAutomaton(entries, true),
		firstWords: make([]uint64, 1<<(size-6)),
		shift:      uint8(64 - size),
	}
	for _, e := range entries {
		if e.text == "" {
			continue
		}
		var head [8]byte
		copy(head[:], e.text)
		h := hashHead(binary.LittleEndian.Uint64(head[:])) >> d.shift
		d.firstWords[h/64] |= 1 << (h % 64)
	}
	return d
}

// wordBytes sets the high bit of each byte of v that is in [a-z0-9].
func wordBytes(v uint64) uint64 {
	ascii := v &^ highs
	return (between(ascii, 'a', 'z') | between(ascii, '0', '9')) &^ v
}

// hashHead hashes the word that starts the eight bytes v, or if none does the
// first byte.
func hashHead(v uint64) uint64 {
	others := wordBytes(v) ^ highs
	word := (others&-others)>>7 - 1
	if others&0x80 != 0 {
		word = 0xff
	}
	return (v & word) * 0x9e3779b97f4a7c15
}

// cursor is a position in a scan. The zero value is the start.
type cursor struct {
	end   int // bytes read
	state int32
	// starts has a bit for each offset in the 64 before block at which a term may
	// start.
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
		} else if i = d.skip(c, text, i); i >= len(text) {
			break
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
			if rest := c.starts >> (i - (c.block - 64)); rest != 0 {
				return i + bits.TrailingZeros64(rest)
			}
			i = c.block
		}
		if i >= len(text) {
			return i
		}
		c.block = i + 64
		c.starts = starts((*[72]byte)(text[i:i+72]), i > 0 && isWord(text[i-1]), d.firstWords, d.shift)
	}
}

// starts returns a bit for each of the first 64 bytes of block that follows no
// word byte and begins one of firstWords. It is written to have no branch that
// depends on the text, but for the number of turns of its second loop.
func starts(block *[72]byte, afterWord bool, firstWords []uint64, shift uint8) uint64 {
	var words uint64
	for i := 0; i < 64; i += 8 {
		const gather = 0x0002040810204081 // moves the 8 high bits to the top byte
		words |= wordBytes(binary.LittleEndian.Uint64(block[i:])) * gather >> 56 << i
	}
	candidates := ^(words << 1)
	if afterWord {
		candidates &^= 1
	}
	var passed uint64
	for ; candidates != 0; candidates &= candidates - 1 {
		i := bits.TrailingZeros64(candidates) & 63
		h := hashHead(binary.LittleEndian.Uint64(block[i:])) >> (shift & 63)
		passed |= firstWords[h/64] >> (h % 64) & 1 << i
	}
	return passed
}
