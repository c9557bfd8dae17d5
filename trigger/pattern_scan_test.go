package trigger

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func scanOf(pattern string, accented bool, text string) *patternScan {
	set := newPatternSet([]KeywordRule{{Patterns: []string{pattern}}})
	if set == nil {
		return nil
	}
	return newPatternScan(set.patterns[0].program(), accented, []byte(text))
}

// searchRepeatedly defines a pattern's occurrences, and may take quadratic time.
func searchRepeatedly(pattern string, accented bool, text string) (spans []Span) {
	boundary := "[^" + wordClass(accented) + "]"
	body := "((?i:" + pattern + "))(?:" + boundary + "|$)"
	later := regexp.MustCompile(boundary + body)
	m := regexp.MustCompile("^" + body).FindStringSubmatchIndex(text)
	if m == nil {
		m = later.FindStringSubmatchIndex(text)
	}
	for from := 0; m != nil; m = later.FindStringSubmatchIndex(text[from:]) {
		end := from + m[3]
		spans = append(spans, Span{from + m[2], end})
		_, last := utf8.DecodeLastRuneInString(text[:end])
		from = end - last
	}
	return spans
}

func TestScanFindsWhatRepeatedSearchesFind(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(parts ...string) string { return parts[random.IntN(len(parts))] }
	var expression func(depth int) string
	expression = func(depth int) string {
		if depth == 0 {
			return pick("a", "B", " ", "-", "é", ".", ".*", `\w`, `\W`, "(?s:.)", `\b`, `\B`, "^", "$", "(?m:^)", "")
		}
		group := "(" + expression(depth-1) + pick("", "", "|") + expression(random.IntN(depth)) + ")"
		return group + pick("", "", "", "?", "??", "*", "*?", "+", "+?", "{1,2}")
	}
	several := 0
	for range 10000 {
		pattern, accented, text := expression(1+random.IntN(3)), random.IntN(2) == 0, ""
		for range random.IntN(16) {
			text += pick("a", "a ", "b", " ", "-", "é", "\n")
		}
		scan := scanOf(pattern, accented, text)
		if scan == nil {
			continue
		}
		var got []Span
		for span, ok := scan.next(); ok; span, ok = scan.next() {
			got = append(got, span)
		}
		if want := searchRepeatedly(pattern, accented, text); !slices.Equal(got, want) {
			t.Fatalf("%s (accented: %t) in %q: got %v, want %v", pattern, accented, text, got, want)
		}
		if len(got) > 1 {
			several++
		}
	}
	if several < 500 {
		t.Errorf("only %d texts had several occurrences", several)
	}
}

func TestScanWorkIsLinear(t *testing.T) {
	const phrases = 2000
	text := strings.Repeat("deploy key ", phrases)
	for _, pattern := range []string{`deploy(.*production)?`, `deploy.*z|deploy`, `(deploy.*)*z|key`, `\w+( .*!)?`} {
		scan, work := scanOf(pattern, false, text), 0
		for scan.after != noRune {
			scan.step()
			work += 1 + len(scan.threads)
		}
		if most := len(text) * len(scan.program.Inst); work > most || len(scan.found) < phrases {
			t.Errorf("%s: %d steps for %d occurrences, want at most %d steps", pattern, work, len(scan.found), most)
		}
	}
}
