// Package watch reloads skills when their files change.
//
// It sees edits, saves by rename, new and removed folders, a skills folder that
// does not exist yet, and links: their targets, and a change of target. Other
// files in the project or the home folder cause no reload. Each reload is one
// swap, so a conversation keeps its state and never sees half a set.
//
// It follows what [Reloader.Dependencies] names, which leaves out a source that
// is an fs.FS, the options (templates included), and a project's sub-folders that
// held no skill at the last load. A network file system may report no change
// made by another machine. In those cases, call Reload yourself.
package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// A Reloader is what a [Watcher] keeps current. *skillcue.Skills is one.
type Reloader interface {
	// Reload reads the files again.
	Reload(ctx context.Context) error
	// Dependencies returns the absolute paths that the last reload read or looked
	// for. A folder stands for its direct children too.
	Dependencies() []string
}

// Options configure [Start]. The zero value is ready to use.
//
// The callbacks run one at a time, and the next reload waits for them. They must
// not call [Watcher.Close]; they may cancel the context.
type Options struct {
	// Debounce is how long the files must be quiet before a reload; 100 ms if zero.
	Debounce time.Duration
	// MaxDelay is the longest that a change waits for that quiet. If zero it is 1 s,
	// or Debounce where that is longer.
	MaxDelay time.Duration
	// Retry is the time between reloads while the system refuses a watch, as it
	// does at the inotify limit; 5 s if zero.
	Retry time.Duration

	// OnReload is called after each reload that succeeded, whether or not a skill differs.
	OnReload func(Event)
	// OnError is told of a reload that failed, after which the old skills stay, and
	// of folders that cannot be watched. A lasting fault is told once. The watcher goes on.
	OnError func(error)
}

// An Event is one reload.
type Event struct {
	// Changed holds up to 100 of the paths that caused it, sorted, with the links in
	// their folders resolved. It is empty for a reload made to be sure: at the start,
	// after new folders were found, after the system dropped events, and on a retry.
	Changed []string
	// More says that further paths changed, which Changed has no room for.
	More bool
}

// A Watcher reloads skills until it is closed. It is safe for concurrent use.
type Watcher struct {
	skills  Reloader
	opts    Options
	system  system
	pending *pending
	stop    context.CancelFunc
	done    chan struct{}

	// These belong to whoever runs a round.
	watches  *watches
	reported map[string]bool // the faults of the last round
}

// Start watches the files of skills until ctx ends or the watcher is closed.
//
// Before it returns it sets the watches and reloads once, callbacks included, so
// that no change since the skills were opened is lost. It fails only on a wrong
// option or an ended context: other faults go to [Options.OnError].
func Start(ctx context.Context, skills Reloader, opts Options) (*Watcher, error) {
	return start(ctx, skills, opts, realSystem())
}

func start(ctx context.Context, skills Reloader, opts Options, sys system) (*Watcher, error) {
	if min(opts.Debounce, opts.MaxDelay, opts.Retry) < 0 {
		return nil, errors.New("the watcher's Debounce, MaxDelay and Retry cannot be negative")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	opts.Debounce = cmp.Or(opts.Debounce, 100*time.Millisecond)
	opts.MaxDelay = cmp.Or(opts.MaxDelay, max(time.Second, opts.Debounce))
	opts.Retry = cmp.Or(opts.Retry, 5*time.Second)

	w := &Watcher{skills: skills, opts: opts, system: sys, pending: newPending(), done: make(chan struct{})}
	ctx, w.stop = context.WithCancel(ctx)
	retry := w.round(ctx)
	go func() {
		defer close(w.done)
		for w.pending.wait(ctx, opts, retry) {
			retry = w.round(ctx)
		}
		w.watches.close()
	}()
	return w, nil
}

// Close stops the watcher and frees its watches. Once it returns, no reload or
// callback is running or will run. It may be called more than once.
func (w *Watcher) Close() {
	w.stop()
	<-w.done
}

// round sets the watches and then reloads, so that each change is either read or
// reported. It returns whether a watch is missing that a retry might get.
//
// Every round starts from new watches. That costs a call for each folder, and
// leaves none on a folder that has since been moved, replaced or unmounted.
func (w *Watcher) round(ctx context.Context) (retry bool) {
	w.watches.close()
	event, fault := w.pending.take()
	watched := newPlan(w.skills.Dependencies())
	var refused error
	w.watches, retry, refused = w.system.watch(watched, w.pending)
	if retry {
		refused = fmt.Errorf("%w; until that ends, skills are reloaded every %v", refused, w.opts.Retry)
	}

	err := w.skills.Reload(ctx)
	if ctx.Err() != nil {
		return false
	}
	// What was read in a folder with no watch may be out of date already.
	if !watched.equal(newPlan(w.skills.Dependencies())) {
		w.pending.add("")
	}
	if err != nil {
		err = fmt.Errorf("cannot reload the skills, so the old ones stay: %w", err)
	}
	w.report(fault, refused, err)
	if err == nil && w.opts.OnReload != nil {
		w.opts.OnReload(event)
	}
	return retry
}

// report passes on the faults that the last round did not have.
func (w *Watcher) report(faults ...error) {
	now := map[string]bool{}
	for _, err := range faults {
		if err == nil {
			continue
		}
		now[err.Error()] = true
		if !w.reported[err.Error()] && w.opts.OnError != nil {
			w.opts.OnError(err)
		}
	}
	w.reported = now
}
