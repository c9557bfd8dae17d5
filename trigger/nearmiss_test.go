package trigger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/benchdata"
	"github.com/skillcue/skillcue/trigger"
)

func TestKeywordNearMiss(t *testing.T) {
	for _, c := range []struct {
		keyword, message string
		kind             trigger.Miss
	}{
		{"git", "İ on «GitHub», gitlab", trigger.MissInsideWord},
		{"git", "a «digit»", trigger.MissInsideWord},
		{"/api", "«x/api»", trigger.MissInsideWord},
		{"issue", "two «Issues»", trigger.MissPlural},
		{"issues", "one «issue»", trigger.MissPlural},
		{"branch", "«branches»", trigger.MissPlural},
		{"branches", "«branch»", trigger.MissPlural},
		{"caches", "«cache»", trigger.MissPlural},
		{"dependency", "«dependencies»", trigger.MissPlural},
		{"dependencies", "«dependency»", trigger.MissPlural},
		{"pr", "«PRs»", trigger.MissPlural},
		{"pull request", "«pull requests»", trigger.MissPlural},
		{"pull request", "a «pull-request»", trigger.MissSpacing},
		{"pull request", "a «PullRequest».", trigger.MissSpacing},
		{"pull request", "«pull \r\n request»", trigger.MissSpacing},
		{"code_review", "«code review»", trigger.MissSpacing},
		{"github", "«git hub»", trigger.MissSpacing},
		{"--force", "«force»", trigger.MissSpacing},
		{"--force", "push --force", ""},
		{"git", "git", ""},
		{"git", "big item", ""},
		{"git", "git" + strings.Repeat("x", 100), ""},
		{"api", "a pi", ""},
		{"pr", "print", ""},
		{"aws", "aw", ""},
		{"less", "les", ""},
		{"pull request", "pull\n\nrequest", ""},
		{"", "a", ""},
		{" ", "a  b", ""},
	} {
		message := unmarked(c.message)
		var got, want []string
		for _, miss := range trigger.NewNearMisses(keywordRules([][]string{{c.keyword}})).Find(nil, message) {
			got = append(got, marked(message, miss.Span), string(miss.Kind))
		}
		if c.kind != "" {
			want = []string{c.message, string(c.kind)}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", c.keyword, got, want)
		}
	}
}

func TestNearMissesKeepScopeAndOrder(t *testing.T) {
	rules := []trigger.KeywordRule{
		{Keywords: []string{"git"}, Scope: trigger.ScopeProse},
		{Keywords: []string{"x", "git"}},
	}
	got := fmt.Sprint(trigger.NewNearMisses(rules).Find(nil, "`gits` `github` gitlab"))
	if want := "[{{0 0 {16 22}} inside-word} {{1 1 {8 14}} inside-word} {{1 1 {1 5}} plural}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// With this many keywords, the deepest states have no row in the table.
func TestNearMissesAmongManyKeywords(t *testing.T) {
	skills := benchdata.RareKeywords(3000)
	near := trigger.NewNearMisses(keywordRules(skills))
	for r := 0; r < len(skills); r += 7 {
		phrase := strings.ReplaceAll(skills[r][3], " ", "__")
		want := trigger.NearMiss{Kind: trigger.MissSpacing}
		want.Rule, want.Keyword, want.Span = r, 3, trigger.Span{Start: 3, End: 3 + len(phrase)}
		if got := near.Find(nil, "so "+phrase+" -"); !slices.Contains(got, want) {
			t.Errorf("%q: got %v, want %v among them", phrase, got, want)
		}
	}
}
