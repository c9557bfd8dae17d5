package frontmatter

import (
	"slices"
	"strconv"
	"strings"
)

// A Head is the front matter of a file, located for edits that keep all other bytes.
type Head struct {
	Fields  []Field
	Start   int // the offset of the line after the opening fence
	End     int // the offset of the closing fence
	Newline string
}

// A Field is a top-level key and the bytes of its lines, without the comments and blank
// lines that follow. Its Line is that of the file.
type Field struct {
	Entry
	Start, End int
}

var editLimits = Limits{Bytes: 1 << 20, Nesting: 64}

// Locate finds the front matter of a file that has whole fences. It fails where keys do not each start a line.
func Locate(src string) (head Head, ok bool) {
	unmarked := strings.TrimPrefix(src, "\uFEFF")
	block := Split(unmarked, Start(unmarked), Padded, Padded)
	if !block.Found {
		return head, false
	}
	offsets := []int{0}
	for line := range strings.Lines(src) {
		offsets = append(offsets, offsets[len(offsets)-1]+len(line))
	}
	closing := block.Line + strings.Count(block.Text, "\n")
	head = Head{Start: offsets[block.Line-1], End: offsets[closing-1], Newline: Newline(src)}
	entries, _, err := Entries(strings.ReplaceAll(block.Text, "\r\n", "\n"), editLimits)
	for i, entry := range entries {
		entry.Line += block.Line - 1
		next := closing
		if i+1 < len(entries) {
			next = entries[i+1].Line + block.Line - 1
		}
		ownsLines := entry.Line < next && next <= closing
		if !ownsLines || !strings.HasPrefix(strings.TrimLeft(src[offsets[entry.Line-1]:], " \t\"'"), entry.Key) {
			return head, false
		}
		for next > entry.Line+1 && isFiller(src[offsets[next-2]:offsets[next-1]]) {
			next--
		}
		head.Fields = append(head.Fields, Field{entry, offsets[entry.Line-1], offsets[next-1]})
	}
	return head, err == nil
}

func isFiller(line string) bool { return strings.TrimSpace(line) == "" || line[0] == '#' }

// Newline returns the line end that a file uses.
func Newline(src string) string {
	if first, _, _ := strings.Cut(src, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// Field returns the last field with a key.
func (h Head) Field(key string) (Field, bool) {
	for _, f := range slices.Backward(h.Fields) {
		if f.Key == key {
			return f, true
		}
	}
	return Field{}, false
}

// Set returns src with a key set to a value in YAML, or without the key if that is empty.
// A new key comes last. The comments of the old value stay, above the new one. Where the
// edit would drop other text or change another key's value, it returns src and false.
func Set(src, key, value string) (string, bool) {
	newline := Newline(src)
	var lines []string
	if value != "" {
		lines = append(lines, key+": "+value)
	}
	head, ok := Locate(src)
	switch start := src[Start(src):]; {
	case ok:
	case strings.HasPrefix(start, "--") || strings.HasPrefix(start, "{") || strings.HasPrefix(src, "\uFEFF"):
		return src, false
	case value == "":
		return src, true
	default:
		return "---" + newline + lines[0] + newline + "---" + newline + src, true
	}
	old, found := head.Field(key)
	if !found {
		old.Start, old.End = head.End, head.End
	}
	indent, written := "", ""
	if len(head.Fields) > 0 {
		first := src[head.Fields[0].Start:]
		indent = first[:indentOf(first)]
	}
	for _, line := range append(old.CommentsOutside(src[old.Start:old.End], value), lines...) {
		written += indent + line + newline
	}
	edited := src[:old.Start] + written + src[old.End:]
	after, ok := Locate(edited)
	_, isSet := after.Field(key)
	wasPortable := IsPortable(src[head.Start:head.End]) && IsPortable(written)
	isBroken := wasPortable && !IsPortable(edited[after.Start:after.End])
	if !ok || isBroken || old.Stray != 0 || value != "" && !isSet || !after.keeps(head, key) {
		return src, false
	}
	return edited, true
}

// keeps reports whether h has each value that could be read in before, but for that of one key.
// A value can depend on other lines, as an alias does on its anchor.
func (h Head) keeps(before Head, except string) bool {
	values := func(head Head) map[string]string {
		byKey := map[string]string{}
		for _, f := range head.Fields {
			byKey[f.Key] = ""
			if f.Node != nil && f.Key != except {
				byKey[f.Key] = string(Value{Node: f.Node, Schema: YAML12}.JSON())
			}
		}
		return byKey
	}
	now := values(h)
	for key, value := range values(before) {
		if value != "" && now[key] != value {
			return false
		}
	}
	return true
}

// IndentWrapped returns src with an indent for each line of its front matter that [CheckIndents]
// refuses. White space at the start of such a line is no part of the value.
func IndentWrapped(src string) string {
	head, ok := Locate(src)
	if !ok {
		return src
	}
	block := src[head.Start:head.End]
	root, _ := Parse(block, editLimits) // what does not parse has no such line
	lines := strings.Split(block, "\n")
	for number, missing := range shallowLines(lines, root) {
		lines[number-1] = strings.Repeat(" ", missing+1) + lines[number-1]
	}
	return src[:head.Start] + strings.Join(lines, "\n") + src[head.End:]
}

// Quote returns text as a YAML string. All of Go's escapes are YAML's too.
func Quote(text string) string { return strconv.Quote(text) }

// QuoteList returns items as a YAML list on one line, or "" if there are none.
func QuoteList(items []string) string {
	if len(items) == 0 {
		return ""
	}
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
