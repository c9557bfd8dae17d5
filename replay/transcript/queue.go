package transcript

import "slices"

// maxQueued bounds the input that is remembered as waiting. Nobody types this far
// ahead, so anything older is stale.
const maxQueued = 256

// queue follows Claude Code's input queue, so that each input counts once. Input
// that starts a turn gets a user row and counts there. Input that joins a running
// turn gets none, and counts when it leaves the queue. Input that is taken back or
// never leaves did not reach the model.
type queue[T any] struct {
	waiting  []queued[T]
	injected []string // counted, and may yet get a row

	overflowed bool // input was forgotten at maxQueued
}

type queued[T any] struct {
	prepared[T]
	dequeued bool // its user row is to come
	counted  bool // its row came before it left
}

// apply performs a queue operation, and returns the message to count now, if any.
func (q *queue[T]) apply(it *item, value T) *prepared[T] {
	next := slices.IndexFunc(q.waiting, func(w queued[T]) bool {
		return !w.dequeued && (it.Text == "" || it.Text == w.Text)
	})
	switch {
	case it.op == opEnqueue:
		q.overflowed = q.overflowed || len(q.waiting) == maxQueued
		q.waiting = push(q.waiting, queued[T]{prepared: prepared[T]{*it, value}})
	case it.op == opUnqueue:
		q.waiting = nil
	case next < 0:
	case it.op == opDequeue:
		q.waiting[next].dequeued = true
	default:
		w := q.waiting[next]
		q.waiting = slices.Delete(q.waiting, next, next+1)
		if w.Kind == Message && !w.counted {
			q.overflowed = q.overflowed || len(q.injected) == maxQueued
			q.injected = push(q.injected, w.Text)
			return &w.prepared
		}
	}
	return nil
}

// started notes a user row, which begins a new turn.
func (q *queue[T]) started(text string) {
	q.injected = nil
	if i := slices.IndexFunc(q.waiting, func(w queued[T]) bool { return w.Text == text }); i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
}

// isNew notes the row of input that joined a turn, and reports whether it is yet to be counted.
func (q *queue[T]) isNew(text string) bool {
	if i := slices.Index(q.injected, text); i >= 0 {
		q.injected = slices.Delete(q.injected, i, i+1)
		return false
	}
	if i := slices.IndexFunc(q.waiting, func(w queued[T]) bool { return w.Text == text && !w.counted }); i >= 0 {
		q.waiting[i].counted = true
	}
	return true
}

func push[E any](list []E, e E) []E { return append(list[max(len(list)+1-maxQueued, 0):], e) }
