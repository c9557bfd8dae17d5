package eino_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/cloudwego/eino/schema"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/eino"
	"github.com/skillcue/skillcue/chat/chattest"
)

// The release 688da99 saved this chat after a turn in which everything fired. Every later
// release must know its messages again, and put each text back in its place.
func TestAReleasedChatOpensWhole(t *testing.T) {
	var stored struct {
		Chat    json.RawMessage
		History []*schema.Message
	}
	data, err := os.ReadFile("testdata/chat-v1.json")
	must(t, err)
	must(t, json.Unmarshal(data, &stored))
	chat, err := eino.RestoreChat(chattest.Open(t, skillcue.Universal()), stored.Chat, eino.Options{})
	must(t, err)

	h := &host{t: t, history: stored.History}
	h.say("docker again", script(says("done")), chat.Middleware())
	request := h.model.inputs[0]
	chattest.Check(t, "the request", text(request...), everything)
	chattest.Check(t, "the first message", text(request[1]), chattest.Copies{Keyword: 1})
	chattest.Check(t, "the first result", text(request[3]), chattest.Copies{Rule: 1})
}
