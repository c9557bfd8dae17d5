package anthropic

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue/chat"
)

type resultBlocks = []sdk.BetaToolResultBlockParamContentUnion

func withTexts(blocks resultBlocks, texts ...string) resultBlocks {
	blocks = slices.Clip(blocks)
	for _, text := range texts {
		if text != "" { // the API refuses an empty block
			block := &sdk.BetaTextBlockParam{Text: text}
			blocks = append(blocks, sdk.BetaToolResultBlockParamContentUnion{OfText: block})
		}
	}
	return blocks
}

// result returns blocks, then texts, then what is due. Where a result can take no text,
// the chat sends it after the model's next answer.
func (r *run) result(call chat.Call, blocks resultBlocks, texts ...string) resultBlocks {
	standsAlone := func(b sdk.BetaToolResultBlockParamContentUnion) bool { return b.OfSearchResult != nil }
	if r.fromCode[call] || slices.ContainsFunc(blocks, standsAlone) {
		return blocks
	}
	return withTexts(blocks, slices.Concat(texts, r.swapDue(nil))...)
}

// callsFromCode returns a reply's programmatic calls, with their input as the SDK gives it to a tool.
func callsFromCode(reply *sdk.BetaMessage) map[chat.Call]bool {
	calls := map[chat.Call]bool{}
	if reply == nil {
		return calls
	}
	for _, block := range reply.Content {
		if block.Type != "tool_use" {
			continue
		}
		use := block.AsToolUse()
		if use.Caller.Type != "" && use.Caller.Type != "direct" {
			input, _ := json.Marshal(use.Input) // the SDK reports input that it cannot pass on
			calls[chat.Call{Tool: use.Name, Input: string(input)}] = true
		}
	}
	return calls
}

func (r *run) watched(tools []sdk.BetaTool) (watched []sdk.BetaTool) {
	for _, t := range tools {
		watched = append(watched, hostTool{t, r})
	}
	return watched
}

// hold returns an error if the call must not run. The SDK makes that the call's result, marked
// as an error, so neither the model nor its code takes the call for done.
func (r *run) hold(ctx context.Context, call chat.Call) error {
	held, err := r.chat.Before(ctx, call)
	if held != "" {
		return errors.New(held)
	}
	return err
}

// A hostTool is one of the host's tools, whose calls can be held, and whose results get path rules.
type hostTool struct {
	sdk.BetaTool
	run *run
}

func (t hostTool) Execute(ctx context.Context, input json.RawMessage) (resultBlocks, error) {
	call := chat.Call{Tool: t.Name(), Input: string(input)}
	err := t.run.hold(ctx, call)
	if err != nil {
		return nil, err
	}
	blocks, err := t.BetaTool.Execute(ctx, input)
	if err != nil {
		return blocks, err // the SDK sends only the error, so a rule fired now would be lost
	}
	rules, err := t.run.chat.Touch(ctx, call)
	if err != nil {
		_ = t.run.swapFailed(err) // one is enough
	}
	return t.run.result(call, blocks, rules...), nil
}

func (r *run) chatTools(hosts []sdk.BetaTool) (ours []sdk.BetaTool, err error) {
	var taken []string
	for _, t := range hosts {
		taken = append(taken, t.Name())
	}
	tools, err := r.chat.Tools(taken)
	for _, t := range tools {
		var input sdk.BetaToolInputSchemaParam
		if err := json.Unmarshal(t.Schema, &input); err != nil {
			return nil, err
		}
		ours = append(ours, chatTool{t, input, r})
	}
	return ours, err
}

// A chatTool is the skill tool or the file tool.
type chatTool struct {
	tool  chat.Tool
	input sdk.BetaToolInputSchemaParam
	run   *run
}

func (t chatTool) Name() string                              { return t.tool.Name }
func (t chatTool) Description() string                       { return t.tool.Description }
func (t chatTool) InputSchema() sdk.BetaToolInputSchemaParam { return t.input }

func (t chatTool) Execute(ctx context.Context, input json.RawMessage) (resultBlocks, error) {
	call := chat.Call{Tool: t.Name(), Input: string(input)}
	err := t.run.hold(ctx, call)
	if err != nil {
		return nil, err
	}
	result, own, err := t.tool.Run(ctx, input)
	if err != nil {
		return nil, err
	}
	return t.run.result(call, withTexts(nil, result), own), nil
}
