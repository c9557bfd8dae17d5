package frontmatter

import (
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/lazy"
)

// Type is the type that a YAML parser gives a value.
type Type int

// The types. Absent is that of a key that is not there.
const (
	Absent Type = iota
	Null
	Bool
	Int
	Float
	Date
	Text
	List
	Mapping
)

func (t Type) String() string {
	return []string{"absent", "null", "a boolean", "a number", "a number", "a date", "text", "a list", "a mapping"}[t]
}

// A Schema types plain scalars. yaml.v3 has a mixture of its own, which is
// neither of the agents'.
type Schema struct {
	boolean, integer, float, date func() *regexp.Regexp
	legacyNumbers                 bool // 010 is octal, 1_000 and 12:30 are numbers
}

func whole(expr string) func() *regexp.Regexp { return lazy.Regexp(`^(?:` + expr + `)$`) }

const specialFloats = `[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)`

var (
	// YAML11 is the schema of Python's PyYAML.
	YAML11 = &Schema{
		boolean: whole(`yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF`),
		integer: whole(`[-+]?(?:0b[01_]+|0[0-7_]+|0|[1-9][\d_]*(?::[0-5]?\d)*|0x[\da-fA-F_]+)`),
		float: whole(`(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|` +
			`[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|` + specialFloats),
		date: whole(`\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?` +
			`(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?`),
		legacyNumbers: true,
	}
	// YAML12 is the core schema of YAML 1.2, which also covers JSON.
	YAML12 = &Schema{
		boolean: whole(`true|True|TRUE|false|False|FALSE`),
		integer: whole(`[-+]?\d+|0o[0-7]+|0x[\da-fA-F]+`),
		float:   whole(`[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|` + specialFloats),
	}
)

// A Value is a node seen through a schema. The zero Value is Absent.
type Value struct {
	Node   *yaml.Node
	Schema *Schema
}

var explicitTags = map[string]Type{"!!null": Null, "!!bool": Bool, "!!int": Int, "!!float": Float, "!!timestamp": Date}

// Type returns the value's type.
func (v Value) Type() Type {
	n := v.Node
	switch {
	case n == nil:
		return Absent
	case n.Kind == yaml.SequenceNode:
		return List
	case n.Kind == yaml.MappingNode:
		return Mapping
	case n.Style&yaml.TaggedStyle != 0 && explicitTags[n.Tag] != Absent:
		return explicitTags[n.Tag]
	case n.Style != 0:
		return Text
	case isNull(n.Value):
		return Null
	case len(n.Value) <= len("false") && v.Schema.boolean().MatchString(n.Value):
		return Bool
	case !strings.ContainsAny(n.Value[:1], "0123456789+-."): // numbers and dates start so
		return Text
	case v.Schema.integer().MatchString(n.Value):
		return Int
	case v.Schema.float().MatchString(n.Value):
		return Float
	case v.Schema.date != nil && v.Schema.date().MatchString(n.Value):
		return Date
	}
	return Text
}

func isNull(s string) bool { return s == "" || s == "~" || s == "null" || s == "Null" || s == "NULL" }

// Missing reports whether the value is absent or null.
func (v Value) Missing() bool { return v.Type() <= Null }

// Items returns the items of a list.
func (v Value) Items() []Value {
	if v.Type() != List {
		return nil
	}
	items := make([]Value, len(v.Node.Content))
	for i, n := range v.Node.Content {
		items[i] = Value{Resolve(n), v.Schema}
	}
	return items
}

// Get returns the last value of key in a mapping.
func (v Value) Get(key string) Value {
	found := Value{Schema: v.Schema}
	for _, pair := range Pairs(v.Node) {
		if pair.Key == key {
			found.Node = pair.Value
		}
	}
	return found
}

func (v Value) truth() bool {
	s := strings.ToLower(v.Node.Value)
	return s == "true" || s == "yes" || s == "on"
}

