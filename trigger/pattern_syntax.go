package trigger

import (
	"errors"
	"regexp/syntax"
	"slices"
	"strings"
)

// CheckPattern says why a pattern cannot be used: it is not RE2, or it matches empty
// text. Otherwise it estimates the bytes of memory that the compiled pattern takes.
func CheckPattern(pattern string) (compiledSize int, err error) {
	tree, err := parsePattern(pattern)
	if err != nil {
		return 0, err
	}
	const fixed, perInstruction = 4096, 256
	return fixed + perInstruction*instructions(tree), nil
}

func parsePattern(pattern string) (*syntax.Regexp, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl|syntax.FoldCase)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	if mayBeEmpty(tree) {
		return nil, errors.New("it matches empty text")
	}
	return tree, nil
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	case syntax.OpRepeat:
		return re.Min == 0 || mayBeEmpty(re.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !mayBeEmpty(sub) })
	}
	return true
}

func instructions(re *syntax.Regexp) int {
	n := 1 + len(re.Rune)
	if re.Op == syntax.OpCharClass {
		n = 1 + len(re.Rune)/32
	}
	for _, sub := range re.Sub {
		n += instructions(sub) * max(re.Min, re.Max, 1)
	}
	return n
}

// requiredLiterals returns lower-case texts of which every match holds one, or nil if it knows of none.
func requiredLiterals(re *syntax.Regexp) []string {
	var literals []string
	switch re.Op {
	case syntax.OpLiteral:
		// How these are lower-cased depends on their neighbours.
		parts := strings.FieldsFunc(string(re.Rune), func(r rune) bool { return strings.ContainsRune("Σσςİ", r) })
		for _, part := range parts {
			literals = rarer(literals, []string{Lower(part)})
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			literals = rarer(literals, requiredLiterals(sub))
		}
	case syntax.OpRepeat:
		if re.Min > 0 {
			return requiredLiterals(re.Sub[0])
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			own := requiredLiterals(sub)
			if own == nil {
				return nil
			}
			literals = append(literals, own...)
		}
	}
	return literals
}

// rarer returns the set whose shortest literal is longer.
func rarer(a, b []string) []string {
	shortest := func(literals []string) int {
		if len(literals) == 0 {
			return 0
		}
		return len(slices.MinFunc(literals, func(x, y string) int { return len(x) - len(y) }))
	}
	if shortest(b) > shortest(a) {
		return b
	}
	return a
}
