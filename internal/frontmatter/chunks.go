package frontmatter

import (
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/internal/text"
)

// cutKey splits an unindented "key: value" line. It also takes a quoted key, no
// space after the colon, and the full-width colon of Chinese keyboards.
func cutKey(line string) (key, rest string, ok bool) {
	at := strings.IndexAny(line, ":：")
	if at <= 0 || line[0] == '-' || strings.HasPrefix(line[at:], "://") {
		return "", "", false
	}
	key = strings.Trim(strings.TrimRight(line[:at], " \t"), `"'`)
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.<", r)
	}
	if key == "" || strings.ContainsFunc(key, odd) {
		return "", "", false
	}
	rest, ok = strings.CutPrefix(line[at:], ":")
	if !ok {
		rest = strings.TrimPrefix(line[at:], "：")
	}
	return key, rest, true
}

// Chunks cuts a block at its top-level keys, and parses nothing. prose is the
// offset from which the block reads like a Markdown body, or -1.
func Chunks(src string) (entries []Entry, prose int) {
	c := cut(src)
	return c.entries, c.prose
}

type cutter struct {
	entries []Entry
	prose   int
	titled  int // as prose, but only where a heading says so, which holds even in valid YAML

	src        string
	valueAt    int
	brackets   int  // open in the last key's value
	takesLines bool // an unindented line of text may go on with that value
	takesItems bool // and so may an unindented list item

	gapAt int    // where the blank and comment lines before this one start
	gap   []byte // their shapes, ' ' and '#', with no repeats
}

func cut(src string) *cutter {
	c := &cutter{src: src, prose: -1, titled: -1}
	indent, at, number := "", 0, 0
	for raw := range strings.Lines(src) {
		number++
		trimmed := text.Trim(raw)
		isText := trimmed != "" && trimmed[0] != '#'
		if isText && len(c.entries) == 0 && c.prose < 0 {
			indent = raw[:Start(raw)]
		}
		line := strings.TrimPrefix(raw, indent)
		at += len(raw)
		if isText {
			c.text(line, number, at)
			c.gapAt, c.gap = at, c.gap[:0]
		} else if shape := (line + " ")[0]; shape == '#' && !strings.HasSuffix(string(c.gap), "#") {
			c.gap = append(c.gap[max(len(c.gap)-2, 0):], '#')
		} else if trimmed == "" && !strings.HasSuffix(string(c.gap), " ") {
			c.gap = append(c.gap[max(len(c.gap)-2, 0):], ' ')
		}
		if n := len(c.entries); n > 0 && c.entries[n-1].Stray == 0 {
			c.entries[n-1].Typed = src[c.valueAt:at]
		}
	}
	return c
}

// text takes a line that is neither blank nor a comment, and ends at offset end.
func (c *cutter) text(line string, number, end int) {
	key, rest, isKey := cutKey(line)
	outdented, isItem := Start(line) == 0, line[0] == '-'
	stray := !isKey && outdented && c.brackets <= 0 && (isItem && !c.takesItems || !isItem && !c.takesLines)
	likeProse := !isKey || unicode.IsUpper(rune(key[0]))
	underHeading := outdented && len(c.entries) > 0 && string(c.gap) == " # " && likeProse
	if underHeading && c.titled < 0 {
		c.titled = c.gapAt
	}
	apart := len(c.gap) > 0 && (stray || !isKey && outdented && !isItem)
	if c.prose < 0 && (underHeading || apart || !isKey && len(c.entries) == 0) {
		c.prose = c.gapAt
	}
	switch n := len(c.entries); {
	case isKey:
		c.entries, c.valueAt, c.brackets = append(c.entries, Entry{Key: key, Line: number}), end-len(rest), 0
		c.takesItems = strings.HasPrefix(text.Trim(rest)+"#", "#") || IsBlockMark(text.Trim(rest)) || isSentence(key)
		c.takesLines = c.takesItems
	case n > 0 && stray && c.entries[n-1].Stray == 0:
		c.entries[n-1].Stray = number
	case n > 0 && strings.HasPrefix(text.Trim(line), "- "):
		c.takesLines = isSentence(c.entries[n-1].Key)
	}
	c.brackets += strings.Count(line, "[") + strings.Count(line, "{")
	c.brackets -= strings.Count(line, "]") + strings.Count(line, "}")
}

func isSentence(key string) bool {
	key = strings.ToLower(key)
	return key == "description" || strings.HasPrefix(key, "when")
}
