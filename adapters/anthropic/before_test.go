package anthropic_test

import (
	"strings"
	"testing"

	"github.com/skillcue/skillcue/chat/chattest"
)

func TestACallIsHeldUntilTheModelHasReadItsRule(t *testing.T) {
	opening, held := chattest.Copies{Always: 1, Listed: 1}, chattest.Copies{Always: 1, Listed: 1, Held: 1}
	eachRunner(t, func(t *testing.T, h *host) {
		twice := thinking(calls("a", "bash", chattest.Tag, "bash", chattest.Tag))
		if h.try("release", twice, failure) == nil {
			t.Fatal("the turn did not fail")
		}
		h.say("release", twice, thinking(calls("b", "bash", chattest.Tag)), says("done"))
		h.expect(opening, held, held)
		for runs, p := range h.seen()[1:] {
			if strings.Count(p.String(), chattest.Tagged) != runs || strings.Count(p.String(), `"is_error":true`) != 2 {
				t.Errorf("want two held calls, and %d that ran: %s", runs, p)
			}
		}
		h.say("thanks", says("welcome"))
		h.expect(held)
	})
}
