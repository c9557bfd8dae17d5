// Package text decodes, measures and cuts text in the units that the agents use.
package text

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte order mark, and decodes UTF-16 where the mark says so.
// Bytes with no mark pass as they are.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, encoding.BOMOverride(transform.Nop))
}

// Decode is [NewReader] for a whole file. The result need not be valid UTF-8.
func Decode(data []byte) (string, error) {
	out, _, err := transform.String(encoding.BOMOverride(transform.Nop), string(data))
	return out, err
}

// LF turns CRLF and CR into LF.
func LF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// IsSpace is Python's str.isspace: Unicode white space, and U+001C to U+001F.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// Trim is Python's str.strip.
func Trim(s string) string { return strings.TrimFunc(s, IsSpace) }

// Line returns the number, from 1, of the line that holds the byte at offset.
func Line(s string, offset int) int { return 1 + strings.Count(s[:offset], "\n") }

// Units returns the length of s in UTF-16 units, as JavaScript counts.
func Units(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// HeadUnits returns the longest start of s within n UTF-16 units.
func HeadUnits(s string, n int) string { return head(s, n, utf16.RuneLen) }

// HeadRunes returns the first n code points of s.
func HeadRunes(s string, n int) string { return head(s, n, func(rune) int { return 1 }) }

// HeadBytes returns the longest start of s within n bytes that splits no character.
func HeadBytes(s string, n int) string { return head(s, n, utf8.RuneLen) }

func head(s string, n int, size func(rune) int) string {
	for i, r := range s {
		n -= size(r)
		if n < 0 {
			return s[:i]
		}
	}
	return s
}

// Printable makes one line of s that is safe to write to a terminal: each run of
// control characters becomes a space, and marks that reorder text are dropped.
func Printable(s string) string {
	var b strings.Builder
	inRun := false
	for _, r := range s {
		switch {
		case unicode.Is(unicode.Bidi_Control, r):
			continue
		case !unicode.IsControl(r):
			b.WriteRune(r)
		case !inRun:
			b.WriteByte(' ')
		}
		inRun = unicode.IsControl(r)
	}
	return b.String()
}

// Ellipsis marks where a text was cut.
const Ellipsis = "…"
