package eino_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/tool"

	"github.com/skillcue/skillcue/adapters/eino"
	"github.com/skillcue/skillcue/chat/chattest"
)

func TestACallIsHeldUntilTheModelHasReadItsRule(t *testing.T) {
	held := opening
	held.Held = 1
	for _, bash := range []tool.BaseTool{
		plainTool{"bash"}, streamedTool{"bash"}, enhancedTool{"bash"}, enhancedStreamedTool{"bash"},
	} {
		for _, streaming := range []bool{false, true} {
			t.Run(fmt.Sprintf("%T streaming %t", bash, streaming), func(t *testing.T) {
				h, chat := &host{t: t, read: bash, streaming: streaming}, newChat(t, eino.Options{})
				twice := calls("a", "bash", chattest.Tag, "bash", chattest.Tag)
				h.say("release", script(twice, calls("b", "bash", chattest.Tag), says("done")), chat.Middleware())
				h.say("thanks", script(says("welcome")), chat.Middleware())
				for i, runs := range []int{0, 1, 1} {
					request := text(h.model.inputs[i+1]...)
					chattest.Check(t, fmt.Sprint("request ", i+1), request, held)
					if strings.Count(request, "content") != runs || strings.Count(request, "did not run") != 2 {
						t.Errorf("want two held calls, and %d that ran:\n%s", runs, request)
					}
				}
			})
		}
	}
}

// endsWithBash makes the result of bash the end of the run.
type endsWithBash struct {
	adk.BaseChatModelAgentMiddleware
}

func (*endsWithBash) BeforeAgent(
	ctx context.Context, run *adk.ChatModelAgentContext,
) (context.Context, *adk.ChatModelAgentContext, error) {
	run.ReturnDirectly = map[string]bool{"bash": true}
	return ctx, run, nil
}

func TestAHeldCallDoesNotEndTheRun(t *testing.T) {
	h := &host{t: t, read: plainTool{"bash"}}
	h.say("release", script(calls("a", "bash", chattest.Tag), calls("b", "bash", chattest.Tag)),
		newChat(t, eino.Options{}).Middleware(), &endsWithBash{})
	if len(h.history) != 5 || h.history[4].Content != "content" {
		t.Errorf("got\n%s", text(h.history...))
	}
}
