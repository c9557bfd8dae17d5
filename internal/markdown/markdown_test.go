package markdown

import (
	"strings"
	"testing"
)

// Each case marks its spans with «» and its fences with ⟦⟧, and ' stands for a backtick.
var cases = []string{
	"no code",
	"a «'b'» and «''c'd''» e",
	"«'a\nb'»",
	"'a\n\nb'", "'a\n \t\nb'", "> 'a\n>\n> b'",
	"''a «'b'» '''",
	`\'a «'b\'» \\«'c'»`,
	`\'«'a'»`,
	"«'''a'''» b",
	"a\n⟦'''go\n'x'\n\n'''⟧\n«'b'»",
	"⟦''''\n'''\n~~~~\n'''''⟧ \nb",
	"⟦~~~ 'a'\nx\n~~~⟧",
	"⟦'''\n''' not the end\n⟧",
	"        ⟦'''\nx\n\t'''⟧",
	"> - ⟦'''\n>   x\n>   '''⟧\n",
	"12. ⟦~~~\n    ~~~⟧",
	"-'''\nx", "~~\nx",
	"'a\n⟦'''\n'''⟧\nb'",
	"«'a'» log: ⟦'''text\nx\n\ny\n'''⟧\nb",
	"type '''\n\n⟦'''go\nx\n'''⟧",
	"a «'''b c\nd'''»\n⟦'''\nx\n'''⟧",
	"⟦'''\ntype '''\nx\n'''⟧",
}

var chatCases = []string{
	"⟦'''\nx'''⟧\nb",
	"⟦'''a b\n\nx '''⟧ \nb",
	"log: ⟦'''\nx\n\ny'''⟧\nb",
	"⟦'''\n'''x'''\n'''⟧\nb",
	"⟦~~~\n^~~~\n~~~⟧\nb",
}

func plain(s string) string {
	return strings.NewReplacer("«", "", "»", "", "⟦", "", "⟧", "", "'", "`").Replace(s)
}

func TestCode(t *testing.T)     { check(t, Code, cases) }
func TestChatCode(t *testing.T) { check(t, ChatCode, chatCases) }

func check(t *testing.T, find func(string) []Region, cases []string) {
	t.Helper()
	for _, c := range cases {
		for _, want := range []string{c, strings.ReplaceAll(c, "\n", "\r\n")} {
			text, got, at := plain(want), "", 0
			for _, r := range find(text) {
				left, right := "«", "»"
				if r.Fence {
					left, right = "⟦", "⟧"
				}
				got, at = got+text[at:r.Start]+left+text[r.Start:r.End]+right, r.End
			}
			got = strings.ReplaceAll(got+text[at:], "`", "'")
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

// An escaped pair opens with one backtick but closes with two, so that every
// search for a closer fails. In quadratic time this would outlast the timeout.
func TestUnclosedSpans(t *testing.T) {
	if got := Code(strings.Repeat("\\`` ", 500_000)); len(got) != 0 {
		t.Errorf("got %d regions, want none", len(got))
	}
}

func FuzzCode(f *testing.F) {
	for _, c := range cases {
		f.Add(plain(c), false)
		f.Add(plain(c), true)
	}
	f.Fuzz(func(t *testing.T, text string, chat bool) {
		at := 0
		for _, r := range code(text, chat) {
			if r.Start < at || r.End <= r.Start || r.End > len(text) || r.Fence != (r.Ticks == 0) {
				t.Fatalf("region %+v after offset %d", r, at)
			}
			code, ticks := text[r.Start:r.End], strings.Repeat("`", r.Ticks)
			isDelimited := strings.HasPrefix(code, ticks) && strings.HasSuffix(code, ticks)
			if !isDelimited || !r.Fence && strings.Contains(code, "\n\n") {
				t.Fatalf("region %+v holds %q", r, code)
			}
			at = r.End
		}
	})
}

func TestProseLeavesOutIndentedCode(t *testing.T) {
	for text, want := range map[string]bool{
		"    @":             true,
		"a\n\n    b\n\n\t@": true,
		"# a\n    @":        true,
		"a\r\n\r\n    @":    true,
		strings.Repeat("a\n", 16<<10) + "\n    @":               true,
		"- a\n\n" + strings.Repeat("    b\n", 16<<10) + "    @": false,
		"   @":                  false,
		"a\n    @":              false,
		"a\n    b\n    @":       false,
		"- a\n\n    @":          false,
		"1. a\n   b\n\n    @":   false,
		"- a\n    - b\n    - @": false,
	} {
		if got := !strings.Contains(Prose(text, "@"), "@"); got != want {
			t.Errorf("%.40q: got %v", text, got)
		}
	}
}

// FuzzProse holds that a document's offsets stay valid in its prose.
func FuzzProse(f *testing.F) {
	for _, seed := range []string{
		"- > **@a** `@b`\n\n    @c", "<!-- @a -->\r\n<pre>\n@b", "1.\t[@a](b) _@c_\n~~~\n@d",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		prose := Prose(text, "")
		if len(prose) != len(text) {
			t.Fatalf("%q has prose of %d bytes", text, len(prose))
		}
		for i := range len(prose) {
			if prose[i] != 0 && prose[i] != text[i] {
				t.Fatalf("byte %d of %q changed", i, text)
			}
		}
	})
}
