package eino_test

import (
	"context"
	"errors"
	"testing"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/schema"

	"github.com/skillcue/skillcue/adapters/eino"
	"github.com/skillcue/skillcue/chat/chattest"
)

type tagger struct{ named }

func (tagger) InvokableRun(context.Context, string, ...tool.Option) (string, error) {
	return chattest.Tagged, nil
}

func TestTheScript(t *testing.T) {
	for _, streaming := range []bool{false, true} {
		h, chat := &host{t: t, streaming: streaming, more: []tool.BaseTool{tagger{"bash"}}}, newChat(t, eino.Options{})
		chattest.Play(t, func(turn chattest.Turn) (requests []string) {
			if turn.Summary != "" {
				h.history = script(schema.UserMessage(turn.Summary))
				must(t, chat.Compacted(t.Context(), h.history))
			}
			h.model = scripted{}
			for _, answer := range turn.Answers {
				reply := says(answer.Text)
				for i, call := range answer.Calls {
					function := schema.FunctionCall{Name: call.Tool, Arguments: call.Input}
					toolCall := schema.ToolCall{Index: &i, ID: call.ID, Function: function}
					reply.ToolCalls = append(reply.ToolCalls, toolCall)
				}
				if answer.Text == "" && answer.Calls == nil {
					reply = nil
				}
				h.model.replies = append(h.model.replies, reply)
			}
			typed := schema.UserMessage(turn.Typed)
			if err := h.try(t.Context(), typed, chat.Middleware()); !errors.Is(err, errOverloaded) {
				must(t, err)
			}
			for _, input := range h.model.inputs {
				requests = append(requests, text(input...))
			}
			return requests
		})
	}
}
