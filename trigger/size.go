package trigger

import (
	"cmp"
	"math"
	"strings"
)

// What each part of a pattern adds to the size of a rule, in bytes. They were
// measured on rules that had been compiled, indexed and matched.
const (
	patternSize = 512
	byteSize    = 16
	markSize    = 256 // a slash, a wildcard or a bracket
)

// CompiledSize estimates the bytes of memory that globs take once they are
// compiled, indexed and matched. It expands nothing, so its time is in proportion
// to their length. A host calls it before [CompileGlobs] on globs that it does not trust.
//
// The estimate is for the dialect in which each glob costs most, whatever
// o.Dialect is: [PathRule.NearMiss] and [NeverMatches] expand braces even in [Plain].
func (o GlobOptions) CompiledSize(globs []string) int {
	// Floats do not wrap around, however far the limits are raised.
	limit, size := float64(cmp.Or(o.MaxExpansions, defaultGlobLimit)), 0.0
	for _, glob := range globs {
		size += patternSize
		if len(glob) <= cmp.Or(o.MaxBytes, defaultGlobLimit) {
			size += mostPatterns(glob, limit) * sizeOfPattern(glob)
		}
	}
	return int(min(size, math.MaxInt/2+1))
}

// mostPatterns returns the most patterns that any dialect makes of glob before it stops at limit.
func mostPatterns(glob string, limit float64) float64 {
	_, most := countPatterns(glob, 0, len(glob), nil)
	readings := []string{glob}
	if slashed := windowsSlashes(glob); slashed != glob {
		readings = append(readings, slashed)
	}
	for _, s := range readings {
		if expansions, patterns := countPatterns(s, 0, len(s), bracePairs(s)); expansions <= limit {
			most = max(most, patterns)
		}
	}
	return min(most, limit)
}

// countPatterns returns how many globs the braces of s[from:to] stand for, and at
// most how many patterns those make, since a ** within a name doubles them.
func countPatterns(s string, from, to int, pairs map[int]int) (expansions, patterns float64) {
	expansions, patterns = 1, 1
	for i := from; i < to; i++ {
		switch {
		case s[i] == '{' && pairs[i] > i+1:
			var groupExpansions, groupPatterns float64
			for _, part := range splitCommas(s, i+1, pairs[i], pairs) {
				e, p := countPatterns(s, part.Start, part.End, pairs)
				groupExpansions, groupPatterns = groupExpansions+e, groupPatterns+p
			}
			expansions, patterns, i = expansions*groupExpansions, patterns*groupPatterns, pairs[i]
		case strings.HasPrefix(s[i:to], "**"):
			if i > 0 && s[i-1] != '/' {
				patterns *= 2
			}
			i++
		case s[i] == '*' && i+1 < len(s) && (i+1 == to || s[i+1] == '{'):
			patterns *= 2 // it may meet another star once the braces are gone
		}
	}
	return expansions, patterns
}

// sizeOfPattern returns the most that one pattern of glob takes.
func sizeOfPattern(glob string) float64 {
	size, brackets := patternSize+byteSize*len(glob), strings.Count(glob, "[")
	for _, mark := range []string{"/", "*", "?", "["} {
		size += markSize * strings.Count(glob, mark)
	}
	// A range may be spelled out as a list of characters. Braces may put any two
	// characters at its ends, so each counts as the widest that this glob allows.
	if brackets > 0 {
		widest := 128
		if strings.ContainsFunc(glob, func(r rune) bool { return r >= 128 }) {
			widest = maxClass
		}
		size += byteSize * widest * min(brackets*maxClass/widest, strings.Count(glob, "-"))
	}
	return float64(size) * float64(int(1)<<min(brackets, freeBrackets))
}
