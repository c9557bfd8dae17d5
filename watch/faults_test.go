package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/skillcue/skillcue"
)

// hooked calls after when a reload has read the files.
type hooked struct {
	*skillcue.Skills
	after func(context.Context)
}

func (h hooked) Reload(ctx context.Context) error {
	defer h.after(ctx)
	return h.Skills.Reload(ctx)
}

func TestChangeBeforeStart(t *testing.T) {
	b := newBench(t)
	b.open(skillcue.Options{})
	b.write(folder+"a/SKILL.md", "early")
	b.start(b.skills, realSystem())
	if got := b.bodies(); got != "early" {
		t.Errorf("after Start the bodies are %q", got)
	}
}

func TestChangeBetweenLoadAndWatch(t *testing.T) {
	b := newBench(t)
	b.open(skillcue.Options{})
	b.write(folder+"a/SKILL.md", "read")
	var once sync.Once
	b.start(hooked{b.skills, func(context.Context) {
		once.Do(func() { b.write(folder+"a/SKILL.md", "unwatched") })
	}}, realSystem())
	b.want("unwatched")
}

func TestLostEvents(t *testing.T) {
	for fault, told := range map[error]int{fsnotify.ErrEventOverflow: 0, syscall.EIO: 1} {
		t.Run(fault.Error(), func(t *testing.T) {
			b := newBench(t)
			b.open(skillcue.Options{})
			var deaf *fsnotify.Watcher
			sys := realSystem()
			sys.add = func(w *fsnotify.Watcher, dir string) error {
				if deaf == nil {
					deaf = w
				}
				if w == deaf {
					return nil
				}
				return w.Add(dir)
			}
			b.start(b.skills, sys)
			b.write(folder+"a/SKILL.md", "missed")
			deaf.Errors <- fault
			b.want("missed")
			b.edit(folder+"a/SKILL.md", "seen", "seen")
			b.watcher.Close()
			if len(b.faults) != told {
				t.Errorf("faults: %v", b.faults)
			}
		})
	}
}

func TestSystemLimits(t *testing.T) {
	refusals := map[string]error{"max_user_watches": syscall.ENOSPC, "max_user_instances": syscall.EMFILE}
	for limit, refusal := range refusals {
		t.Run(limit, func(t *testing.T) {
			b := newBench(t)
			b.open(skillcue.Options{})
			var raised atomic.Bool
			b.start(b.skills, system{
				open: func() (*fsnotify.Watcher, error) {
					if limit == "max_user_instances" && !raised.Load() {
						return nil, refusal
					}
					return fsnotify.NewWatcher()
				},
				add: func(w *fsnotify.Watcher, dir string) error {
					if !raised.Load() {
						return refusal
					}
					return w.Add(dir)
				},
			})
			b.write(folder+"a/SKILL.md", "polled")
			b.want("polled")
			raised.Store(true)
			b.edit(folder+"a/SKILL.md", "watched", "watched")
			b.watcher.Close()
			if len(b.faults) != 1 || !errors.Is(b.faults[0], refusal) || !strings.Contains(b.faults[0].Error(), limit) {
				t.Errorf("faults: %v", b.faults)
			}
		})
	}
}

func TestOnlyNeededFoldersAreReportedAsForbidden(t *testing.T) {
	b := newBench(t)
	b.open(skillcue.Options{})
	sys := realSystem()
	sys.add = func(w *fsnotify.Watcher, dir string) error {
		if dir == b.root || dir == b.path("home") {
			return fs.ErrPermission
		}
		return w.Add(dir)
	}
	b.start(b.skills, sys)
	b.edit("project/AGENTS.md", "a", "a")
	b.watcher.Close()
	if len(b.faults) != 1 || b.faults[0].Error() != "cannot watch "+b.path("home")+": permission denied" {
		t.Errorf("faults: %v", b.faults)
	}
}

func TestFailedReloadKeepsSkillsAndWatching(t *testing.T) {
	b := newBench(t)
	b.write("far/extra/a/SKILL.md", "old")
	b.watch(skillcue.Options{Sources: []skillcue.Source{{Path: b.path("far/extra")}}})
	b.rename("far", "gone")
	b.until("the fault", func() bool { return len(b.faults) > 0 && errors.Is(b.faults[0], os.ErrNotExist) })
	b.want("old")
	b.write("far/extra/a/SKILL.md", "new")
	b.want("new")
}

func TestCloseEndsAReloadInProgress(t *testing.T) {
	b := newBench(t)
	b.open(skillcue.Options{})
	reloads, entered, left := 0, make(chan struct{}), false
	var last *fsnotify.Watcher
	sys := realSystem()
	sys.open = func() (_ *fsnotify.Watcher, err error) {
		last, err = fsnotify.NewWatcher()
		return last, err
	}
	b.start(hooked{b.skills, func(ctx context.Context) {
		reloads++
		if reloads == 2 {
			close(entered)
			<-ctx.Done()
			left = true
		}
	}}, sys)
	b.write("project/AGENTS.md", "a")
	<-entered
	b.watcher.Close()
	b.watcher.Close()
	err := last.Add(b.root)
	if !left || len(b.events) != 1 || len(b.faults) != 0 || !errors.Is(err, fsnotify.ErrClosed) {
		t.Errorf("the reload ended: %v, events %v, faults %v, adding a watch: %v", left, b.events, b.faults, err)
	}
}

func TestContextStops(t *testing.T) {
	b := newBench(t)
	b.open(skillcue.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Start(ctx, b.skills, Options{Debounce: -time.Second}); err == nil {
		t.Error("a negative Debounce was taken")
	}
	w, err := Start(ctx, b.skills, Options{OnReload: func(Event) { cancel() }})
	b.must(err)
	<-w.done
	if _, err := Start(ctx, b.skills, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("Start with an ended context: %v", err)
	}
}
