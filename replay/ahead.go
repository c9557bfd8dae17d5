package replay

import (
	"context"
	"sync"

	"github.com/skillcue/skillcue/replay/transcript"
)

// A lookahead holds events back while the chooser is asked about their messages, so that
// calls overlap and the replay still takes everything in order.
type lookahead struct {
	waiting  []heldEvent
	messages int // among those
	slots    chan struct{}
	calls    sync.WaitGroup
}

type heldEvent struct {
	event    transcript.Event
	prepared probes
}

// take is the way in for every event.
func (r *run) take(e *transcript.Event, prepared probes) error {
	if r.opts.ProjectOnly && e.Kind <= transcript.Compact && r.usage.isElsewhere(e) {
		if e.Kind == transcript.Message {
			r.report.Elsewhere++
		}
		return nil
	}
	ahead := &r.ahead
	if ahead.slots == nil {
		return r.consume(e, prepared)
	}
	if e.Kind == transcript.Message {
		ahead.messages++
		for _, p := range r.projects {
			p.chooser.askAhead(r.ctx, ahead, e.Text)
		}
	}
	ahead.waiting = append(ahead.waiting, heldEvent{*e, prepared})
	return r.drain(2 * cap(ahead.slots))
}

// drain plays events until at most so many messages wait.
func (r *run) drain(most int) error {
	const eventsPerMessage = 1000
	ahead := &r.ahead
	for ahead.messages > most || len(ahead.waiting) > most*eventsPerMessage {
		next := ahead.waiting[0]
		ahead.waiting = ahead.waiting[1:]
		if next.event.Kind == transcript.Message {
			ahead.messages--
		}
		if err := r.consume(&next.event, next.prepared); err != nil {
			return err
		}
	}
	return nil
}

// An answer is the result of a call that was started early.
type answer struct {
	names []string
	err   error
}

func (a *asker) askAhead(ctx context.Context, ahead *lookahead, message string) {
	if len(a.catalog) == 0 || a.calls.GaveUp || a.started == a.limit {
		return
	}
	a.started++
	result := make(chan answer, 1)
	a.early[message] = append(a.early[message], result)
	ahead.slots <- struct{}{}
	ahead.calls.Go(func() {
		names, err := a.ask(ctx, message)
		<-ahead.slots
		result <- answer{names, err}
	})
}

// answerTo waits for the call that was started for a message, or else makes it.
func (a *asker) answerTo(ctx context.Context, message string) ([]string, error) {
	calls := a.early[message]
	if len(calls) == 0 {
		return a.ask(ctx, message)
	}
	a.early[message] = calls[1:]
	if len(calls) == 1 {
		delete(a.early, message)
	}
	result := <-calls[0]
	return result.names, result.err
}
