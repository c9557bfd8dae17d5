package suggest

import "testing"

func TestCandidatesOverlapWhereTheKeywordRuleSaysSo(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"review", "pr-review"}: true, {"code review", "review"}: true, {"翻译", "请翻译"}: true,
		{"review", "reviewer"}: false, {"pr review", "pr-review"}: false,
	} {
		a, b := &candidate{phrase: phrase{text: pair[0]}}, &candidate{phrase: phrase{text: pair[1]}}
		if got := a.overlaps(b); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}

func TestAPhraseIsRaggedWhereNoAuthorWouldCut(t *testing.T) {
	for message, want := range map[string]bool{
		"and catchy": true, "me the credit": true, "list i'm": true, "pay my": true, "能不": true,
		"credit limit": false, "salt and pepper": false, "翻译": false,
	} {
		for p := range phrasesOf(message) {
			if p.text == message && p.isRagged != want {
				t.Errorf("%q: got %v", message, p.isRagged)
			}
		}
	}
}