// number returns the value of an Int or a Float.
func (v Value) number() *big.Float {
	s := strings.ToLower(strings.ReplaceAll(v.Node.Value, "_", ""))
	digits := strings.TrimLeft(s, "+-")
	base := 10
	if v.Type() == Int && !strings.Contains(s, ":") && (v.Schema.legacyNumbers || strings.ContainsAny(s, "ox")) {
		base = 0
	}
	sum := new(big.Float).SetPrec(512)
	for part := range strings.SplitSeq(digits, ":") {
		sum.Mul(sum, big.NewFloat(60))
		if n, ok := new(big.Int).SetString(part, base); ok {
			sum.Add(sum, new(big.Float).SetInt(n))
		} else {
			f, _ := strconv.ParseFloat(strings.NewReplacer(".inf", "inf", ".nan", "0").Replace(part), 64)
			if f != f { // NaN, which big.Float cannot hold
				f = 0
			}
			sum.Add(sum, big.NewFloat(max(f, 0)))
		}
	}
	if strings.HasPrefix(s, "-") && (sum.Sign() != 0 || v.Type() == Float) {
		sum.Neg(sum)
	}
	return sum
}

// Python returns the value as Python's str prints it.
func (v Value) Python() string {
	if t := v.Type(); t == Text || t == Date {
		return v.Node.Value
	}
	return v.repr()
}

func (v Value) repr() string {
	var parts []string
	switch v.Type() {
	case Absent, Null:
		return "None"
	case Bool:
		return map[bool]string{true: "True", false: "False"}[v.truth()]
	case Int:
		return v.number().Text('f', 0)
	case Float:
		if strings.EqualFold(v.Node.Value, ".nan") {
			return "nan"
		}
		f, _ := v.number().Float64()
		if size := max(f, -f); size != 0 && (size < 1e-4 || size >= 1e16) {
			return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(f, 'e', -1, 64)), "+")
		}
		s := strconv.FormatFloat(f, 'f', -1, 64)
		if !strings.Contains(s, ".") {
			s += ".0"
		}
		return s
	case List:
		for _, item := range v.Items() {
			parts = append(parts, item.repr())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Mapping:
		for _, pair := range Pairs(v.Node) {
			parts = append(parts, fmt.Sprintf("'%s': %s", pair.Key, Value{pair.Value, v.Schema}.repr()))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "'" + v.Node.Value + "'"
}

// JavaScript returns the value as JavaScript's String prints it, except that a
// missing one is empty.
func (v Value) JavaScript() string {
	switch v.Type() {
	case Absent, Null:
		return ""
	case Bool:
		return strconv.FormatBool(v.truth())
	case Int, Float:
		f, _ := v.number().Float64()
		if out, err := json.Marshal(f); err == nil { // encoding/json prints numbers as ECMAScript does
			return string(out)
		}
	case List:
		var parts []string
		for _, item := range v.Items() {
			parts = append(parts, item.JavaScript())
		}
		return strings.Join(parts, ",")
	case Mapping:
		return "[object Object]"
	}
	return v.Node.Value
}

// JSON returns the value as JSON, with the keys of a mapping sorted.
func (v Value) JSON() json.RawMessage {
	var out []byte
	switch v.Type() {
	case Absent, Null:
		return json.RawMessage("null")
	case List:
		items := []json.RawMessage{}
		for _, item := range v.Items() {
			items = append(items, item.JSON())
		}
		out, _ = json.Marshal(items)
	case Mapping:
		members := map[string]json.RawMessage{}
		for _, pair := range Pairs(v.Node) {
			members[pair.Key] = Value{pair.Value, v.Schema}.JSON()
		}
		out, _ = json.Marshal(members)
	case Bool, Int, Float:
		// A number that is JSON already keeps all its digits.
		if typed := []byte(v.Node.Value); json.Valid(typed) {
			return typed
		}
		if printed := []byte(v.JavaScript()); json.Valid(printed) {
			return printed
		}
		fallthrough
	default:
		out, _ = json.Marshal(v.Node.Value)
	}
	return out
}

func hasForeignTag(n *yaml.Node) bool {
	return n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!")
}

// CheckSafe returns a [*SyntaxError] for what parses, but Python's safe loader
// refuses to build: a tag of no standard type, or a collection as a key.
func CheckSafe(n *yaml.Node) error {
	if n == nil {
		return nil
	}
	if hasForeignTag(n) {
		return &SyntaxError{Line: n.Line, Reason: "a value that starts with ! is a tag"}
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && Resolve(child).Kind != yaml.ScalarNode {
			return &SyntaxError{Line: child.Line, Reason: "a list or a mapping, such as {{ x }}, stands as a key"}
		}
		if (n.Kind != yaml.MappingNode || i%2 == 1) && child.Style == 0 && child.Value == "=" {
			return &SyntaxError{Line: child.Line, Reason: "a bare = has a meaning of its own in YAML 1.1"}
		}
		if err := CheckSafe(child); err != nil {
			return err
		}
	}
	return nil
}
