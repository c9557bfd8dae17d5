package trigger

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/text"
)

// Lower is Python's str.lower. Unlike [strings.ToLower], it turns İ into i and
// U+0307, and a Σ that ends a word into ς. Each invalid byte becomes U+FFFD.
func Lower(s string) string {
	if !strings.ContainsAny(s, "İΣ") {
		return strings.ToLower(s)
	}
	out := make([]byte, 0, len(s)+1)
	for i, r := range s {
		out = appendLower(out, s, i, r)
	}
	return string(out)
}

// appendLower appends the lower case of r, the character at s[i].
func appendLower(dst []byte, s string, i int, r rune) []byte {
	switch {
	case r == 'İ':
		return append(dst, "i\u0307"...)
	case r == 'Σ' && endsWord(s[:i], s[i+len("Σ"):]):
		return append(dst, "ς"...)
	}
	return utf8.AppendRune(dst, unicode.ToLower(r))
}

// endsWord is Unicode's Final_Sigma condition. x/text/cases has it too, but
// gives no offsets into the original, and looks only 30 characters ahead.
func endsWord(before, after string) bool {
	prev, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, isCaseIgnorable))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, isCaseIgnorable))
	return isCased(prev) && !isCased(next)
}

func isCased(r rune) bool {
	return unicode.IsUpper(r) || unicode.In(r, unicode.Ll, unicode.Lt, unicode.Other_Lowercase, unicode.Other_Uppercase)
}

func isCaseIgnorable(r rune) bool {
	const midWord = "'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a"
	if unicode.IsUpper(r) {
		return false // the usual neighbour of a Σ
	}
	return strings.ContainsRune(midWord, r) || unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk)
}

// lowered is a message, trimmed and lower-cased, with the way back to its
// original offsets. Its buffers are reused from one message to the next.
type lowered struct {
	message string
	// text is followed, within its capacity, by padding zero bytes, so that a
	// scanner may read a whole block at any offset.
	text []byte
	// marks start stretches of text. A stretch begins with up to about markGap
	// bytes in which characters change size, and then keeps step with message.
	marks  []mark
	places places
}

// offsets is one position in both the lowered text and the message.
type offsets struct{ text, message int }

// mark spans the part of a stretch in which characters change size.
type mark struct{ from, to offsets }

const (
	padding = len(block{})
	markGap = 32
	// maxKept is the largest message whose buffers are kept for the next.
	maxKept = 1 << 20

	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

// between sets the high bit of each byte of v that is from lo to hi. All bytes
// of v must be ASCII.
func between(v uint64, lo, hi byte) uint64 {
	return (v + ones*uint64(0x80-lo)) &^ (v + ones*uint64(0x7f-hi)) & highs
}

func (l *lowered) reset(message string) {
	s := strings.TrimRightFunc(message, text.IsSpace)
	start := len(s) - len(strings.TrimLeftFunc(s, text.IsSpace))
	l.message, l.places = message, places{}
	l.marks = append(l.marks[:0], mark{offsets{0, start}, offsets{0, start}})
	out := slices.Grow(l.text[:0], len(s)+padding)
	for i := start; i < len(s); {
		for ; i+8 <= len(s); i += 8 {
			v := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
			if v&highs != 0 {
				break
			}
			out = binary.LittleEndian.AppendUint64(out, v|between(v, 'A', 'Z')>>2)
		}
		for ; i < len(s) && s[i] < utf8.RuneSelf; i++ {
			out = append(out, lowerASCII(s[i]))
		}
		for i < len(s) && s[i] >= utf8.RuneSelf {
			// U+3000 to U+9FFF, which hold most CJK text, have no case.
			if s[i]-0xe3 < 7 && i+2 < len(s) && s[i+1]&0xc0 == 0x80 && s[i+2]&0xc0 == 0x80 {
				out = append(out, s[i], s[i+1], s[i+2])
				i += 3
				continue
			}
			r, size := utf8.DecodeRuneInString(s[i:])
			at := len(out)
			out = appendLower(out, s, i, r)
			i += size
			if len(out)-at != size {
				l.resized(mark{offsets{at, i - size}, offsets{len(out), i}})
			}
		}
	}
	l.text = append(out, make([]byte, padding)...)[:len(out)]
}

func lowerASCII(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

// resized records a character that changed size.
func (l *lowered) resized(char mark) {
	if last := &l.marks[len(l.marks)-1]; char.from.text-last.from.text < markGap {
		last.to = char.to
	} else {
		l.marks = append(l.marks, char)
	}
}

// release lets go of the message, and of buffers too large to keep.
func (l *lowered) release() {
	if cap(l.text) > maxKept {
		*l = lowered{}
	}
	l.message, l.places = "", places{}
}

// span returns the characters of the message that text[start:end] came from.
func (l *lowered) span(start, end int) Span {
	return Span{l.source(start).Start, l.source(end - 1).End}
}

// source returns where in the message the byte text[at] came from: one byte, or
// near a change of size the whole character.
func (l *lowered) source(at int) Span {
	m := l.marks[sort.Search(len(l.marks), func(i int) bool { return l.marks[i].from.text > at })-1]
	if at >= m.to.text {
		i := m.to.message + at - m.to.text
		return Span{i, i + 1}
	}
	var buf [utf8.UTFMax]byte
	for pos := m.from; ; {
		r, size := utf8.DecodeRuneInString(l.message[pos.message:])
		pos.text += len(appendLower(buf[:0], "Σ", 0, r)) // σ and ς are the same size
		if at < pos.text {
			return Span{pos.message, pos.message + size}
		}
		pos.message += size
	}
}

// place returns the kind of text in which a span of the message starts.
func (l *lowered) place(s Span) Place { return l.places.at(l.message, s.Start) }
