package anthropic_test

import (
	"encoding/json"
	"os"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/anthropic"
	"github.com/skillcue/skillcue/chat/chattest"
)

// The release 688da99 saved this chat after a turn in which everything fired. Every later
// release must know its messages again, repeat nothing, and restore the invoked skill.
func TestAReleasedChatOpensWhole(t *testing.T) {
	var stored struct {
		Chat    json.RawMessage
		History []sdk.BetaMessageParam
	}
	data, err := os.ReadFile("testdata/chat-v1.json")
	must(t, err)
	must(t, json.Unmarshal(data, &stored))
	chat, err := anthropic.RestoreChat(chattest.Open(t, skillcue.Universal()), stored.Chat, anthropic.Options{})
	must(t, err)

	h := &host{api: newAPI(t), chat: chat, history: stored.History, compactAfter: 1}
	h.say("docker again", calls("b", "read", migration), summary(), says("done"))
	h.expect(everything, everything, restored)
}
