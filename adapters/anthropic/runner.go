package anthropic

import (
	"cmp"
	"context"
	"iter"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// A Runner is the SDK's tool runner, with skills added before each step. Like that,
// it is not safe for concurrent use.
type Runner struct {
	*sdk.BetaToolRunner
	run *run
}

// NewToolRunner takes the place of service.NewToolRunner. The always-on skills and
// the catalog follow params.System, and the skill tool follows tools. It fails if one
// of tools has that tool's name.
func (c *Chat) NewToolRunner(
	ctx context.Context, service *sdk.BetaMessageService, tools []sdk.BetaTool,
	params sdk.BetaToolRunnerParams, opts ...option.RequestOption,
) (*Runner, error) {
	run, tools, params, err := c.start(ctx, tools, params)
	if err != nil {
		return nil, err
	}
	return &Runner{service.NewToolRunner(tools, params, opts...), run}, nil
}

func (r *Runner) prepare(ctx context.Context) error {
	if r.IsCompleted() {
		return nil
	}
	return r.run.prepare(ctx, &r.Params, r.LastMessage())
}

// NextMessage takes one step, and returns nil when the run is complete.
func (r *Runner) NextMessage(ctx context.Context) (*sdk.BetaMessage, error) {
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	reply, err := r.BetaToolRunner.NextMessage(ctx)
	if reply != nil && err == nil {
		r.run.stepped(ctx, &r.Params)
	}
	return reply, err
}

// All yields the reply of each step.
func (r *Runner) All(ctx context.Context) iter.Seq2[*sdk.BetaMessage, error] {
	return func(yield func(*sdk.BetaMessage, error) bool) {
		prepared := func() bool {
			err := r.prepare(ctx)
			if err != nil {
				yield(nil, err)
			}
			return err == nil
		}
		if !prepared() {
			return
		}
		for reply, err := range r.BetaToolRunner.All(ctx) {
			if err == nil {
				r.run.stepped(ctx, &r.Params)
			}
			if !yield(reply, err) || err != nil || !prepared() {
				return
			}
		}
	}
}

// RunToCompletion takes every step, and returns the last reply.
func (r *Runner) RunToCompletion(ctx context.Context) (*sdk.BetaMessage, error) {
	for _, err := range r.All(ctx) {
		if err != nil {
			return nil, err
		}
	}
	return r.LastMessage(), nil
}

// AddTools gives the model more tools, whose results get path rules too.
func (r *Runner) AddTools(tools ...sdk.BetaTool) { r.BetaToolRunner.AddTools(r.run.watched(tools)...) }

// Err returns the error of the last step, if any.
func (r *Runner) Err() error { return cmp.Or(r.run.err, r.BetaToolRunner.Err()) }
