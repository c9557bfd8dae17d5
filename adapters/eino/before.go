package eino

import (
	"context"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/skillcue/skillcue/chat"
)

// WrapInvokableToolCall holds a call that a skill must precede. So do the next three, for eino's other kinds of tool.
func (m *middleware) WrapInvokableToolCall(
	_ context.Context, run adk.InvokableToolCallEndpoint, call *adk.ToolContext,
) (adk.InvokableToolCallEndpoint, error) {
	return holding(m, run, call, plain, plain), nil
}

func (m *middleware) WrapStreamableToolCall(
	_ context.Context, run adk.StreamableToolCallEndpoint, call *adk.ToolContext,
) (adk.StreamableToolCallEndpoint, error) {
	return holding(m, run, call, plain, streamed(plain)), nil
}

func (m *middleware) WrapEnhancedInvokableToolCall(
	_ context.Context, run adk.EnhancedInvokableToolCallEndpoint, call *adk.ToolContext,
) (adk.EnhancedInvokableToolCallEndpoint, error) {
	return holding(m, run, call, argumentText, textResult), nil
}

func (m *middleware) WrapEnhancedStreamableToolCall(
	_ context.Context, run adk.EnhancedStreamableToolCallEndpoint, call *adk.ToolContext,
) (adk.EnhancedStreamableToolCallEndpoint, error) {
	return holding(m, run, call, argumentText, streamed(textResult)), nil
}

type endpoint[In, Out any] = func(context.Context, In, ...tool.Option) (Out, error)

// holding returns a tool that asks the chat before it runs. Text reads its input, and result makes its output.
func holding[In, Out any](
	m *middleware, run endpoint[In, Out], call *adk.ToolContext, text func(In) string, result func(string) Out,
) endpoint[In, Out] {
	return func(ctx context.Context, input In, opts ...tool.Option) (none Out, err error) {
		c := m.chatOf(ctx)
		if c == nil {
			return run(ctx, input, opts...)
		}
		held, err := c.chat.Before(ctx, chat.Call{Tool: call.Name, Input: text(input)})
		if err != nil {
			return none, err
		}
		if held == "" {
			return run(ctx, input, opts...)
		}
		return result(held), keepRunning(ctx, call.CallID)
	}
}

// keepRunning keeps a held call of a ReturnDirectly tool from ending the run, since the model has yet to read it.
//
//nolint:staticcheck // State is deprecated, but nothing else can change this for one call.
func keepRunning(ctx context.Context, callID string) error {
	return compose.ProcessState(ctx, func(_ context.Context, state *adk.State) error {
		if state.ReturnDirectlyToolCallID == callID {
			state.HasReturnDirectly, state.ReturnDirectlyToolCallID = false, ""
		}
		return nil
	})
}

func plain(text string) string { return text }

func argumentText(argument *schema.ToolArgument) string { return argument.Text }

func textResult(text string) *schema.ToolResult {
	return &schema.ToolResult{Parts: []schema.ToolOutputPart{{Type: schema.ToolPartTypeText, Text: text}}}
}

func streamed[T any](result func(string) T) func(string) *schema.StreamReader[T] {
	return func(text string) *schema.StreamReader[T] { return schema.StreamReaderFromArray([]T{result(text)}) }
}
