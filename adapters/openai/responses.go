package openai

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/skillcue/skillcue/chat"
)

type item = responses.ResponseInputItemUnionParam

// Response is [Chat.Completion] for the Responses API. With PreviousResponseID or Conversation the input
// is only what is new, and otherwise it is the whole history.
func (c *Chat) Response(ctx context.Context, params responses.ResponseNewParams) (responses.ResponseNewParams, error) {
	o, err := c.open(ctx, params.Model, asJSON(params.Tools))
	if err != nil {
		return params, err
	}
	params.Tools = slices.Clip(params.Tools)
	for _, f := range o.functions {
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: f.Name, Description: f.Description, Parameters: f.Parameters,
			Strict: sdk.Bool(false), // a strict schema can have no optional argument
		}})
	}
	if len(o.system) > 0 { // the API carries no instructions over from the previous response
		text := params.Instructions.Value + "\n\n" + strings.Join(o.system, "\n\n")
		params.Instructions = sdk.String(strings.TrimPrefix(text, "\n\n"))
	}

	input := params.Input.OfInputItemList
	if params.Input.OfString.Valid() {
		input = []item{userItem(params.Input.OfString.Value)}
	}
	h := read(input)
	var plan chat.Plan
	if previous := params.PreviousResponseID.Value; previous != "" || !param.IsOmitted(params.Conversation) {
		plan, err = c.chat.Continue(ctx, previous, h.messages)
	} else {
		plan, err = c.chat.Sync(ctx, h.messages)
	}
	input = chat.Apply(plan, input, h.origin, appender[item]("input_text"), userItem)
	params.Input = responses.ResponseNewParamsInputUnion{OfInputItemList: input}
	return params, err
}

func userItem(text string) item {
	return responses.ResponseInputItemParamOfMessage(text, responses.EasyInputMessageRoleUser)
}

// ToolOutputs takes each response, runs its calls of functions and custom tools in order, and returns
// their outputs as the next input. If there are none, the turn is over. A held call does not reach tools.
func (c *Chat) ToolOutputs(
	ctx context.Context, response *responses.Response, tools Tools,
) (outputs responses.ResponseInputParam, err error) {
	var items []json.RawMessage
	for _, out := range response.Output {
		items = append(items, json.RawMessage(out.RawJSON()))
	}
	h := read(items)
	answer := h.answer()
	answer.ID = response.ID
	if len(h.messages) == 0 || !h.messages[0].Summary {
		c.chat.Reply(answer)
	} else if err := c.chat.Compact(ctx, append(h.messages[:len(h.messages)-1], answer)); err != nil {
		return nil, err
	}
	for _, out := range response.Output {
		var result string
		switch out.Type {
		case "function_call":
			result, err = c.Run(ctx, Call{Tool: out.Name, Input: out.AsFunctionCall().Arguments}, tools)
			output := responses.ResponseInputItemParamOfFunctionCallOutput(result)
			output.OfFunctionCallOutput.CallID = sdk.String(out.CallID)
			outputs = append(outputs, output)
		case "custom_tool_call":
			result, err = c.Run(ctx, Call{Tool: out.Name, Input: out.AsCustomToolCall().Input}, tools)
			outputs = append(outputs, responses.ResponseInputItemParamOfCustomToolCallOutput(out.CallID, result))
		}
		if err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

// CompactedInput is [Chat.Compacted] for a summary that starts the next input. A compaction
// by the API is noticed without it.
func (c *Chat) CompactedInput(ctx context.Context, summary responses.ResponseInputParam) error {
	return c.chat.Compact(ctx, read(summary).messages)
}
