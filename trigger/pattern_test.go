package trigger_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/trigger"
)

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, message, want string }{
		{`ENG-\d+`, "see eng-42.", "eng-42"},
		{`ENG-\d+`, "see XENG-42", ""},
		{`ENG-\d+`, "ENG-42b or ENG-7", "ENG-7"},
		{`migrations?`, "two Migrations", "Migrations"},
		{`a|ab`, "ab", "ab"},
		{`\d+\.\d+`, "version 1.26", "1.26"},
		{`第\d+章`, "看第3章吧", "第3章"},
		{`x*`, "x", ""},
		{`(`, "(", ""},
	} {
		got := ""
		index := trigger.NewIndex([]trigger.KeywordRule{{Patterns: []string{c.pattern}}})
		for _, m := range index.Match(nil, c.message) {
			got = c.message[m.Span.Start:m.Span.End]
		}
		if got != c.want {
			t.Errorf("%s in %q matches %q, want %q", c.pattern, c.message, got, c.want)
		}
	}
}

// The index looks for a pattern only where its literal parts occur. That must lose no match.
func FuzzPattern(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(n int, parts ...string) (s string) {
		for range 1 + random.IntN(n) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	f.Add(" ", " ") // a message is trimmed first
	for range 300 {
		pattern := pick(4, "ab", "c", "(?:ab|cd)", "d?", `\d+`, "-", "[a-c]", "(?:cd)*", "|")
		f.Add(pattern, pick(6, "ab", "c", "d", "1", "-", " ", "CD"))
	}
	f.Fuzz(func(t *testing.T, pattern, message string) {
		matches := trigger.NewIndex([]trigger.KeywordRule{{Patterns: []string{pattern}}}).Match(nil, message)
		isOdd := func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune("^$", r) }
		_, err := trigger.CheckPattern(pattern)
		if err != nil || strings.ContainsFunc(pattern+message, isOdd) || assertion.MatchString(pattern) {
			return
		}
		model, err := regexp.Compile(`(?i)(?:^|[^a-z0-9])(?:` + pattern + `)(?:$|[^a-z0-9])`)
		if err == nil && model.MatchString(text.Trim(message)) != (len(matches) > 0) {
			t.Errorf("%s in %q gives %v", pattern, message, matches)
		}
	})
}

var assertion = regexp.MustCompile(`\\[bBAzQ]|\(\?[^:]`)
