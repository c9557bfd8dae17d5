package openai

import (
	"context"
	"slices"
	"strings"

	sdk "github.com/openai/openai-go/v3"

	"github.com/skillcue/skillcue/chat"
)

type message = sdk.ChatCompletionMessageParamUnion

// Completion returns what to send in the place of params, which it leaves as they were.
// It fails if one of their tools has the name of the skill tool.
func (c *Chat) Completion(
	ctx context.Context, params sdk.ChatCompletionNewParams,
) (sdk.ChatCompletionNewParams, error) {
	o, err := c.open(ctx, params.Model, asJSON(params.Tools))
	if err != nil {
		return params, err
	}
	params.Tools = slices.Clip(params.Tools)
	for _, f := range o.functions {
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(f))
	}
	h := read(params.Messages)
	plan, err := c.chat.Sync(ctx, h.messages)
	if err != nil {
		return params, err
	}
	longer := appender[message]("text")
	messages := chat.Apply(plan, params.Messages, h.origin, longer, sdk.UserMessage[string])
	switch {
	case len(o.system) == 0:
	case len(messages) > 0 && isSystem(asJSON(messages[0])):
		messages[0] = longer(messages[0], o.system)
	default:
		messages = slices.Insert(messages, 0, sdk.SystemMessage(strings.Join(o.system, "\n\n")))
	}
	params.Messages = messages
	return params, nil
}

// ToolMessages takes each answer of the model's, runs its calls in order, and returns the messages that
// must follow it. If there are none, the turn is over. A held call does not reach tools.
func (c *Chat) ToolMessages(
	ctx context.Context, answer sdk.ChatCompletionMessage, tools Tools,
) (results []sdk.ChatCompletionMessageParamUnion, err error) {
	c.chat.Reply(read([]message{answer.ToParam()}).answer())
	for _, made := range answer.ToolCalls {
		call := Call{Tool: made.Function.Name, Input: made.Function.Arguments}
		if made.Type == "custom" {
			call = Call{Tool: made.Custom.Name, Input: made.Custom.Input}
		}
		result, err := c.Run(ctx, call, tools)
		if err != nil {
			return nil, err
		}
		results = append(results, sdk.ToolMessage(result, made.ID))
	}
	return results, nil
}

// Compacted records that the host has replaced its messages with summary. Nothing in
// that is matched, and the next request gets the invoked skills back.
func (c *Chat) Compacted(ctx context.Context, summary []sdk.ChatCompletionMessageParamUnion) error {
	return c.chat.Compact(ctx, read(summary).messages)
}
