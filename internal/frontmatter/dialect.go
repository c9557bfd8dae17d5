package frontmatter

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/lazy"
)

// This file makes up for where yaml.v3 and the agents' parsers differ.

// yaml.v3 refuses two things that YAML and the agents' parsers allow: "?" inside a
// word of a [list], and the escape \/. Each hides behind a noncharacter for a second try.
const (
	maskQuestion = "\uFDD0"
	maskSlash    = "\uFDD1"
)

var masks = lazy.Regexp(`\\[\\/]|[^\s\[{,?\\]\?+`)

func mask(src string) string {
	return masks().ReplaceAllStringFunc(src, strings.NewReplacer(`\/`, maskSlash, "?", maskQuestion).Replace)
}

func unmask(n *yaml.Node) {
	slash := `\/`
	if n.Style&yaml.DoubleQuotedStyle != 0 {
		slash = "/"
	}
	n.Value = strings.ReplaceAll(strings.ReplaceAll(n.Value, maskSlash, slash), maskQuestion, "?")
	for _, child := range n.Content {
		unmask(child)
	}
}

var surrogatePair = lazy.Regexp(`\\\\|(?i:\\ud[89ab][[:xdigit:]]{2}\\ud[c-f][[:xdigit:]]{2})`)

// joinSurrogates writes out each character that JSON's writers escape as a pair, as in \ud83d\ude00.
func joinSurrogates(src string) string {
	return surrogatePair().ReplaceAllStringFunc(src, func(escape string) string {
		var char string
		if escape == `\\` || json.Unmarshal([]byte(`"`+escape+`"`), &char) != nil {
			return escape
		}
		return char
	})
}

// CheckNoSurrogates fails for a block that [Parse] accepts only by joining a pair of escapes.
func CheckNoSurrogates(src string, limits Limits) error {
	if joinSurrogates(src) == src {
		return nil
	}
	_, err := parse(mask(src), limits)
	return err
}

// checkNoEscapedQuote fails if \' stands inside double quotes in a valid block. yaml.v3 takes
// it for a quote, but YAML has no such escape, and the agents refuse it. The check spells it as
// an escape that no parser knows, which is plain text anywhere else.
func checkNoEscapedQuote(src string, limits Limits) error {
	if !strings.Contains(src, `\'`) {
		return nil
	}
	_, err := parseOrMask(strings.ReplaceAll(src, `\'`, `\q'`), limits)
	return err
}

// IsPortable reports whether a block is valid, with no escape that an agent's parser refuses.
func IsPortable(src string) bool {
	_, err := Parse(src, editLimits)
	return err == nil && CheckNoSurrogates(src, editLimits) == nil
}

// CheckIndents fails where a quoted text, a [list] or a {mapping} goes on in a line that is
// indented no more than its key or its dash. YAML forbids that, and few parsers check it.
// A closing bracket may stand there. root is what [Parse] made of src.
func CheckIndents(src string, root *yaml.Node) error {
	shallow := shallowLines(strings.Split(src, "\n"), root)
	if len(shallow) == 0 {
		return nil
	}
	const reason = "a value goes on in a line that is not indented"
	return &SyntaxError{Line: slices.Min(slices.Collect(maps.Keys(shallow))), Reason: reason, BadIndent: true}
}

// shallowLines returns how many spaces each line lacks that [CheckIndents] refuses, by its number.
func shallowLines(lines []string, root *yaml.Node) map[int]int {
	shallow := map[int]int{}
	checkValue := func(first, last, indent int) {
		for number := first + 1; number <= last; number++ {
			line := strings.TrimRight(lines[number-1], " \t\r")
			rest := strings.TrimLeft(line, " \t")
			isExempt := rest == "" || rest == "-" || rest == "..." || strings.Contains("#]}", rest[:1])
			if has := len(line) - len(rest); !isExempt && has < indent {
				shallow[number] = indent - has
			}
		}
	}
	var checkBlock func(block *yaml.Node, last int)
	checkBlock = func(block *yaml.Node, last int) {
		for i, child := range block.Content {
			end := last
			if i+1 < len(block.Content) {
				end = min(last, block.Content[i+1].Line-1)
			}
			if child.Style&(yaml.FlowStyle|yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 {
				checkBlock(child, end)
				continue
			}
			// The column of a block with an anchor is the anchor's, and not that of its keys.
			checkValue(child.Line, end, min(block.Column, block.Content[0].Column))
		}
	}
	if root != nil && root.Style&yaml.FlowStyle == 0 {
		checkBlock(root, len(lines))
	}
	return shallow
}
