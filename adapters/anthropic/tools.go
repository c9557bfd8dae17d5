package anthropic

import (
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue/chat"
)

type resultBlocks = []sdk.BetaToolResultBlockParamContentUnion

// result returns blocks, then texts, then what is due.
func (r *run) result(blocks resultBlocks, texts ...string) resultBlocks {
	blocks = slices.Clip(blocks)
	for _, text := range slices.Concat(texts, r.swapDue(nil)) {
		if text != "" { // the API refuses an empty block
			blocks = append(blocks, sdk.BetaToolResultBlockParamContentUnion{OfText: &sdk.BetaTextBlockParam{Text: text}})
		}
	}
	return blocks
}

func (r *run) watched(tools []sdk.BetaTool) (watched []sdk.BetaTool) {
	for _, t := range tools {
		watched = append(watched, hostTool{t, r})
	}
	return watched
}

// A hostTool appends path rules to the results of one of the host's tools.
type hostTool struct {
	sdk.BetaTool
	run *run
}

func (t hostTool) Execute(ctx context.Context, input json.RawMessage) (resultBlocks, error) {
	blocks, err := t.BetaTool.Execute(ctx, input)
	if err != nil {
		return blocks, err // the SDK sends only the error, so a rule fired now would be lost
	}
	rules, err := t.run.chat.Touch(ctx, chat.Call{Tool: t.Name(), Input: string(input)})
	if err != nil {
		_ = t.run.swapFailed(err) // one is enough
	}
	return t.run.result(blocks, rules...), nil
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
	result, own, err := t.tool.Run(ctx, input)
	if err != nil {
		return nil, err
	}
	return t.run.result(nil, result, own), nil
}
