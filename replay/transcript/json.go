package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/valyala/fastjson"
)

const (
	notUTF8 = "it is not UTF-8: save the file as UTF-8"
	// bytesPerValue turns the line limit into one on the number of values, each of
	// which takes about a hundred bytes once parsed.
	bytesPerValue = 128
	// smallRecord is the size up to which a record is too small to strain memory.
	smallRecord = 1 << 20
)

// parser parses one record at a time: a value holds until the next call.
type parser struct {
	json  fastjson.Parser
	limit int
	large bool
}

// record returns the value of r, or nil and the cause.
func (p *parser) record(b *batch, r record) (*fastjson.Value, string) {
	if r.fault != "" {
		return nil, r.fault
	}
	return p.parse(b.bytes(r))
}

func (p *parser) parse(data []byte) (*fastjson.Value, string) {
	if !utf8.Valid(data) {
		return nil, notUTF8
	}
	if len(data) > smallRecord {
		p.large = true
		if n, limit := countValues(data), max(p.limit/bytesPerValue, smallRecord/2); n > limit {
			const over = "%d values is over the limit of %d, which grows with the line limit: %s"
			return nil, fmt.Sprintf(over, n, limit, raiseLimit)
		}
	}
	// Parse bounds the depth but lets bad escapes and numbers by, and Validate does
	// the reverse, so they run in this order.
	v, err := p.json.ParseBytes(data)
	if err == nil && fastjson.ValidateBytes(data) == nil {
		return v, ""
	}
	// The library's errors quote the input, and the standard one's do not.
	syntax, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if isSyntax && !strings.HasSuffix(syntax.Error(), "max depth") {
		return nil, fmt.Sprintf("invalid JSON at byte %d: %v", syntax.Offset, syntax)
	}
	return nil, fmt.Sprintf("the JSON is nested more than %d deep", fastjson.MaxDepth)
}

// countValues estimates the values in data from its commas and brackets.
func countValues(data []byte) int {
	n := 0
	for len(data) > 0 {
		if c := data[0]; c != '{' && c != '[' {
			data = data[1:]
			continue
		}
		var s scanner
		size, _ := s.scan(data)
		n, data = n+s.values, data[size:]
	}
	return n
}

// shrink frees the memory that a large record left behind.
func (p *parser) shrink() {
	if p.large {
		*p = parser{limit: p.limit}
	}
}

// str returns the string at a path of keys, or "".
func str(v *fastjson.Value, keys ...string) string { return string(v.GetStringBytes(keys...)) }

func is(v *fastjson.Value, t fastjson.Type) bool { return v != nil && v.Type() == t }

// present reports whether v is neither missing nor null.
func present(v *fastjson.Value) bool { return v != nil && v.Type() != fastjson.TypeNull }

// texts returns the text of a content value, which is a string or a list of parts.
func texts(content *fastjson.Value) []string {
	if is(content, fastjson.TypeString) {
		return []string{str(content)}
	}
	var parts []string
	for _, part := range content.GetArray() {
		switch str(part, "type") {
		case "text", "input_text", "":
			parts = append(parts, str(part, "text")+str(part))
		}
	}
	return parts
}

func joinTexts(content *fastjson.Value) string { return strings.Join(texts(content), "\n") }

// addKeys appends the keys of an object that are new, up to as many as a message can show.
func addKeys(keys []string, v *fastjson.Value) []string {
	v.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		if len(keys) <= maxNames && !slices.Contains(keys, string(key)) {
			keys = append(keys, string(key))
		}
	})
	return keys
}

// anyList returns the first element of the first list of objects in v, or nil.
func anyList(v *fastjson.Value) (first *fastjson.Value) {
	v.GetObject().Visit(func(_ []byte, member *fastjson.Value) {
		if list := member.GetArray(); first == nil && len(list) > 0 && is(list[0], fastjson.TypeObject) {
			first = list[0]
		}
	})
	return first
}
