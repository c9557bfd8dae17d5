package anthropic

import (
	"cmp"
	"context"
	"iter"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// A StreamingRunner is [Runner] for the SDK's streaming tool runner.
type StreamingRunner struct {
	*sdk.BetaToolRunnerStreaming
	run *run
}

// NewToolRunnerStreaming is [Chat.NewToolRunner] in the place of service.NewToolRunnerStreaming.
func (c *Chat) NewToolRunnerStreaming(
	ctx context.Context, service *sdk.BetaMessageService, tools []sdk.BetaTool,
	params sdk.BetaToolRunnerParams, opts ...option.RequestOption,
) (*StreamingRunner, error) {
	run, tools, params, err := c.start(ctx, tools, params)
	if err != nil {
		return nil, err
	}
	return &StreamingRunner{service.NewToolRunnerStreaming(tools, params, opts...), run}, nil
}

type events = iter.Seq2[sdk.BetaRawMessageStreamEventUnion, error]

// prepared returns a step that adds skills first. The SDK starts a step only when its events are read.
func (r *StreamingRunner) prepared(ctx context.Context, step events) events {
	return func(yield func(sdk.BetaRawMessageStreamEventUnion, error) bool) {
		if r.IsCompleted() {
			return
		}
		if err := r.run.prepare(ctx, &r.Params, r.LastMessage()); err != nil {
			yield(sdk.BetaRawMessageStreamEventUnion{}, err)
			return
		}
		step(yield)
		if r.Err() == nil {
			r.run.stepped(ctx, &r.Params)
		}
	}
}

// NextStreaming yields the events of one step.
func (r *StreamingRunner) NextStreaming(ctx context.Context) iter.Seq2[sdk.BetaRawMessageStreamEventUnion, error] {
	return r.prepared(ctx, r.BetaToolRunnerStreaming.NextStreaming(ctx))
}

// AllStreaming yields each step, as [StreamingRunner.NextStreaming] returns it.
func (r *StreamingRunner) AllStreaming(ctx context.Context) iter.Seq2[events, error] {
	return func(yield func(events, error) bool) {
		for step, err := range r.BetaToolRunnerStreaming.AllStreaming(ctx) {
			if !yield(r.prepared(ctx, step), err) {
				return
			}
		}
	}
}

// AddTools gives the model more tools, whose results get path rules too.
func (r *StreamingRunner) AddTools(tools ...sdk.BetaTool) {
	r.BetaToolRunnerStreaming.AddTools(r.run.watched(tools)...)
}

// Err returns the error of the last step, if any.
func (r *StreamingRunner) Err() error { return cmp.Or(r.run.err, r.BetaToolRunnerStreaming.Err()) }
