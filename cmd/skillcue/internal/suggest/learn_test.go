package suggest

import "testing"

func TestCandidatesOverlapWhereTheKeywordRuleSaysSo(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"review", "pr-review"}: true, {"code review", "review"}: true, {"翻译", "请翻译"}: true,
		{"review", "reviewer"}: false, {"pr review", "pr-review"}: false,
	} {
		if got := (&candidate{phrase: phrase{text: pair[0]}}).overlaps(&candidate{phrase: phrase{text: pair[1]}}); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
