package anthropic

import (
	"context"
	"slices"
	"sync"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue/chat"
)

// A run is what the two kinds of runner share.
type run struct {
	chat *chat.Chat
	err  error // of the last prepare
	// fromCode holds the calls of this step that code has made, and whose results go to that code.
	fromCode map[chat.Call]bool

	mu sync.Mutex
	// due is text that belongs after tool results that do not exist yet. The SDK
	// makes and sends those in one step, so it goes with the first result.
	due []string
	// failed is why a tool's path rules could not be had. The tool has done its work,
	// so the model gets its result, and the host gets this from the next step.
	failed error
}

// start returns a run with the tools and parameters of its SDK runner. The system
// prompt is set here alone, because a message thread does not let it change.
func (c *Chat) start(
	ctx context.Context, tools []sdk.BetaTool, params sdk.BetaToolRunnerParams,
) (*run, []sdk.BetaTool, sdk.BetaToolRunnerParams, error) {
	blocks, err := c.chat.System(ctx)
	if err != nil {
		return nil, nil, params, err
	}
	params.System = slices.Clone(params.System)
	for _, text := range blocks {
		if !slices.ContainsFunc(params.System, func(b sdk.BetaTextBlockParam) bool { return b.Text == text }) {
			params.System = append(params.System, sdk.BetaTextBlockParam{Text: text})
		}
	}
	r := &run{chat: c.chat}
	ours, err := r.chatTools(tools)
	return r, append(r.watched(tools), ours...), params, err
}

// prepare adds to params what the next step should send. Last is the runner's last reply, or nil.
func (r *run) prepare(ctx context.Context, params *sdk.BetaToolRunnerParams, last *sdk.BetaMessage) error {
	r.err = r.swapFailed(nil)
	if r.err != nil {
		return r.err
	}
	h := read(params.Messages, r.chat.Known())
	var plan chat.Plan
	plan, r.err = r.chat.Sync(ctx, h.messages)
	if r.err != nil {
		return r.err
	}
	r.chat.Conversation().Sent(params.Model)

	// Nothing may follow a reply that waits for tool results, or for the API to resume it.
	var due []string
	if last != nil && (last.StopReason == sdk.BetaStopReasonToolUse || last.StopReason == sdk.BetaStopReasonPauseTurn) {
		due = plan.Insert[len(h.messages)]
		delete(plan.Insert, len(h.messages))
	}
	r.swapDue(due)
	r.fromCode = callsFromCode(last)
	params.Messages = apply(plan, params.Messages, h.origin)
	return nil
}

// stepped records a step's reply before the host sees it, so that text from a Select
// comes after the reply, where it breaks neither the thread nor the prompt cache.
func (r *run) stepped(ctx context.Context, params *sdk.BetaToolRunnerParams) {
	// If this fails it changes nothing, and the next prepare reports the error.
	_ = r.chat.Settle(ctx, read(params.Messages, r.chat.Known()).messages)
}

func (r *run) swapDue(texts []string) (old []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old, r.due = r.due, texts
	return old
}

func (r *run) swapFailed(err error) (old error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old, r.failed = r.failed, err
	return old
}
