package trigger

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// bracePairs maps the offset of each { in s that is closed to that of its }.
// A backslash hides the byte after it.
func bracePairs(s string) map[int]int {
	if !strings.Contains(s, "{") {
		return nil
	}
	pairs := map[int]int{}
	var open []int
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\':
			i++
		case s[i] == '{':
			open = append(open, i)
		case s[i] == '}' && len(open) > 0:
			pairs[open[len(open)-1]] = i
			open = open[:len(open)-1]
		}
	}
	return pairs
}

// splitCommas cuts s[from:to] at the commas outside braces, and trims the parts.
func splitCommas(s string, from, to int, pairs map[int]int) []Span {
	var parts []Span
	for i := from; i <= to; i++ {
		switch {
		case i == to || s[i] == ',':
			start := i - len(strings.TrimLeftFunc(s[from:i], unicode.IsSpace))
			parts = append(parts, Span{start, start + len(strings.TrimSpace(s[start:i]))})
			from = i + 1
		case s[i] == '\\' && i+1 < to:
			i++
		case s[i] == '{':
			i = max(i, pairs[i])
		}
	}
	return parts
}

// SplitGlobs splits a list of globs at the commas outside braces. It trims each
// glob and drops the empty ones.
func SplitGlobs(text string) []string {
	var globs []string
	for _, part := range splitCommas(text, 0, len(text), bracePairs(text)) {
		if part.Start < part.End {
			globs = append(globs, text[part.Start:part.End])
		}
	}
	return globs
}

// ExpandBraces returns the globs that the braces in glob stand for, in order.
// Groups nest, and their alternatives are trimmed. A brace that is unpaired or
// follows a backslash is literal, and so is {}.
//
// If there would be more than limit globs (0 means 1,024), it returns a
// [*GlobError] without making them.
func ExpandBraces(glob string, limit int) ([]string, error) {
	limit = cmp.Or(limit, defaultGlobLimit)
	if globs := expand(glob, limit); globs != nil {
		return globs, nil
	}
	return nil, overExpansions(glob, limit)
}

func overExpansions(glob string, limit int) *GlobError {
	reason := fmt.Sprintf("it expands to more than %d patterns", limit)
	return &GlobError{Glob: glob, Reason: reason, OverExpansions: true}
}

// expand returns the expansions of s, or nil if there are over limit.
func expand(s string, limit int) []string {
	pairs := bracePairs(s)
	if expansions, _ := countPatterns(s, 0, len(s), pairs); expansions > float64(limit) {
		return nil
	}
	return expandPart(s, 0, len(s), pairs)
}

func expandPart(s string, from, to int, pairs map[int]int) []string {
	heads := []string{""}
	for i := from; i < to; i++ {
		if s[i] != '{' || pairs[i] <= i+1 {
			continue
		}
		var choices []string
		for _, part := range splitCommas(s, i+1, pairs[i], pairs) {
			choices = append(choices, expandPart(s, part.Start, part.End, pairs)...)
		}
		longer := make([]string, 0, len(heads)*len(choices))
		for _, head := range heads {
			for _, choice := range choices {
				longer = append(longer, head+s[from:i]+choice)
			}
		}
		heads, i = longer, pairs[i]
		from = i + 1
	}
	for i := range heads {
		heads[i] += s[from:to]
	}
	return heads
}
