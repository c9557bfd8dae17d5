package trigger

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gobwas/glob"
)

// segment matches one name of a path, with gobwas/glob.
//
// That library backtracks exponentially over braces, and over stars that stop at
// a separator. A star that may take anything makes it forget the stars before it,
// which bounds a match at the length of the pattern times that of the name. So it
// is given one name at a time, no separator and no braces.
type segment struct {
	source  string
	dialect Dialect

	compile  sync.Once // on first use, as most rules never meet a path
	readings []*glob.Pattern
}

// freeBrackets is how many bracket pairs of an Extended name are each a class or
// literal regardless of the others. Further pairs are read as the last of these is.
const freeBrackets = 4

// newSegment also returns the reason to refuse source, or "".
func newSegment(source string, d Dialect) (*segment, string) {
	seg := &segment{source: source, dialect: d}
	if d == Plain || !strings.ContainsAny(source, `[\`) {
		return seg, ""
	}
	for token := range seg.tokens() {
		switch {
		case d == Gitignore && token == "[":
			return seg, `a [ is not closed; write \[ for the character itself`
		case d == Gitignore && token == `\`:
			return seg, "a backslash ends a name; folders are separated by /"
		case isBracket(token) && parseClass(token).tooWide():
			return seg, fmt.Sprintf("%s holds more than %d characters; use one glob for each range", token, maxClass)
		}
	}
	return seg, ""
}

// tokenLength returns the length of the escape, bracket pair or character that
// starts s.
func tokenLength(s string, d Dialect) int {
	_, n := utf8.DecodeRuneInString(s)
	switch {
	case d != Plain && s[0] == '\\':
		_, escaped := utf8.DecodeRuneInString(s[1:])
		return 1 + escaped
	case d != Plain && s[0] == '[':
		return max(1, bracketLength(s))
	}
	return n
}

func isBracket(token string) bool { return len(token) > 1 && token[0] == '[' }

// unescape returns the character that a token other than a wildcard stands for.
func unescape(token string) string {
	if len(token) > 1 && token[0] == '\\' {
		return token[1:]
	}
	return token
}

func (s *segment) tokens() iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := s.source; rest != ""; {
			n := tokenLength(rest, s.dialect)
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

func (s *segment) match(name string) bool {
	s.compile.Do(func() {
		for _, reading := range s.translate() {
			s.readings = append(s.readings, glob.MustCompile(reading))
		}
	})
	return slices.ContainsFunc(s.readings, func(p *glob.Pattern) bool { return p.Match(name) })
}

// translate returns the ways to read s, in the syntax of gobwas/glob.
func (s *segment) translate() []string {
	brackets := 0
	for token := range s.tokens() {
		if s.dialect == Extended && isBracket(token) {
			brackets++
		}
	}
	readings := make([]string, 1<<min(brackets, freeBrackets))
	for literal := range readings { // a bit for each bracket pair
		var b strings.Builder
		seen := 0
		for token := range s.tokens() {
			if !isBracket(token) {
				b.WriteString(quote(token))
				continue
			}
			if literal>>min(seen, freeBrackets-1)&1 == 0 {
				b.WriteString(parseClass(token).String())
			} else {
				b.WriteString(`\[`)
				for inner := range strings.SplitSeq(strings.ReplaceAll(token[1:], `\`, ""), "") {
					b.WriteString(quote(inner))
				}
			}
			seen++
		}
		readings[literal] = b.String()
	}
	return readings
}

func quote(token string) string {
	if token == "*" || token == "?" {
		return token
	}
	return glob.QuoteMeta(unescape(token))
}

// appendLiterals appends texts that "/NAME/" holds, in lower case, for every name
// that s matches.
func (s *segment) appendLiterals(dst []string) []string {
	run := append(make([]byte, 0, 64), '/')
	flush := func() {
		if len(run) > 0 && string(run) != "/" {
			dst = append(dst, strings.ToLower(string(run)))
		}
		run = run[:0]
	}
	for token := range s.tokens() {
		if token == "*" || token == "?" || isBracket(token) {
			flush()
		} else {
			run = append(run, unescape(token)...)
		}
	}
	run = append(run, '/')
	flush()
	return dst
}
