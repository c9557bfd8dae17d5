package trigger_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/skillcue/skillcue/internal/benchdata"
	"github.com/skillcue/skillcue/trigger"
)

// marked returns message with «» around a span.
func marked(message string, s trigger.Span) string {
	return message[:s.Start] + "«" + message[s.Start:s.End] + "»" + message[s.End:]
}

func unmarked(s string) string { return strings.NewReplacer("«", "", "»", "").Replace(s) }

// checkFires checks that both matchers fire at the text between «», or with no
// marks do not fire.
func checkFires(t *testing.T, rule trigger.KeywordRule, messages ...string) {
	t.Helper()
	rules := []trigger.KeywordRule{rule}
	for _, matcher := range []trigger.KeywordMatcher{trigger.NewIndex(rules), trigger.NewRegexp(rules)} {
		for _, want := range messages {
			got := unmarked(want)
			for _, m := range matcher.Match(nil, got) {
				got = marked(got, m.Span)
			}
			if got != want {
				t.Errorf("%T with %+v: got %q, want %q", matcher, rule, got, want)
			}
		}
	}
}

func TestKeywordRule(t *testing.T) {
	for keywords, messages := range map[string][]string{
		"git": {
			"github legit git2", " \n«Git» push", "my_«git»_repo", "用«git»推", "gitlab «git» git",
			"\xff«git»\xfe", "ｇｉｔ", "",
		},
		"beta|alpha":   {"alpha then «beta»", "«alpha» alone"},
		"|x":           {"anything", "«x»"},
		"a-a":          {"xa-«a-a»"},
		"go ":          {"go ", "«go ».", "go \x1c"},
		"c++":          {"c++17", "use «C++»"},
		`[x](y)$^\`:    {`so «[x](y)$^\» ok`},
		"pull request": {"pull  request", "«Pull Request»?"},
		"發版":           {"v2發版", "我要«發版»了"},
		"i":            {"«İ»a"},
		"istanbul":     {"İSTANBUL", "İİİ \u212a «Istanbul»"},
		"ok":           {"ok\u212a", "«o\u212a»"},
		"ΟΔΟΣ":         {"οδοσ", "«οδος»", "«ΟΔΟΣ».", "ΟΔΟΣΑ"},
		"kubernetes":   {"kubernete kubernetess", strings.Repeat("\xff.", 90) + "«KUBERNETES»"},
	} {
		checkFires(t, trigger.KeywordRule{Keywords: strings.Split(keywords, "|")}, messages...)
	}
}

func TestProseScope(t *testing.T) {
	checkFires(t, trigger.KeywordRule{Keywords: []string{"git", "部署"}, Scope: trigger.ScopeProse},
		"https://git.example/a", "WWW.git.example", "git+ssh://host/a", "run `git`", "```\ngit\n```", "~~~\ngit",
		"https://git.example is «Git»", "[«git»](https://git.example)", "(https://a.example)«git»", `"http://a"«git»`,
		"awww.«git»", "a stray ` «git»", "://«git»",
		"https://x.example/a，然後«部署»", "https://x.example/a然後«部署»", "https://x.example/wiki/如何部署")
}

func TestExcept(t *testing.T) {
	rule := trigger.KeywordRule{Keywords: []string{"linear"}, Except: []string{"Linear algebra", "non-linear", ""}}
	checkFires(t, rule,
		"Linear Algebra is non-linear", "the linear algebra bug in «Linear»", "«linear» algebraic")
}

func TestOccurrences(t *testing.T) {
	rules := []trigger.KeywordRule{
		{Keywords: []string{"git"}, Scope: trigger.ScopeProse, Except: []string{"Git Bash"}},
		{Keywords: []string{"x", "bash"}},
	}
	want := []string{
		"0 0 {1 4} code  false", "0 0 {10 13} url  false",
		"0 0 {14 17} prose Git Bash false", "1 1 {18 22} prose  true",
	}
	for _, matcher := range []trigger.KeywordMatcher{trigger.NewIndex(rules), trigger.NewRegexp(rules)} {
		var got []string
		for o := range matcher.Occurrences("`git` www.git git bash git") {
			got = append(got, fmt.Sprintf("%d %d %v %s %s %t", o.Rule, o.Keyword, o.Span, o.Place, o.Except, o.Counts))
			if len(got) == len(want) {
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%T: got %q, want %q", matcher, got, want)
		}
	}
}

// The answers are those of Python 3.
func TestLower(t *testing.T) {
	for s, want := range map[string]string{
		"İ": "i\u0307", "\u212a": "k", "ẞ": "ß",
		"Σ": "σ", "ΑΣ": "ας", "ΑΣΑ": "ασα", "Α.Σ": "α.ς", "ΑΣ'Α": "ασ'α", "1Σ": "1σ",
		"ΑΣ" + strings.Repeat(".", 40) + "Α": "ασ" + strings.Repeat(".", 40) + "α",
	} {
		if got := trigger.Lower(s); got != want {
			t.Errorf("Lower(%q) = %q, want %q", s, got, want)
		}
	}
}

func TestMatchKeepsWhatDstHolds(t *testing.T) {
	dst := []trigger.KeywordMatch{{Rule: 9}}
	got := trigger.NewIndex(keywordRules([][]string{{"b"}, {"a"}})).Match(dst, "a b")
	if len(got) != 3 || got[0].Rule != 9 || got[1].Rule != 0 || got[2].Rule != 1 {
		t.Errorf("got %v, want rules 9, 0, 1", got)
	}
}

func TestNoAllocationWhenNothingFires(t *testing.T) {
	index := trigger.NewIndex([]trigger.KeywordRule{{Keywords: []string{"git"}, Scope: trigger.ScopeProse}})
	least := 1.0
	for range 50 { // under the race detector, a sync.Pool drops items at random
		match := func() { index.Match(nil, "GitHub `İ` ΟΔΟΣ 部署 \xff https://a.example") }
		least = min(least, testing.AllocsPerRun(1, match))
	}
	if least != 0 {
		t.Error("Match allocates")
	}
}

func TestIndexIsSafeToShare(t *testing.T) {
	rules := keywordRules(benchdata.GeneratedKeywords())
	rules[0].Except = []string{"use git"}
	index, regexp := trigger.NewIndex(rules), trigger.NewRegexp(rules)
	var wg sync.WaitGroup
	for messages := range slices.Chunk(benchdata.GeneratedMessages(80), 20) {
		wg.Go(func() {
			for _, m := range messages {
				if got, want := index.Match(nil, m), regexp.Match(nil, m); !slices.Equal(got, want) {
					t.Errorf("Match(%q) = %v, want %v", m, got, want)
				}
			}
		})
	}
	wg.Wait()
}

// In quadratic time this would outlast the test's timeout.
func TestRepetitiveInput(t *testing.T) {
	long := strings.Repeat("a-", 100_000)
	message := long + long
	rules := []trigger.KeywordRule{
		{Keywords: []string{long + "b"}},
		{Keywords: []string{"a"}, Except: []string{long + "a", "a-a"}},
		{Keywords: []string{long + "a", "a-a"}},
	}
	want := []trigger.KeywordMatch{{Rule: 2, Span: trigger.Span{End: len(long) + 1}}}
	if got := trigger.NewIndex(rules).Match(nil, message); !slices.Equal(got, want) {
		t.Errorf("Match = %v, want %v", got, want)
	}
	if got := trigger.NewNearMisses(rules).Find(nil, message); len(got) != 0 {
		t.Errorf("Find = %v, want none", got)
	}
}
