package anthropic_test

import (
	"encoding/json"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue/chat/chattest"
)

func TestTheScript(t *testing.T) {
	eachRunner(t, func(t *testing.T, h *host) {
		chattest.Play(t, func(turn chattest.Turn) (requests []string) {
			if turn.Summary != "" {
				h.history = []sdk.BetaMessageParam{user(turn.Summary)}
				must(t, h.chat.Compacted(t.Context(), h.history))
			}
			var script []reply
			for _, answer := range turn.Answers {
				next := reply{stop: "tool_use"}
				for _, call := range answer.Calls {
					use := block{Type: "tool_use", ID: call.ID, Name: call.Tool, Input: json.RawMessage(call.Input)}
					next.blocks = append(next.blocks, use)
				}
				if answer.Text != "" {
					next = says(answer.Text)
				}
				script = append(script, next)
			}
			if err := h.try(turn.Typed, script...); script[len(script)-1].blocks != nil {
				must(t, err)
			}
			for _, p := range h.seen() {
				requests = append(requests, p.String())
			}
			return requests
		})
	})
}

func TestRetryOfATurnThatWasCompactedAndFailed(t *testing.T) {
	eachRunner(t, func(t *testing.T, h *host) {
		h.say("hello", says("hi"))
		h.compactAfter = 1
		if h.try("use docker", calls("a", "read", migration, "invoke_skill", review), summary(), failure) == nil {
			t.Fatal("the turn did not fail")
		}
		h.say("use docker", calls("b", "read", migration, "invoke_skill", review), says("done"))
		h.expect(chattest.Copies{Always: 1, Listed: 1, Keyword: 1}, everything)
	})
}
