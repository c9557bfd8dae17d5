package hook

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
)

// A document is valid JSON, edited in place so that all else in it keeps its bytes.
// An edit makes the values that were read before it stale.
type document struct {
	written string // with its comments
	src     string // the same, with spaces in their place
}

// A value is a stretch of a document.
type value struct {
	key              string // in an object
	from, start, end int    // from is where its key starts, or else start
}

const jsonSpace = " \t\r\n"

func (d *document) root() value {
	start := len(d.src) - len(strings.TrimLeft(d.src, jsonSpace))
	return value{from: start, start: start, end: len(strings.TrimRight(d.src, jsonSpace))}
}

func (d *document) text(v value) string { return d.src[v.start:v.end] }

// is reports whether v opens with the character.
func (d *document) is(v value, open byte) bool { return d.src[v.start] == open }

// children returns the members of an object or the items of an array, and nil for any other value.
func (d *document) children(v value) []value {
	if !d.is(v, '{') && !d.is(v, '[') {
		return nil
	}
	// The document is valid, so the decoder cannot fail.
	decoder := json.NewDecoder(strings.NewReader(d.text(v)))
	_, _ = decoder.Token()
	var children []value
	for at := v.start + 1; decoder.More(); {
		child := value{from: len(d.src) - len(strings.TrimLeft(d.src[at:], jsonSpace+","))}
		if d.is(v, '{') {
			key, _ := decoder.Token()
			child.key, _ = key.(string)
		}
		var raw json.RawMessage
		_ = decoder.Decode(&raw)
		at = v.start + int(decoder.InputOffset())
		child.start, child.end = at-len(raw), at
		children = append(children, child)
	}
	return children
}

// member returns the last member of that key, which is the one that JavaScript keeps.
func (d *document) member(object value, key string) (found value, ok bool) {
	for _, child := range d.children(object) {
		if child.key == key {
			found, ok = child, true
		}
	}
	return found, ok
}

// stringAt returns the string under a key of an object, or "".
func (d *document) stringAt(object value, key string) (s string) {
	if v, ok := d.member(object, key); ok {
		_ = json.Unmarshal([]byte(d.text(v)), &s) // any other value counts as none
	}
	return s
}

// set puts a string under a key of an object.
func (d *document) set(object value, key, s string) {
	if v, ok := d.member(object, key); ok {
		d.splice(v.start, v.end, quote(s))
		return
	}
	d.append(object, key, quote(s))
}

// quote returns s as JSON, with its angle brackets as they are.
func quote(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string cannot fail
	return strings.TrimSpace(b.String())
}

var firstIndent = lazy.Regexp(`\n([ \t]+)\S`)

// append adds compact JSON to the end of an array or, under a key, of an object.
// It is laid out as its neighbours are.
func (d *document) append(parent value, key, compact string) {
	newline, unit := "\n", "  "
	if strings.Contains(d.src, "\r\n") {
		newline = "\r\n"
	}
	if m := firstIndent().FindStringSubmatch(d.src); m != nil {
		unit = m[1]
	}
	from, to, before, after := parent.start+1, parent.end-1, "", ""
	if children := d.children(parent); len(children) > 0 {
		last := children[len(children)-1]
		from, to, before = last.end, last.end, ","+d.spaceBefore(last)
	} else if root := d.root(); parent == root || strings.Contains(d.text(root), "\n") {
		line := d.src[strings.LastIndexByte(d.src[:parent.start], '\n')+1:]
		after = newline + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		before = after + unit
	}
	colon := ":"
	if at := strings.LastIndexByte(before, '\n'); at >= 0 {
		var b bytes.Buffer
		_ = json.Indent(&b, []byte(compact), before[at+1:], unit) // compact is valid
		compact, colon = strings.ReplaceAll(b.String(), "\n", newline), ": "
	}
	if key != "" {
		compact = `"` + key + `"` + colon + compact
	}
	d.splice(from, to, before+compact+after)
}

// spaceBefore returns the white space before a child, from its last line break on.
func (d *document) spaceBefore(child value) string {
	space := d.src[len(strings.TrimRight(d.src[:child.from], jsonSpace)):child.from]
	if at := strings.LastIndexByte(space, '\n'); at > 0 {
		return space[len(strings.TrimSuffix(space[:at], "\r")):]
	}
	return space
}

// splice replaces a stretch. The comments that it holds outside any value stay.
func (d *document) splice(from, to int, text string) {
	if d.written[from:to] != d.src[from:to] && strings.Trim(d.src[from:to], jsonSpace) == "" {
		to = from
	}
	d.src = d.src[:from] + text + d.src[to:]
	d.written = d.written[:from] + text + d.written[to:]
}

// remove takes a child out of its parent, with the comma and the space that came with it.
func (d *document) remove(parent, child value) {
	from, to := parent.start+1, parent.end-1
	children := d.children(parent)
	for i, c := range children {
		if c == child && i > 0 {
			from, to = children[i-1].end, c.end
		} else if c == child && len(children) > 1 {
			from, to = c.from, children[1].from
		}
	}
	if d.written[from:child.from] == d.src[from:child.from] && d.written[child.end:to] == d.src[child.end:to] {
		d.splice(from, to, "")
		return
	}
	// A comment stands beside it, so only the child and its comma go.
	around := d.src[from:child.from] + strings.Repeat(" ", child.end-child.from) + d.src[child.end:to]
	comma := from + strings.IndexByte(around, ',')
	if comma >= child.end {
		d.splice(comma, comma+1, "")
	}
	d.splice(child.from, child.end, "")
	if from <= comma && comma < child.from {
		d.splice(comma, comma+1, "")
	}
}
