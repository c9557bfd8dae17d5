package frontmatter

import (
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
)

// An Entry is a top-level key with both readings of its value: as YAML and as typed.
type Entry struct {
	Key  string
	Line int        // within the block, from 1
	Node *yaml.Node // nil where the key's text is not valid YAML
	// Typed is all after the colon up to the next key, untrimmed.
	Typed string
	// Stray is the line, if any, at which text follows that is neither this key's
	// value nor a key. Typed ends before it.
	Stray int
}

// Entries reads a block key by key, so that a fault costs only its own key. prose
// is as in [Chunks]; in a valid mapping only a heading starts it. The only errors are
// [ErrTooLarge] and [ErrTooDeep].
func Entries(src string, limits Limits) (entries []Entry, prose int, err error) {
	if len(src) > limits.Bytes {
		return nil, -1, ErrTooLarge
	}
	c := cut(src)
	chunks := c.entries
	root, err := parseLeniently(src, limits)
	if overLimit(err) {
		return nil, -1, err
	}
	if err == nil && root != nil && root.Kind == yaml.MappingNode {
		typed := make(map[int]Entry, len(chunks))
		for _, chunk := range chunks {
			typed[chunk.Line] = chunk
		}
		for _, pair := range Pairs(root) {
			entry := Entry{Key: pair.Key, Line: pair.Line, Node: pair.Value}
			if chunk, ok := typed[pair.Line]; ok && chunk.Key == pair.Key {
				entry.Typed = chunk.Typed
			} else if ok && strings.HasPrefix(pair.Key, chunk.Key) {
				// "description:Use when: x" is valid YAML with a key that nobody meant.
				entry, entry.Stray = chunk, 0
			}
			entries = append(entries, entry.checked(src))
		}
		return entries, c.titled, nil
	}
	for i, chunk := range chunks {
		root, err := parseLeniently("key: "+IndentWithSpaces(chunk.Typed), limits)
		if overLimit(err) {
			return nil, -1, err
		}
		if pairs := Pairs(root); len(pairs) == 1 {
			chunk.Node = pairs[0].Value
			chunks[i] = chunk.checked(src)
		}
	}
	return chunks, c.prose, nil
}

// checked drops a node from which YAML took a first word that was meant as text:
// a lone "!", or an "&word" that nothing in src refers to.
func (e Entry) checked(src string) Entry {
	unused := func(n *yaml.Node) bool {
		return n.Kind == yaml.ScalarNode && n.Anchor != "" && !strings.Contains(src, "*"+n.Anchor)
	}
	isLoneMark := strings.HasPrefix(text.Trim(e.Typed), "! ")
	if e.Node != nil && e.Typed != "" && (isLoneMark || unused(e.Node) || slices.ContainsFunc(e.Node.Content, unused)) {
		e.Node = nil
	}
	return e
}

func overLimit(err error) bool { return errors.Is(err, ErrTooLarge) || errors.Is(err, ErrTooDeep) }

var leadingTabs = lazy.Regexp(`(?m)^\t+`)

// IndentWithSpaces turns each tab at the start of a line into two spaces.
func IndentWithSpaces(src string) string {
	return leadingTabs().ReplaceAllStringFunc(src, func(tabs string) string { return strings.Repeat("  ", len(tabs)) })
}

// scalar returns a node's text, if it is a scalar that YAML took nothing away from.
func scalar(n *yaml.Node) (string, bool) {
	n = Resolve(n)
	if n == nil || n.Kind != yaml.ScalarNode || hasForeignTag(n) {
		return "", false
	}
	if n.Style == 0 && isNull(n.Value) {
		return "", true
	}
	return n.Value, true
}

// Text returns the value as text, trimmed. " #" opens a comment.
func (e Entry) Text() string {
	if s, ok := scalar(e.Node); ok {
		return text.Trim(s)
	}
	return e.asTyped(true)
}

// Prose is Text for a sentence, in which an unquoted " #" is text.
func (e Entry) Prose() string {
	if s, ok := scalar(e.Node); ok && (e.Node.Style != 0 || !strings.Contains(e.Typed, "#")) {
		return text.Trim(s)
	}
	return e.asTyped(false)
}

var commentAfterQuote = lazy.Regexp(`(["'])\s+#(?:\s.*|[^"']*)$`)

