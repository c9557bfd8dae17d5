package frontmatter

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/memo"
)

// Limits bound one block of front matter.
type Limits struct {
	Bytes, Nesting int
	// Memo, if set, has a block parsed once for all its readers, which must not change the nodes.
	Memo *memo.Memo
}

// Errors for front matter past its limits.
var (
	ErrTooLarge = errors.New("front matter is too large")
	ErrTooDeep  = errors.New("front matter is nested too deeply")
)

// A SyntaxError is YAML that does not parse.
type SyntaxError struct {
	Line   int // within the block, from 1
	Reason string
	// These tell the two causes that quotes do not mend.
	BadIndent, BadEscape bool
}

func (e *SyntaxError) Error() string { return e.Reason }

var yamlError = lazy.Regexp(`^yaml: (?:line (\d+): )?(.*)`)

// Parse returns the root node of a block, or nil if the block is empty. The error
// is [ErrTooLarge], [ErrTooDeep] or a [*SyntaxError]. A node that it returns is
// within the limits even with its aliases expanded, so callers may recurse freely.
func Parse(src string, limits Limits) (*yaml.Node, error) {
	root, err := parseLeniently(src, limits)
	if err == nil {
		err = checkNoEscapedQuote(src, limits)
	}
	if err != nil {
		return nil, err
	}
	return root, nil
}

func parseLeniently(src string, limits Limits) (*yaml.Node, error) {
	if len(src) > limits.Bytes {
		return nil, ErrTooLarge
	}
	type key struct {
		src    string
		limits Limits
	}
	return memo.Do(limits.Memo, key{src, limits}, func() (*yaml.Node, error) { return parseOrMask(src, limits) })
}

func parseOrMask(src string, limits Limits) (*yaml.Node, error) {
	root, err := parse(src, limits)
	if _, isSyntax := errors.AsType[*SyntaxError](err); isSyntax && !strings.ContainsAny(src, maskQuestion+maskSlash) {
		if masked := mask(joinSurrogates(src)); masked != src {
			root, err = parse(masked, limits)
			if err == nil && root != nil {
				unmask(root)
			}
		}
	}
	return root, err
}

// FromJSON returns the inside of a JSON object as YAML that means the same, line for line.
func FromJSON(members string) string {
	// Tabs may indent JSON but not YAML, and valid JSON holds them nowhere else.
	return "{" + joinSurrogates(strings.ReplaceAll(members, "\t", " ")) + "}"
}

func parse(src string, limits Limits) (*yaml.Node, error) {
	var doc, more yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(src))
	err := decoder.Decode(&doc)
	if err == nil {
		// yaml.v3 stops at the end of the first value, and would let "[a] [b]" pass as "[a]".
		err = decoder.Decode(&more)
		if err == nil {
			return nil, &SyntaxError{Line: more.Line, Reason: "a second document starts"}
		}
	}
	if !errors.Is(err, io.EOF) {
		fault := &SyntaxError{Line: 1, Reason: err.Error()}
		if m := yamlError().FindStringSubmatch(err.Error()); m != nil {
			line, _ := strconv.Atoi(m[1])
			fault.Line, fault.Reason = max(line, 1), m[2]
		}
		fault.BadEscape = strings.Contains(fault.Reason, "escape") // yaml.v3 has no typed errors
		if strings.HasPrefix(fault.Reason, "exceeded max depth of ") {
			return nil, ErrTooDeep
		}
		return nil, fault
	}
	if len(doc.Content) == 0 {
		return nil, nil
	}
	// Each node costs one besides its text; twice the limit leaves room for that.
	budget := 2 * limits.Bytes
	return doc.Content[0], measure(doc.Content[0], &budget, limits.Nesting)
}

func measure(n *yaml.Node, budget *int, depth int) error {
	n = Resolve(n)
	*budget -= 1 + 2*len(n.Value)
	if *budget < 0 {
		return ErrTooLarge
	}
	if n.Kind != yaml.ScalarNode && depth == 0 {
		return ErrTooDeep
	}
	for _, child := range n.Content {
		if err := measure(child, budget, depth-1); err != nil {
			return err
		}
	}
	return nil
}

// Resolve follows an alias.
func Resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// A Pair is a key of a mapping and its value, aliases resolved.
type Pair struct {
	Key   string
	Line  int // within the block, from 1
	Value *yaml.Node
}

// Pairs lists a mapping with its merge keys expanded, so that the last pair of a
// key is the one that counts. It is empty for any other node.
func Pairs(n *yaml.Node) []Pair {
	n = Resolve(n)
	if n == nil || n.Kind != yaml.MappingNode {
		return nil
	}
	var merged []Pair
	own := make([]Pair, 0, len(n.Content)/2)
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := Resolve(n.Content[i]), Resolve(n.Content[i+1])
		switch {
		case key.Tag != "!!merge":
			own = append(own, Pair{key.Value, key.Line, value})
		case value.Kind == yaml.SequenceNode:
			for _, mapping := range slices.Backward(value.Content) {
				merged = append(merged, Pairs(mapping)...)
			}
		default:
			merged = append(merged, Pairs(value)...)
		}
	}
	return slices.Insert(own, 0, merged...)
}

// ParseStrictly is [Parse], but a mapping with a repeated key is a [*SyntaxError].
func ParseStrictly(src string, limits Limits) (*yaml.Node, error) {
	root, err := Parse(src, limits)
	if err != nil || root == nil {
		return nil, err
	}
	if key := repeatedKey(root); key != nil {
		return nil, &SyntaxError{Line: key.Line, Reason: fmt.Sprintf("the key %q is repeated", key.Value)}
	}
	return root, nil
}

func repeatedKey(n *yaml.Node) *yaml.Node {
	seen := map[string]bool{}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode {
			if seen[child.Value] {
				return child
			}
			seen[child.Value] = true
		}
		if key := repeatedKey(child); key != nil {
			return key
		}
	}
	return nil
}
