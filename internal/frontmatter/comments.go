package frontmatter

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
)

// Comments returns the text of each comment in a file's front matter, trimmed and without its "#".
// The front matter need not be valid YAML. Comments with no text are left out.
func Comments(src string) []string {
	src = strings.TrimPrefix(src, "\uFEFF")
	block := Split(src, Start(src), Loose, Dashes)
	if !block.Found {
		block = Split(src, Start(src), Loose, Loose)
	}
	var texts []string
	for _, comment := range BlockComments(block.Text) {
		if text := strings.TrimSpace(comment[1:]); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// BlockComments returns the comments in some lines of front matter, each from its "#" to the end of its line.
func BlockComments(src string) []string {
	s := commentScanner{src: src, unclosedUntil: map[byte]int{}}
	for s.at < len(src) {
		s.scanLine()
	}
	return s.comments
}

// CommentsOutside returns the comments in the entry's lines that must be written apart when it
// gets a new value. Only a sentence that is put in quotes takes one in, as in "see #12".
func (e Entry) CommentsOutside(lines, value string) []string {
	sentence := e.Prose()
	isQuoted := strings.TrimSpace(value) == Quote(sentence)
	return slices.DeleteFunc(BlockComments(lines), func(comment string) bool {
		return isQuoted && strings.Contains(sentence, comment)
	})
}

// A commentScanner knows enough of YAML to tell a comment from text, and goes on after any fault.
type commentScanner struct {
	src      string
	at       int
	comments []string

	parent   int  // the column of the key or dash whose value is being read
	brackets int  // how many are open
	inPlain  bool // within text that has no quotes, where a quote opens nothing

	unclosedUntil map[byte]int // for each quote, an offset before which nothing closes it
}

func (s *commentScanner) restOfLine() string {
	line, _, _ := strings.Cut(s.src[s.at:], "\n")
	return line
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (s *commentScanner) isBlankAt(at int) bool {
	return at < 0 || at >= len(s.src) || strings.IndexByte(" \t\r\n", s.src[at]) >= 0
}

// scanLine reads a line, and the further lines of a quoted text or block scalar that starts in it.
func (s *commentScanner) scanLine() {
	line := s.restOfLine()
	if _, _, isKey := cutKey(line); isKey && s.brackets > 0 && strings.Contains(line, ": ") {
		s.brackets = 0 // a bracket was never closed
	}
	if s.brackets == 0 && indentOf(line) <= s.parent && strings.TrimSpace(line) != "" {
		s.inPlain = false
	}
	lineAt, wordAt := s.at, s.at+indentOf(line)
	opensBlock := false
	for ; s.at < len(s.src) && s.src[s.at] != '\n'; s.at++ {
		switch c := s.src[s.at]; {
		case s.isBlankAt(s.at):
		case c == '#' && s.isBlankAt(s.at-1):
			comment := s.restOfLine()
			s.comments = append(s.comments, strings.TrimSpace(comment))
			s.at += len(comment) - 1
		case s.brackets == 0 && s.isBlankAt(s.at+1) && (c == ':' || c == '-' && !s.inPlain):
			if wordAt >= 0 {
				s.parent = wordAt - lineAt
			}
			wordAt = -1 // a further colon of this line is part of the value
			if c == '-' {
				wordAt = s.at + 2
			}
			s.inPlain = false
		case (c == '[' || c == '{') && !s.inPlain:
			s.brackets++
		case s.brackets > 0 && (c == ']' || c == '}'):
			s.brackets--
			s.inPlain = false
		case s.brackets > 0 && (c == ',' || c == ':' && (!s.inPlain || s.isBlankAt(s.at+1))):
			s.inPlain = false
		case s.inPlain:
		case c == '&' || c == '!': // an anchor or a tag stands before a value
			for !s.isBlankAt(s.at+1) && strings.IndexByte(",]}", s.src[s.at+1]) < 0 {
				s.at++
			}
		case c == '"' || c == '\'':
			s.inPlain = !s.skipQuoted(c)
		case (c == '|' || c == '>') && IsBlockMark(strings.TrimSpace(s.restOfLine())):
			opensBlock = true
		default:
			s.inPlain = true
		}
	}
	s.at++
	if opensBlock {
		s.skipBlockScalar()
	}
}

var afterQuoted = lazy.Regexp(`^[ \t]*(?:$|[\r\n,:\]}])|^[ \t]+#`)

// skipQuoted moves to the quote that closes the one here, if there is one before the next top-level key.
// A quote that more text follows is a stray one, as in 'it's'.
func (s *commentScanner) skipQuoted(quote byte) bool {
	if s.at < s.unclosedUntil[quote] {
		return false
	}
	at := s.at + 1
	for ; at < len(s.src); at++ {
		rest := s.src[at+1:]
		switch c := s.src[at]; {
		case c == '\\' && quote == '"', c == '\'' && c == quote && strings.HasPrefix(rest, "'"):
			at++
		case c == quote && afterQuoted().MatchString(rest):
			s.at = at
			return true
		case c == '\n':
			next, _, _ := strings.Cut(rest, "\n")
			if _, _, isKey := cutKey(next); isKey {
				s.unclosedUntil[quote] = at
				return false
			}
		}
	}
	s.unclosedUntil[quote] = at
	return false
}

// skipBlockScalar moves past the lines that are indented as far as the first one with text.
func (s *commentScanner) skipBlockScalar() {
	s.inPlain = false
	indent := 0
	for s.at < len(s.src) {
		line := s.restOfLine()
		if strings.TrimSpace(line) != "" {
			if indent == 0 {
				indent = max(indentOf(line), s.parent+1)
			}
			if indentOf(line) < indent {
				return
			}
		}
		s.at += len(line) + 1
	}
}
