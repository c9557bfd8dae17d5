package eino

import (
	"context"
	"slices"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"
)

// Middleware returns the handler of an agent that serves this chat alone. List it in
// ChatModelAgentConfig.Handlers before any that summarises, so that it sees a
// message before a summary can replace it.
func (c *Chat) Middleware() adk.ChatModelAgentMiddleware {
	return Middleware(func(context.Context) *Chat { return c })
}

// Middleware is [Chat.Middleware] for an agent that serves many conversations.
// chatOf finds the chat from the context of a run. A run for which it returns nil
// gets no skills.
func Middleware(chatOf func(context.Context) *Chat) adk.ChatModelAgentMiddleware {
	return &middleware{BaseChatModelAgentMiddleware: &adk.BaseChatModelAgentMiddleware{}, chatOf: chatOf}
}

type middleware struct {
	*adk.BaseChatModelAgentMiddleware
	chatOf func(context.Context) *Chat
}

// BeforeAgent adds the tools. It leaves Instruction alone, because eino reads that
// as a template once the run has session values.
func (m *middleware) BeforeAgent(
	ctx context.Context, run *adk.ChatModelAgentContext,
) (context.Context, *adk.ChatModelAgentContext, error) {
	c := m.chatOf(ctx)
	if c == nil {
		return ctx, run, nil
	}
	ours, err := c.tools(ctx, run.Tools)
	if err != nil {
		return ctx, nil, err
	}
	extended := *run
	extended.Tools = slices.Concat(run.Tools, ours)
	return ctx, &extended, nil
}

// BeforeModelRewriteState only takes note of the history, which a later handler may summarise.
func (m *middleware) BeforeModelRewriteState(
	ctx context.Context, state *adk.ChatModelAgentState, _ *adk.ModelContext,
) (context.Context, *adk.ChatModelAgentState, error) {
	if c := m.chatOf(ctx); c != nil {
		if _, err := c.withSkills(ctx, state.Messages); err != nil {
			return ctx, nil, err
		}
	}
	return ctx, state, nil
}

// AfterModelRewriteState records the answer that a skill's invocation will belong to.
func (m *middleware) AfterModelRewriteState(
	ctx context.Context, state *adk.ChatModelAgentState, _ *adk.ModelContext,
) (context.Context, *adk.ChatModelAgentState, error) {
	if c := m.chatOf(ctx); c != nil {
		for _, answer := range read(state.Messages[max(len(state.Messages)-1, 0):]).messages {
			c.chat.Reply(answer)
		}
	}
	return ctx, state, nil
}

// WrapModel adds the text. In the agent's state it would be forgotten after the run,
// and copied into summaries, which quote the user's messages. The same history gets
// the same bytes, so a prompt cache holds.
func (m *middleware) WrapModel(
	ctx context.Context, inner model.BaseChatModel, _ *adk.ModelContext,
) (model.BaseChatModel, error) {
	if c := m.chatOf(ctx); c != nil {
		return cuedModel{inner, c}, nil
	}
	return inner, nil
}

type cuedModel struct {
	inner model.BaseChatModel
	chat  *Chat
}

func (m cuedModel) Generate(
	ctx context.Context, input []*schema.Message, opts ...model.Option,
) (*schema.Message, error) {
	input, err := m.chat.withSkills(ctx, input)
	if err != nil {
		return nil, err
	}
	return m.inner.Generate(ctx, input, opts...)
}

func (m cuedModel) Stream(
	ctx context.Context, input []*schema.Message, opts ...model.Option,
) (*schema.StreamReader[*schema.Message], error) {
	input, err := m.chat.withSkills(ctx, input)
	if err != nil {
		return nil, err
	}
	return m.inner.Stream(ctx, input, opts...)
}
