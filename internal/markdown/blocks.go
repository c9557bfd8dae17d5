package markdown

import (
	"regexp"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
)

// A Kind is a sort of [Block].
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota + 1
	Heading        // or any other single line that no text continues
	Fenced
	Indented
	HTML
	Comment // an HTML block that starts with <!--
)

// A Block is a run of whole lines of a document.
type Block struct {
	Start, End int
	Kind       Kind
	Nested     bool // it stands in a list item or a quote
}

// Blocks cuts a document into blocks, in linear time. Unlike [Code], it takes indentation,
// lists, quotes and HTML as Claude Code's parser does. It knows no tables or link definitions.
func Blocks(text string) []Block {
	var blocks []Block
	var s scanner
	for at := 0; at < len(text); {
		line := lineAt(text, at)
		continues := s.take(strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", "    "))
		if continues {
			blocks[len(blocks)-1].End = at + len(line)
		} else if s.kind != 0 {
			blocks = append(blocks, Block{Start: at, End: at + len(line), Kind: s.kind, Nested: len(s.containers) > 0})
		}
		at += len(line)
	}
	return blocks
}

const (
	quote      = 0 // among containers
	maxNesting = 32
	codeIndent = 4
)

type scanner struct {
	containers []int  // for each open list item the width of its marker, or quote
	kind       Kind   // of the last line; 0 for a blank one
	closer     string // what ends a fence or an HTML block; "" stands for a blank line
	closed     bool   // the last line held the closer
}

// take reads a line that has no tabs, and reports whether it continues the last block.
func (s *scanner) take(line string) bool {
	rest, depth := s.enter(line)
	inside := depth == len(s.containers)
	if inside && s.kind >= Fenced && s.kind != Indented && !s.closed && (rest != "" || s.closer != "") {
		s.closed = s.isClosedBy(rest)
		return true
	}
	inParagraph := s.kind == Paragraph
	for width, n := container(rest); n > 0 && depth < maxNesting; width, n = container(rest) {
		s.containers = append(s.containers[:depth], width)
		rest, depth, inParagraph = rest[n:], depth+1, false
	}
	kind, closer := classify(rest, inParagraph && inside)
	if inParagraph && (kind == Paragraph || kind == Indented) {
		return true
	}
	s.containers, s.kind, s.closer = s.containers[:depth], kind, closer
	s.closed = kind != Fenced && s.isClosedBy(rest)
	return false
}

// enter returns how many of the open containers a line is in, and what follows their margins.
func (s *scanner) enter(line string) (rest string, depth int) {
	for _, width := range s.containers {
		switch opened, n := container(line); {
		case width == quote && opened == quote && n > 0:
			line = line[n:]
		case width != quote && (line == "" || indent(line) >= width):
			line = line[min(width, len(line)):]
		default:
			return line, depth
		}
		depth++
	}
	return line, depth
}

func (s *scanner) isClosedBy(line string) bool {
	if s.kind == Fenced {
		return indent(line) < codeIndent && line != "" && closes(line, s.closer, false)
	}
	return s.closer != "" && strings.Contains(strings.ToLower(line), s.closer)
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// container reads the marker of a quote or a list item. Its length n is 0 if there is none.
func container(line string) (width, n int) {
	n = indent(line)
	marker := listMarker(line[n:])
	switch {
	case n >= codeIndent:
		return 0, 0
	case strings.HasPrefix(line[n:], ">"):
		return quote, len(line) - len(strings.TrimPrefix(line[n+1:], " "))
	case marker == 0:
		return 0, 0
	}
	n += marker
	gap := indent(line[n:])
	if gap > codeIndent { // the item starts with code
		gap = 1
	}
	return n + gap, n + gap
}

var (
	heading = lazy.Regexp(`^(?:#{1,6}(?: |$)|[-=*_]{3,}$)`)
	rawTag  = lazy.Regexp(`^(?i)<(pre|script|style|textarea)(?:[ >]|$)`)
	loneTag = lazy.Regexp(`^` + tag + `$`)
	// blockTag starts an HTML block even where text follows it.
	blockTag = lazy.Regexp(`^(?i)</?(?:address|article|aside|base|basefont|blockquote|body|caption|center|col|` +
		`colgroup|dd|details|dialog|dir|div|dl|dt|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|` +
		`header|hr|html|iframe|legend|li|link|main|menu|menuitem|meta|nav|noframes|ol|optgroup|option|p|param|` +
		`search|section|summary|table|tbody|td|tfoot|th|thead|title|tr|track|ul)(?:[ >]|/>|$)`)
)

const tag = `</?[A-Za-z][\w-]*(?:\s+[A-Za-z_:][\w.:-]*(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'=<>]+))?)*\s*/?>`

// classify returns the kind of the block that a line would start, and its closer.
func classify(line string, inParagraph bool) (kind Kind, closer string) {
	text := line[indent(line):]
	offset, fence := opening(text)
	switch {
	case text == "":
		return 0, ""
	case indent(line) >= codeIndent:
		return Indented, ""
	case fence != "" && offset == 0:
		return Fenced, fence
	case heading().MatchString(text):
		return Heading, ""
	case text[0] != '<' || inParagraph && text != line:
		return Paragraph, ""
	case strings.HasPrefix(text, "<!--"):
		return Comment, "-->"
	case rawTag().MatchString(text):
		return HTML, "</" + strings.ToLower(rawTag().FindStringSubmatch(text)[1]) + ">"
	case blockTag().MatchString(text) || !inParagraph && loneTag().MatchString(text):
		return HTML, ""
	}
	return Paragraph, ""
}

// markup lists the inline syntax in the order in which it binds. The groups hold what is not prose.
var markup = []func() *regexp.Regexp{
	lazy.Regexp(`(?m)(^[ \t>]+|\\[[:punct:]])`),
	lazy.Regexp(`(?s)(<!--.*?-->)`),
	lazy.Regexp(`(` + tag + `|!\[[^\[\]]*\]\([^()]*\))`),
	lazy.Regexp(`(\[)[^\[\]]*(\]\([^()]*\))`),
	stars, stars, // twice, for emphasis inside emphasis
	lazy.Regexp(`\b(_+)[^\s_](?s:.*?[^\s_])??(_+)\b`),
}

var stars = lazy.Regexp(`\B(\*+)[^\s*](?:[^*]*[^\s*])?(\*+)\B`)

// Prose returns a document with a NUL in the place of each byte of code, of HTML, and of the
// marks of links and emphasis. Blocks that do not hold the text of interest become NULs too.
func Prose(text, interest string) string {
	prose := make([]byte, len(text))
	for _, b := range Blocks(text) {
		src, part := text[b.Start:b.End], prose[b.Start:b.End]
		isText := b.Kind <= Heading || b.Kind == Comment && strings.Contains(src, "-->")
		if !isText || !strings.Contains(src, interest) {
			continue
		}
		copy(part, src)
		if b.Kind != Comment {
			for _, span := range appendSpans(nil, src, 0) {
				clear(part[span.Start:span.End])
			}
		}
		for _, expr := range markup {
			for _, m := range expr().FindAllSubmatchIndex(part, -1) {
				clear(part[m[2]:m[3]])
				clear(part[m[len(m)-2]:m[len(m)-1]])
			}
		}
	}
	return string(prose)
}
