package watch

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

// The clock of these tests is synctest's, so no real time passes.
func TestDebounce(t *testing.T) {
	const ms = time.Millisecond
	opts := Options{Debounce: 100 * ms, MaxDelay: 1000 * ms, Retry: 5000 * ms}
	for name, c := range map[string]struct {
		changes int // 30 ms apart
		retry   bool
		want    time.Duration
	}{
		"one change":            {changes: 1, want: 100 * ms},
		"a burst is one reload": {changes: 11, want: 400 * ms},
		"a stream cannot stall": {changes: 200, want: 1000 * ms},
		"a retry":               {retry: true, want: 5000 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p, began := newPending(), time.Now()
				for i := range c.changes {
					defer time.AfterFunc(time.Duration(i)*30*ms, func() { p.add("file") }).Stop()
				}
				if due := p.wait(t.Context(), opts, c.retry); !due || time.Since(began) != c.want {
					t.Errorf("due is %v after %v, want %v", due, time.Since(began), c.want)
				}
			})
		})
	}
}

func TestChangedIsBounded(t *testing.T) {
	p := newPending()
	for i := range 3 * maxChanged {
		p.add(fmt.Sprint(i))
	}
	if e, _ := p.take(); len(e.Changed) != maxChanged || !e.More || len(p.wake) != 0 {
		t.Errorf("%d paths, more is %v, %d tokens left", len(e.Changed), e.More, len(p.wake))
	}
	for i := range 2 * maxChanged {
		p.add(fmt.Sprint(i % maxChanged))
	}
	if e, _ := p.take(); e.More {
		t.Error("more is set, though every path fits")
	}
}
