package conformance

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/text"
)

// A pattern is a compiled part of a want.
type pattern interface {
	// match returns the first way in which a decoded JSON value differs, or nil.
	match(got any) *mismatch
}

// A mismatch is put into words only when it is reported: the list matchers make
// and drop many.
type mismatch struct {
	at   string
	want func() string
	got  any
}

func (m *mismatch) String() string {
	return fmt.Sprintf("%s: want %s, got %s", strings.TrimPrefix(m.at, "."), m.want(), show(m.got))
}

func differs(got any, format string, args ...any) *mismatch {
	return &mismatch{got: got, want: func() string { return fmt.Sprintf(format, args...) }}
}

// lead is how many bytes of a long text a message shows before the place that differs.
const lead = 40

// shown prints as [show] does.
type shown struct{ value any }

func (s shown) String() string { return show(s.value) }

// show returns a decoded value as JSON, cut to fit a message.
func show(value any) string {
	const width = 300
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // what was decoded encodes
	s := strings.TrimSuffix(b.String(), "\n")
	if head := text.HeadRunes(s, width); head != s {
		return head + "…"
	}
	return s
}

// A scalarPattern holds a string, a float64, a bool or nil.
type scalarPattern struct{ value any }

func (p scalarPattern) match(got any) *mismatch {
	if got == p.value {
		return nil
	}
	want, _ := p.value.(string)
	have, _ := got.(string)
	// Two long texts would be cut before the place where they part.
	same := 0
	for same < min(len(want), len(have)) && want[same] == have[same] {
		same++
	}
	if same <= 2*lead {
		return differs(got, "%s", shown(p))
	}
	skip := len(text.HeadBytes(want, same-lead))
	return differs("…"+have[skip:], "%s", shown{"…" + want[skip:]})
}

// A trimmedPattern ignores white space around the text.
type trimmedPattern string

func (p trimmedPattern) match(got any) *mismatch {
	if s, ok := got.(string); ok {
		got = strings.TrimSpace(s)
	}
	return scalarPattern{strings.TrimSpace(string(p))}.match(got)
}

// An objectPattern leaves further keys free. A missing key counts as null.
type objectPattern map[string]pattern

func (p objectPattern) match(got any) *mismatch {
	object, ok := got.(map[string]any)
	if !ok {
		return differs(got, "an object")
	}
	keys := slices.Sorted(maps.Keys(p))
	if i := slices.Index(keys, "ok"); i > 0 { // it explains every other difference
		keys[0], keys[i] = keys[i], keys[0]
	}
	for _, key := range keys {
		if m := p[key].match(object[key]); m != nil {
			m.at = "." + key + m.at
			return m
		}
	}
	return nil
}

type listPattern []pattern

func (p listPattern) match(got any) *mismatch {
	list, ok := got.([]any)
	if !ok || len(list) != len(p) {
		return differs(got, "a list of %d", len(p))
	}
	for i, item := range p {
		if m := item.match(list[i]); m != nil {
			m.at = fmt.Sprintf("[%d]%s", i, m.at)
			return m
		}
	}
	return nil
}

type allPatterns []pattern

func (p allPatterns) match(got any) *mismatch {
	for _, each := range p {
		if m := each.match(got); m != nil {
			return m
		}
	}
	return nil
}

type containsPattern []string

func (p containsPattern) match(got any) *mismatch {
	rest, ok := got.(string)
	if !ok {
		return differs(got, "a string")
	}
	for i, part := range p {
		_, rest, ok = strings.Cut(rest, part)
		if ok {
			continue
		}
		if i > 0 {
			return differs(got, "text with %s after %s", shown{part}, shown{p[i-1]})
		}
		return differs(got, "text with %s", shown{part})
	}
	return nil
}

type excludesPattern []string

func (p excludesPattern) match(got any) *mismatch {
	s, ok := got.(string)
	if !ok {
		return differs(got, "a string")
	}
	for _, part := range p {
		at := strings.Index(s, part)
		if at < 0 {
			continue
		}
		if at > 2*lead {
			got = "…" + s[len(text.HeadBytes(s, at-lead)):]
		}
		return differs(got, "text without %s", shown{part})
	}
	return nil
}

type lengthPattern int

func (p lengthPattern) match(got any) *mismatch {
	var n int
	switch v := got.(type) {
	case string:
		n = utf8.RuneCountInString(v)
	case []any:
		n = len(v)
	default:
		return differs(got, "a string or list of length %d", p)
	}
	if n != int(p) {
		return differs(got, "length %d, not %d", p, n)
	}
	return nil
}

type somePattern struct {
	item   pattern
	source string
}

func (p somePattern) match(got any) *mismatch {
	list, _ := got.([]any)
	if slices.ContainsFunc(list, func(item any) bool { return p.item.match(item) == nil }) {
		return nil
	}
	return differs(got, "a list with %s", p.source)
}

type unorderedPattern struct {
	items   listPattern
	sources []any
}

// match pairs patterns with elements by augmenting paths. A loose pattern must
// give way to a strict one, and trying every order would take factorial time.
func (p unorderedPattern) match(got any) *mismatch {
	list, ok := got.([]any)
	if !ok || len(list) != len(p.items) {
		return differs(got, "a list of %d: %s", len(p.items), shown{p.sources})
	}
	holder := make([]pattern, len(list))
	tried := make([]bool, len(list))
	var place func(pattern) bool
	place = func(item pattern) bool {
		for i := range list {
			if holder[i] == nil && item.match(list[i]) == nil {
				holder[i] = item
				return true
			}
		}
		for i := range list {
			if tried[i] || holder[i] == nil || item.match(list[i]) != nil {
				continue
			}
			tried[i] = true
			if place(holder[i]) {
				holder[i] = item
				return true
			}
		}
		return false
	}
	for i, item := range p.items {
		clear(tried)
		if !place(item) {
			return differs(got, "an element for %s", shown{p.sources[i]})
		}
	}
	return nil
}
