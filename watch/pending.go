package watch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// maxChanged bounds Event.Changed.
const maxChanged = 100

// pending collects the reasons for the next reload. Adding one never blocks, so
// the system's queue drains even while a reload or a callback runs.
type pending struct {
	wake chan struct{} // holds a token if anything was added since it was last read

	mu    sync.Mutex
	paths map[string]bool
	more  bool // a path did not fit in paths
	fault error
}

func newPending() *pending {
	return &pending{wake: make(chan struct{}, 1), paths: map[string]bool{}}
}

// add asks for a reload because of path, or "" for no path in particular.
func (p *pending) add(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case path == "" || p.paths[path]:
	case len(p.paths) < maxChanged:
		p.paths[path] = true
	default:
		p.more = true
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// fail asks for a reload because of a fault that may have hidden a change.
func (p *pending) fail(err error) {
	p.mu.Lock()
	p.fault = err
	p.mu.Unlock()
	p.add("")
}

// take returns all that was added, and forgets it.
func (p *pending) take() (event Event, fault error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case <-p.wake:
	default:
	}
	event, fault = Event{Changed: slices.Sorted(maps.Keys(p.paths)), More: p.more}, p.fault
	p.paths, p.more, p.fault = map[string]bool{}, false, nil
	return event, fault
}

// wait returns true when a reload is due, and false when ctx ends.
func (p *pending) wait(ctx context.Context, opts Options, retry bool) bool {
	var again, quiet, overdue <-chan time.Time
	if retry {
		again = time.After(opts.Retry)
	}
	for {
		select {
		case <-p.wake:
			quiet = time.After(opts.Debounce)
			if overdue == nil {
				overdue = time.After(opts.MaxDelay)
			}
			continue
		case <-quiet:
		case <-overdue:
		case <-again:
		case <-ctx.Done():
		}
		return ctx.Err() == nil
	}
}
