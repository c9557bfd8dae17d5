// Package frontmatter cuts the front matter from a Markdown file and reads it as
// YAML or as typed. It knows syntax; what a key means is for each agent's reader.
package frontmatter

import (
	"strings"

	"github.com/skillcue/skillcue/internal/text"
)

// A Block is a file cut at its fences.
type Block struct {
	Found  bool
	Text   string // between the fences, with its last newline
	Line   int    // the line of the file at which Text starts
	BodyAt int    // the offset of what follows the closing fence; 0 if not Found
}

// A Fence reports whether a line, without its newline, is a fence.
type Fence func(line string) bool

// Dashes is three or more dashes from the start of the line, then only white space.
func Dashes(line string) bool {
	return strings.HasPrefix(line, "---") && text.Trim(strings.TrimLeft(line, "-")) == ""
}

// Padded is exactly three dashes, with any white space around them.
func Padded(line string) bool { return strings.TrimSpace(line) == "---" }

// Exactly returns the fence that is mark and nothing else.
func Exactly(mark string) Fence { return func(line string) bool { return line == mark } }

// Split finds a block whose opening fence is the line at offset start of src.
func Split(src string, start int, opens, closes Fence) Block {
	first, _, ok := strings.Cut(src[start:], "\n")
	if !ok || !opens(first) {
		return Block{}
	}
	from := start + len(first) + 1
	at := from
	for line := range strings.Lines(src[from:]) {
		if closes(strings.TrimSuffix(line, "\n")) {
			return Block{Found: true, Text: src[from:at], Line: text.Line(src, from), BodyAt: at + len(line)}
		}
		at += len(line)
	}
	return Block{}
}

// Start returns the offset of the first character of src that is not white space.
func Start(src string) int { return len(src) - len(strings.TrimLeftFunc(src, text.IsSpace)) }

// maxPreamble is how many lines of text may stand above a block that still counts
// as misplaced front matter, and not as an example in the body.
const maxPreamble = 20

// Misplaced finds a fence that has a title or a few other lines above it, and a
// key on the next line. It returns the fence's offset, and that key or "".
func Misplaced(src string) (fence int, key string) {
	at, above, fenced := 0, 0, false
	for line := range strings.Lines(src) {
		trimmed := text.Trim(line)
		if Dashes(trimmed) {
			first, _, _ := strings.Cut(strings.TrimLeftFunc(src[at+len(line):], text.IsSpace), "\n")
			key, _, _ = cutKey(first)
			if !fenced || above == 1 {
				return at, key
			}
			break
		}
		if trimmed != "" {
			above++
		}
		fenced = fenced || strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")
		at += len(line)
		if above > maxPreamble {
			break
		}
	}
	return 0, ""
}

// Loose is [Dashes] at any indentation.
func Loose(line string) bool { return Dashes(text.Trim(line)) }

// Unindented is exactly three dashes from the start of the line, then only white space.
func Unindented(line string) bool { return strings.TrimRight(line, " \t\r") == "---" }
