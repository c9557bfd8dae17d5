package eino_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/adk/middlewares/summarization"
	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"
)

var errOverloaded = errors.New("overloaded")

// A scripted model gives its replies in order, and fails at a nil one.
type scripted struct {
	replies []*schema.Message
	inputs  [][]*schema.Message
	tools   []*schema.ToolInfo
}

func (s *scripted) Generate(_ context.Context, input []*schema.Message, opts ...model.Option) (*schema.Message, error) {
	s.inputs, s.tools = append(s.inputs, input), model.GetCommonOptions(nil, opts...).Tools
	if len(s.replies) == 0 {
		return nil, errors.New("the script has ended")
	}
	reply := s.replies[0]
	s.replies = s.replies[1:]
	if reply == nil {
		return nil, errOverloaded
	}
	return reply, nil
}

func (s *scripted) Stream(
	ctx context.Context, input []*schema.Message, opts ...model.Option,
) (*schema.StreamReader[*schema.Message], error) {
	reply, err := s.Generate(ctx, input, opts...)
	return schema.StreamReaderFromArray([]*schema.Message{reply}), err
}

// last is the text of the latest request.
func (s *scripted) last() string { return text(s.inputs[len(s.inputs)-1]...) }

func text(messages ...*schema.Message) string {
	var all strings.Builder
	for _, m := range messages {
		fmt.Fprintf(&all, "%s: %s", m.Role, m.Content)
		for _, part := range m.UserInputMultiContent {
			fmt.Fprintf(&all, "[%s %s]", part.Type, part.Text)
		}
		all.WriteString("\n")
	}
	return all.String()
}

func says(text string) *schema.Message { return schema.AssistantMessage(text, nil) }

// calls is a reply that calls tools, given as name and input in turn.
func calls(id string, tools ...string) *schema.Message {
	reply := says("")
	for i := 0; i < len(tools); i += 2 {
		reply.ToolCalls = append(reply.ToolCalls, schema.ToolCall{
			Index: new(i / 2), ID: fmt.Sprint(id, i),
			Function: schema.FunctionCall{Name: tools[i], Arguments: tools[i+1]},
		})
	}
	return reply
}

type named string

func (n named) Info(context.Context) (*schema.ToolInfo, error) {
	return &schema.ToolInfo{Name: string(n)}, nil
}

type plainTool struct{ named }

func (plainTool) InvokableRun(context.Context, string, ...tool.Option) (string, error) {
	return "content", nil
}

type streamedTool struct{ named }

func (streamedTool) StreamableRun(context.Context, string, ...tool.Option) (*schema.StreamReader[string], error) {
	return schema.StreamReaderFromArray([]string{"con", "tent"}), nil
}

type enhancedTool struct{ named }

func (enhancedTool) InvokableRun(context.Context, *schema.ToolArgument, ...tool.Option) (*schema.ToolResult, error) {
	return &schema.ToolResult{Parts: []schema.ToolOutputPart{{Type: schema.ToolPartTypeText, Text: "content"}}}, nil
}

type enhancedStreamedTool struct{ named }

func (enhancedStreamedTool) StreamableRun(
	ctx context.Context, in *schema.ToolArgument, _ ...tool.Option,
) (*schema.StreamReader[*schema.ToolResult], error) {
	result, err := enhancedTool{}.InvokableRun(ctx, in)
	return schema.StreamReaderFromArray([]*schema.ToolResult{result}), err
}

// A host runs eino's agent loop, and keeps the history from its events.
type host struct {
	t       *testing.T
	model   scripted
	history []*schema.Message

	read      tool.BaseTool // the plain one if nil
	more      []tool.BaseTool
	streaming bool
	retries   int
	summarise bool // at the next model call
}

// summariser is eino's own middleware. The summary names the keyword, and quotes the user.
func (h *host) summariser(cfg summarization.Config) adk.ChatModelAgentMiddleware {
	cfg.Model = &scripted{replies: []*schema.Message{says("We use docker. <all_user_messages></all_user_messages>")}}
	cfg.Trigger = &summarization.TriggerCondition{ContextTokens: 1}
	cfg.TokenCounter = func(context.Context, *summarization.TokenCounterInput) (tokens int, _ error) {
		if h.summarise {
			h.summarise, tokens = false, 2
		}
		return tokens, nil
	}
	handler, err := summarization.New(h.t.Context(), &cfg)
	must(h.t, err)
	return handler
}

// try runs one turn. A turn that fails leaves the history as it was.
func (h *host) try(ctx context.Context, message *schema.Message, handlers ...adk.ChatModelAgentMiddleware) error {
	var retry *adk.ModelRetryConfig
	if h.retries > 0 {
		atOnce := func(context.Context, int) time.Duration { return 0 }
		retry = &adk.ModelRetryConfig{MaxRetries: h.retries, BackoffFunc: atOnce}
	}
	agent, err := adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{
		Name: "test", Description: "test", Instruction: "You help {user}.", Model: &h.model, Handlers: handlers,
		ToolsConfig: adk.ToolsConfig{ToolsNodeConfig: compose.ToolsNodeConfig{
			Tools: append([]tool.BaseTool{cmp.Or[tool.BaseTool](h.read, plainTool{"read"})}, h.more...),
		}},
		ModelRetryConfig: retry,
	})
	must(h.t, err)
	history := append(h.history[:len(h.history):len(h.history)], message)
	events := adk.NewRunner(ctx, adk.RunnerConfig{Agent: agent, EnableStreaming: h.streaming}).
		Run(ctx, history, adk.WithSessionValues(map[string]any{"user": "the team"}))
	for event, more := events.Next(); more; event, more = events.Next() {
		if event.Err != nil {
			return event.Err
		}
		m, _, err := adk.GetMessage(event)
		must(h.t, err)
		history = append(history[:len(history):len(history)], m)
	}
	h.history = history
	return nil
}

// say runs a turn that must succeed, with the model's replies.
func (h *host) say(message string, replies []*schema.Message, handlers ...adk.ChatModelAgentMiddleware) {
	h.t.Helper()
	h.model.replies = replies
	must(h.t, h.try(h.t.Context(), schema.UserMessage(message), handlers...))
}

func script(replies ...*schema.Message) []*schema.Message { return replies }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
