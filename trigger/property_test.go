package trigger_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/trigger"
)

// TestMain seeds the property tests. Flags on the command line still win.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "250", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// joined generates strings of from lo to hi pieces.
func joined(piece *rapid.Generator[string], lo, hi int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(piece, lo, hi), func(s []string) string { return strings.Join(s, "") })
}

func oneOf(pieces ...string) *rapid.Generator[string] { return rapid.SampledFrom(pieces) }

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Fatalf(format string, args ...any)
}

// checkMatchersAgree holds Index to Regexp, and spans to the text they stand for.
func checkMatchersAgree(t fataler, rules []trigger.KeywordRule, messages ...string) {
	index, regexp := trigger.NewIndex(rules), trigger.NewRegexp(rules)
	sigma := strings.NewReplacer("ς", "σ") // a span has lost the context that chose one
	for _, message := range messages {
		if got, want := index.Match(nil, message), regexp.Match(nil, message); !slices.Equal(got, want) {
			t.Fatalf("Match(%q) = %v, want %v", message, got, want)
		}
		got, want := slices.Collect(index.Occurrences(message)), slices.Collect(regexp.Occurrences(message))
		if !slices.Equal(got, want) {
			t.Fatalf("Occurrences(%q) = %v, want %v", message, got, want)
		}
		for _, o := range got {
			found := sigma.Replace(trigger.Lower(message[o.Span.Start:o.Span.End]))
			keyword := sigma.Replace(trigger.Lower(rules[o.Rule].Keywords[o.Keyword]))
			// A keyword may end in the i that İ turns into.
			if found != keyword && found != keyword+"\u0307" {
				t.Fatalf("in %q, the span of %q holds %q", message, keyword, found)
			}
		}
	}
}

func TestIndexEqualsRegexp(t *testing.T) {
	alphabets := map[string]*rapid.Generator[string]{
		"overlaps": oneOf("a", "a", "-", "-", " ", "b", "a-"),
		"places":   oneOf("a", "B", " ", " ", "`", "\n```\n", "http://", "www.", "/", "，", "部", "abcdefghij"),
		"casing": oneOf("İ", "i", "I", "\u0307", "Σ", "σ", "ς", "\u212a", "k", "Ⱥ", "ẞ", "ß",
			"'", " ", "\x1c", "\x00", "\xff", "\xe4\xb8", "\ufffd", "𐐀"),
		"any": rapid.OneOf(rapid.StringN(1, 2, -1),
			rapid.Map(rapid.Byte(), func(c byte) string { return string([]byte{c}) })),
	}
	for name, piece := range alphabets {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			words := rapid.SliceOfN(joined(piece, 0, 4), 1, 6).Draw(t, "words")
			word := rapid.SampledFrom(words)
			rules := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) trigger.KeywordRule {
				return trigger.KeywordRule{
					Keywords: rapid.SliceOfN(word, 0, 3).Draw(t, "keywords"),
					Scope:    rapid.SampledFrom([]trigger.Scope{"", trigger.ScopeProse}).Draw(t, "scope"),
					Except:   rapid.SliceOfN(joined(rapid.OneOf(word, piece), 0, 3), 0, 2).Draw(t, "except"),
				}
			}), 1, 4).Draw(t, "rules")
			part := rapid.OneOf(word, piece)
			checkMatchersAgree(t, rules, joined(part, 0, 12).Draw(t, "short"), joined(part, 40, 90).Draw(t, "long"))
		}))
	}
}

// Lower and the index's own lower-casing are separate loops, held together here.
func TestMessageMatchesItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		part := rapid.OneOf(rapid.String(), oneOf("Σ", "İ", "\xff", "ABCXYZ@[`{", "部署"))
		message := joined(part, 1, 20).Draw(t, "message")
		keyword := text.Trim(message)
		got := trigger.NewIndex([]trigger.KeywordRule{{Keywords: []string{keyword}}}).Match(nil, message)
		if keyword != "" && (len(got) != 1 || message[got[0].Span.Start:got[0].Span.End] != keyword) {
			t.Fatalf("Match = %v, want the whole trimmed message", got)
		}
	})
}

func FuzzKeywords(f *testing.F) {
	f.Add("a-a|a", "a-a-a", "xa-a-a `a` www.a.b a")
	f.Add("İ|οδος|ok", "", " İSTANBUL ΟΔΟΣ o\u212a \xff")
	f.Add("pull request|issue", "no issue", "Pull-Request issues, no issue")
	f.Fuzz(func(t *testing.T, keywords, except, message string) {
		list := strings.Split(keywords, "|")
		rules := []trigger.KeywordRule{
			{Keywords: list},
			{Keywords: list, Scope: trigger.ScopeProse, Except: strings.Split(except, "|")},
		}
		checkMatchersAgree(t, rules, message)
		for _, miss := range trigger.NewNearMisses(rules).Find(nil, message) {
			if miss.Span.Start >= miss.Span.End || miss.Span.End > len(message) {
				t.Fatalf("near miss %v is not within the message", miss)
			}
		}
	})
}