// asTyped reads a value that YAML makes no text of.
func (e Entry) asTyped(dropComments bool) string {
	if inner, ok := insideQuotes(commentAfterQuote().ReplaceAllString(strings.Join(e.lines(false), " "), "$1")); ok {
		return inner
	}
	return strings.Join(e.lines(dropComments), " ")
}

// lines returns the typed lines, trimmed, without blank lines, comment lines and
// a block scalar's mark.
func (e Entry) lines(dropComments bool) []string {
	var lines []string
	first := true
	for raw := range strings.Lines(e.Typed) {
		line := text.Trim(raw)
		isComment := strings.HasPrefix(line, "#") && (dropComments || raw[0] == '#' && !first)
		if dropComments {
			line = cutComment(line)
		}
		if line != "" && !isComment && (!first || !IsBlockMark(line)) {
			lines = append(lines, line)
		}
		first = false
	}
	return lines
}

var blockMark = lazy.Regexp(`^[|>](?:[-+]?[1-9]?|[1-9][-+])(?:\s+#.*)?$`)

// IsBlockMark reports whether s is the header of a block scalar, such as "|" or ">-".
func IsBlockMark(s string) bool { return blockMark().MatchString(s) }

// wideBrackets is a flow list as the bracket keys type it under a Chinese or Japanese input method.
var wideBrackets = lazy.Regexp(`^[【［]([^【】［］]*)[】］]$`)

// ChineseCommas part keywords as a comma does.
const ChineseCommas = "，、"

// List returns the value as trimmed items, none of them empty. Text in place of a
// list is split outside braces at commas, and at the characters of more.
func (e Entry) List(more string) []string {
	var items []string
	add := func(parts ...string) {
		for _, part := range parts {
			part = text.Trim(part)
			if part != "" {
				items = append(items, part)
			}
		}
	}
	if s, ok := scalar(e.Node); ok && (e.Node.Style != 0 || !strings.Contains(text.Trim(e.Typed), "\n")) {
		if e.Node.Style == 0 && strings.ContainsAny(s, "【［") {
			s = wideBrackets().ReplaceAllString(s, "$1")
		}
		add(splitItems(s, ",\n"+more)...)
		return items
	}
	if e.isCleanList() {
		for _, n := range e.Node.Content {
			s, _ := scalar(n)
			switch {
			case Resolve(n).Style != 0:
				add(s)
			case e.Node.Style&yaml.FlowStyle != 0:
				add(splitItems(s, more)...)
			default:
				add(unquote(s))
			}
		}
		return items
	}
	lines := e.lines(true)
	all := strings.Join(lines, " ")
	if strings.HasPrefix(all, "[") && (closesAtEnd(all) || !strings.Contains(all, "]")) {
		add(splitItems(strings.TrimSuffix(all[1:], "]"), ","+more)...)
		return slices.DeleteFunc(items, func(item string) bool {
			return isNull(item) && !strings.Contains(all, item+`"`) && !strings.Contains(all, item+"'")
		})
	}
	for _, line := range lines {
		if item, ok := cutBullet(line); !ok {
			add(splitItems(line, ","+more)...)
		} else if !isNull(item) {
			add(unquote(item))
		}
	}
	return items
}

func (e Entry) isCleanList() bool {
	isNotText := func(n *yaml.Node) bool {
		_, ok := scalar(n)
		return !ok
	}
	return e.Node != nil && e.Node.Kind == yaml.SequenceNode && !slices.ContainsFunc(e.Node.Content, isNotText)
}

// TrimQuotes trims white space, then every quote at either end, paired or not.
func TrimQuotes(s string) string { return strings.Trim(strings.TrimSpace(s), `"'`) }

// Whole is List for items that may hold commas: only the commas of a [list] part them.
func (e Entry) Whole() []string {
	if s, ok := scalar(e.Node); ok && s != "" {
		return []string{s}
	}
	if !e.isCleanList() {
		return e.List("")
	}
	var items []string
	for _, n := range e.Node.Content {
		if s, _ := scalar(n); s != "" {
			items = append(items, s)
		}
	}
	return items
}

// Unquote removes one pair of quotes around s, and leaves its escapes as they are.
func Unquote(s string) string {
	if len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return s[1 : len(s)-1]
	}
	return s
}
