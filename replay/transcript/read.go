package transcript

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"
)

// flightBytes bounds the input that is read but not yet consumed. A longer record
// travels alone.
const flightBytes = 16 << 20

// Read sends the events of the inputs to consume, in order, on the calling
// goroutine. An input is a file, a folder, or "-" for [Options.Stdin]; gzip and zstd are
// recognised by content. The *Event is valid only during the call.
//
// Work on a message that needs no state, such as matching, belongs in a prepare
// function, which runs in parallel. Read calls newPrepare once for each worker
// before it starts, so each function may own scratch space. It gets the Text of a
// Message, and consume gets its result with that Message, and the zero T with any
// other event. It may also get messages that prove to be repeats and are dropped,
// so count nothing there. newPrepare may be nil.
//
// Read stops at the first error: that of ctx or consume, a named input that cannot
// be opened (found before any event), a bad line under [Options.Strict], or an
// input with no messages, which wraps [ErrNoMessages] and says why. No prepare
// function runs after it returns, though a read from a silent pipe may be pending.
func Read[T any](ctx context.Context, inputs []string, opts Options,
	newPrepare func() func(text string) T, consume func(*Event, T) error,
) error {
	if len(inputs) == 0 {
		return errors.New("no input: name a file, a folder, or - for standard input")
	}
	opts.LineBytes = cmp.Or(max(opts.LineBytes, 0), defaultLineBytes)
	opts.Workers = cmp.Or(max(opts.Workers, 0), runtime.GOMAXPROCS(0))
	src, err := newSource(ctx, inputs, opts)
	if err != nil {
		return err
	}

	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	depth := 4 * opts.Workers
	p := &pipeline[T]{
		work:    make(chan *job[T], depth),
		ordered: make(chan *job[T], depth),
		room:    semaphore.NewWeighted(flightBytes),
	}
	for range opts.Workers {
		var prepare func(string) T
		if newPrepare != nil {
			prepare = newPrepare()
		}
		workers.Go(func() { p.decode(ctx, newDecoder(opts), prepare) })
	}
	go func() {
		defer close(p.ordered)
		src.run(func(b *batch) bool { return p.send(ctx, b) })
	}()

	seq := newSequencer(opts.Strict, consume)
	for {
		j, err := p.receive(ctx)
		if j == nil {
			return err
		}
		if err := seq.take(j.batch, j.prepared); err != nil {
			return err
		}
		if opts.Progress != nil {
			opts.Progress(j.offset, src.total)
		}
		p.room.Release(j.weight())
		src.recycle(j.batch)
	}
}

// Events is [Read] as an iterator. An error is its last item.
func Events(ctx context.Context, inputs []string, opts Options) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		stopped := errors.New("the loop has ended")
		err := Read(ctx, inputs, opts, nil, func(e *Event, _ struct{}) error {
			if !yield(*e, nil) {
				return stopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, stopped) {
			yield(Event{}, err)
		}
	}
}

// job is a batch on its way through the pipeline.
type job[T any] struct {
	*batch
	prepared []T // one for each item
	done     chan struct{}
}

func (j *job[T]) weight() int64 { return int64(min(len(j.data), flightBytes)) }

// pipeline lets workers finish in any order: each job goes both to a worker and
// into a queue that keeps the order of the input.
type pipeline[T any] struct {
	work, ordered chan *job[T]
	room          *semaphore.Weighted
}

func (p *pipeline[T]) send(ctx context.Context, b *batch) bool {
	j := &job[T]{batch: b, done: make(chan struct{})}
	if p.room.Acquire(ctx, j.weight()) != nil {
		return false
	}
	for _, queue := range []chan *job[T]{p.work, p.ordered} {
		select {
		case queue <- j:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

func (p *pipeline[T]) decode(ctx context.Context, d *decoder, prepare func(string) T) {
	for {
		select {
		case <-ctx.Done():
			return
		case j := <-p.work:
			d.decode(j.batch)
			j.prepared = make([]T, len(j.items))
			for i := range j.items {
				if it := &j.items[i]; prepare != nil && it.Kind == Message {
					j.prepared[i] = prepare(it.Text)
				}
			}
			close(j.done)
		}
	}
}

// receive returns the next job once it is decoded, or nil when there is no more.
func (p *pipeline[T]) receive(ctx context.Context) (*job[T], error) {
	select {
	case <-ctx.Done():
	case j, ok := <-p.ordered:
		if !ok || ctx.Err() != nil {
			break
		}
		select {
		case <-ctx.Done():
		case <-j.done:
			return j, nil
		}
	}
	return nil, ctx.Err()
}
