package transcript

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/valyala/fastjson"
)

// field is the meaning of a JSON key or a CSV column.
type field uint8

const (
	noField field = iota
	textField
	conversationField
	roleField
	expectField   // null means no label
	expectedField // null means that no skill should fire
	allowField
	triggerField
	skillField
	slipField // a label's name, mistyped
	fieldCount
)

// fieldSet knows the names of the fields. Case does not matter, and nor do
// spaces, hyphens and underscores. Goroutines may not share one.
type fieldSet struct {
	names     map[string]spelling
	textNames []string
}

// spelling is one name of a field. Where a row has several, the lowest rank wins.
type spelling struct {
	field field
	rank  int
}

func newFieldSet(textName string) fieldSet {
	s := fieldSet{names: map[string]spelling{}, textNames: []string{"text", "query", "prompt", "intent"}}
	if textName != "" {
		s.textNames = []string{textName}
	}
	define := func(f field, names ...string) {
		for rank, name := range names {
			s.names[normalize(name)] = spelling{f, rank}
			s.names[name] = spelling{f, rank} // spares the usual spelling the work
		}
	}
	define(conversationField, "conversation", "conversation_id", "session_id")
	define(roleField, "role")
	define(expectField, "expect")
	define(expectedField, "expected_skills", "expected_skill", "expected")
	define(allowField, "allow", "ambiguous_with")
	define(triggerField, "should_trigger")
	define(skillField, "skill_name")
	define(textField, s.textNames...)
	return s
}

func normalize(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Rows repeat their keys, so find remembers them. These bound what it keeps.
const (
	maxRemembered      = 1000
	maxRememberedBytes = 100
)

func (s fieldSet) find(name []byte) spelling {
	if found, ok := s.names[string(name)]; ok {
		return found
	}
	normal := normalize(string(name))
	found, ok := s.names[normal]
	if !ok && labelMeant(normal) != "" {
		found.field = slipField
	}
	if len(s.names) < maxRemembered && len(name) <= maxRememberedBytes {
		s.names[string(name)] = found
	}
	return found
}

// labelMeant returns the label's name that a normalized name is one slip away from, or "".
// Two slips would take in ordinary names, such as "executed".
func labelMeant(name string) string {
	switch {
	case name == "expert":
	case isSlip(name, "expect") || isSlip(name, "expected"):
		return "expect"
	case isSlip(name, "expectedskills") || isSlip(name, "expectedskill"):
		return "expected_skills"
	case isSlip(name, "shouldtrigger"):
		return "should_trigger"
	}
	return ""
}

// isSlip reports whether a and b differ by at most one letter, or by two that changed places.
func isSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	last := max(len(a), len(b)) - 1
	return last < 1 || len(a) == len(b) && a[0] == b[last] && a[last] == b[0] && a[1:last] == b[1:last]
}

// mistyped says which key of an object is a slip of a label's name.
func (s fieldSet) mistyped(v *fastjson.Value) (cause string) {
	v.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		if name := string(key); s.find(key).field == slipField {
			const remedy = "if it is a label, name it %q, and if not, give it a name that is less alike"
			cause = fmt.Sprintf("%s is not read: "+remedy, quoteName(name), labelMeant(normalize(name)))
		}
	})
	return cause
}

func (s fieldSet) isText(name string) bool { return s.find([]byte(name)).field == textField }

func (s fieldSet) isLabel(name string) bool {
	f := s.find([]byte(name)).field
	return f == expectField || f == expectedField || f == triggerField || f == slipField
}

// row holds an object's values by field, and the object itself at noField.
type row [fieldCount]*fastjson.Value

func (s fieldSet) pick(v *fastjson.Value) row {
	var r row
	var ranks [fieldCount]int
	v.GetObject().Visit(func(key []byte, value *fastjson.Value) {
		if found := s.find(key); r[found.field] == nil || found.rank <= ranks[found.field] {
			r[found.field], ranks[found.field] = value, found.rank
		}
	})
	if name := s.textNames[0]; r[textField] == nil && strings.Contains(name, ".") {
		r[textField] = v.Get(strings.Split(name, ".")...)
	}
	r[noField] = v
	return r
}

// conversation returns the id, which may be written as a number, or "".
func (r *row) conversation() string {
	if v := r[conversationField]; is(v, fastjson.TypeNumber) {
		return v.String()
	}
	return str(r[conversationField])
}

// maxNames is how many names a message lists.
const maxNames = 12

// missing says that none of the found fields or columns holds the text.
func (s fieldSet) missing(noun string, found []string) string {
	return fmt.Sprintf("no %s is named %s (found: %s): name the one that holds the message with --text-field",
		noun, quoteNames(s.textNames, " or "), quoteNames(found, ", "))
}

func quoteName(name string) string { return strconv.Quote(text.HeadRunes(name, 40)) }

func quoteNames(names []string, between string) string {
	if len(names) == 0 {
		return "none"
	}
	quoted := lists.Map(lists.Head(names, maxNames), quoteName)
	if len(names) > maxNames {
		quoted = append(quoted, "and more")
	}
	return strings.Join(quoted, between)
}
