package frontmatter

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
)

// closers pairs the quotes that people type, curly ones included.
var closers = map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’'}

// maxQuoted keeps a line of unclosed quotes from costing the square of its length.
const maxQuoted = 2048

// quoted returns the length of the quoted text at the start of s, or 0.
func quoted(s string) int {
	open, size := utf8.DecodeRuneInString(s)
	closer, ok := closers[open]
	if !ok {
		return 0
	}
	if end := strings.IndexRune(s[size:min(len(s), maxQuoted)], closer); end >= 0 {
		return size + end + utf8.RuneLen(closer)
	}
	return 0
}

func unquote(s string) string {
	s = text.Trim(s)
	if s != "" && quoted(s) == len(s) {
		_, size := utf8.DecodeRuneInString(s)
		return s[size : len(s)-size]
	}
	if inner, ok := insideQuotes(s); ok && s[0] == s[len(s)-1] {
		return inner
	}
	return s
}

// These match a quoted phrase that is only the start, or only the end, of a text.
var (
	firstPhrase = lazy.Regexp(`^(?:"[^"]*[^"\s(]"|'[^']*[^'\s(]')[\s,.;:/]`)
	lastPhrase  = lazy.Regexp(`[\s(/](?:"[^"\s][^"]*"|'[^'\s][^']*')$`)
)

// insideQuotes returns the text of a quoted value that YAML refuses, for a stray quote, an unknown escape
// or a missing end. It reports false where the first quote is part of the text, as in: "go" or "run".
func insideQuotes(s string) (string, bool) {
	if len(s) < 2 || s[0] != '"' && s[0] != '\'' {
		return "", false
	}
	inner, isClosed := strings.CutSuffix(s[1:], s[:1])
	isPaired := s[0] == '"' && strings.Count(s, `"`)%2 == 0
	if !isClosed && isPaired || firstPhrase().MatchString(s) && (!isClosed || lastPhrase().MatchString(s)) {
		return "", false
	}
	if s[0] == '\'' {
		return strings.ReplaceAll(inner, "''", "'"), true
	}
	escaped := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `"`, `\"`).Replace(inner)
	if decoded, err := strconv.Unquote(`"` + escaped + `"`); err == nil {
		return decoded, true
	}
	return strings.ReplaceAll(inner, `\"`, `"`), true // its backslashes are no escapes, as in "C:\Users"
}

// splitItems cuts s at the separators that stand outside braces and quoted items.
func splitItems(s, separators string) []string {
	var items []string
	start, depth, blank := 0, 0, true
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if _, isQuote := closers[r]; blank && isQuote {
			size = max(size, quoted(s[i:]))
		}
		blank = blank && text.IsSpace(r)
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
		case depth == 0 && strings.ContainsRune(separators, r):
			items, start, blank = append(items, unquote(s[start:i])), i+size, true
		}
		i += size
	}
	return append(items, unquote(s[start:]))
}

// cutComment drops a " #" that stands outside quotes, and all after it.
func cutComment(line string) string {
	for i := 0; i < len(line); i++ {
		startsWord := i == 0 || strings.IndexByte(" \t[,", line[i-1]) >= 0
		if startsWord && (line[i] == '"' || line[i] == '\'') {
			i += max(quoted(line[i:])-1, 0)
		} else if i > 0 && line[i] == '#' && (line[i-1] == ' ' || line[i-1] == '\t') {
			return text.Trim(line[:i])
		}
	}
	return line
}

// cutBullet drops the dash of a list item, with or without the space after it, or
// another of Markdown's and word processors' bullets with its space.
func cutBullet(line string) (item string, ok bool) {
	for _, bullet := range []string{"* ", "+ ", "• ", "– "} {
		item, ok = strings.CutPrefix(line, bullet)
		if ok {
			return text.Trim(item), true
		}
	}
	item, ok = strings.CutPrefix(line, "-")
	if next, _ := utf8.DecodeRuneInString(item); !ok || next == '-' {
		return line, false
	}
	return strings.TrimLeftFunc(item, unicode.IsSpace), true
}

// closesAtEnd reports whether the bracket that opens s closes at its last byte,
// which tells the list "[a, b]" from the glob "[ab]/*.[ch]".
func closesAtEnd(s string) bool {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '[':
			depth++
		case ']':
			depth--
			if depth == 0 {
				return i == len(s)-1
			}
		}
	}
	return false
}
