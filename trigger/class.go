package trigger

import (
	"strings"
	"unicode/utf8"
)

// class is a bracket expression, such as [!a-z_].
type class struct {
	negated bool
	ranges  []runeRange
}

type runeRange struct{ lo, hi rune }

// maxClass bounds a class that gobwas/glob must be given as a list of characters,
// which is any class but a single range.
const maxClass = 512

// bracketLength returns the length of the class that starts s, or 0 if it is not
// closed within the name. A ] that comes first is a member.
func bracketLength(s string) int {
	first := 1
	if strings.HasPrefix(s, "[!") || strings.HasPrefix(s, "[^") {
		first++
	}
	for i := first; i < len(s) && s[i] != '/'; i++ {
		if s[i] == ']' && i > first {
			return i + 1
		}
		if s[i] == '\\' {
			i++
		}
	}
	return 0
}

// parseClass reads a class with its brackets. As in git, a range that runs
// backwards holds its first character alone.
func parseClass(token string) class {
	var c class
	rest := token[1 : len(token)-1]
	if rest[0] == '!' || rest[0] == '^' {
		c.negated, rest = true, rest[1:]
	}
	member := func() rune {
		rest = strings.TrimPrefix(rest, `\`)
		r, n := utf8.DecodeRuneInString(rest)
		rest = rest[n:]
		return r
	}
	for rest != "" {
		lo := member()
		hi := lo
		if len(rest) > 1 && rest[0] == '-' {
			rest = rest[1:]
			hi = max(lo, member())
		}
		c.ranges = append(c.ranges, runeRange{lo, hi})
	}
	return c
}

// isRange reports whether gobwas/glob can take c as a range, in which it has no
// escape for a leading !.
func (c class) isRange() bool { return len(c.ranges) == 1 && c.ranges[0].lo != '!' }

func (c class) tooWide() bool {
	n := 0
	for _, r := range c.ranges {
		n += int(r.hi-r.lo) + 1
	}
	return n > maxClass && !c.isRange()
}

// String returns c in the syntax of gobwas/glob.
func (c class) String() string {
	open := "["
	if c.negated {
		open = "[!"
	}
	if c.isRange() {
		return open + string([]rune{c.ranges[0].lo, '-', c.ranges[0].hi, ']'})
	}
	// It takes any second byte - for a range, even after a backslash, so that goes last.
	var list []rune
	dash := ""
	for _, r := range c.ranges {
		for member := r.lo; member <= r.hi; member++ {
			if member == '-' {
				dash = "-"
			} else {
				list = append(list, '\\', member)
			}
		}
	}
	if len(list) == 0 {
		return open + "---]"
	}
	return open + string(list) + dash + "]"
}
