package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/skillcue/skillcue"
)

// A bench is a folder with a project and a home in it, and a watcher on their skills.
type bench struct {
	*testing.T
	root    string
	skills  *skillcue.Skills
	watcher *Watcher
	news    chan struct{}

	mu     sync.Mutex
	events []Event
	faults []error
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	b := &bench{T: t, root: root, news: make(chan struct{}, 1)}
	b.must(err)
	b.write("project/.git/HEAD", "")
	b.write("home/.profile", "")
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.root, name) }

func (b *bench) write(name, text string) {
	b.Helper()
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	b.must(os.WriteFile(b.path(name), []byte(text), 0o644))
}

func (b *bench) remove(name string)     { b.must(os.RemoveAll(b.path(name))) }
func (b *bench) rename(from, to string) { b.must(os.Rename(b.path(from), b.path(to))) }

// link makes or retargets a relative link in one step.
func (b *bench) link(name, target string) {
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	rel, err := filepath.Rel(filepath.Dir(name), target)
	b.must(err)
	if err := os.Symlink(rel, b.path("new-link")); err != nil {
		b.Skip("cannot make links here:", err)
	}
	b.rename("new-link", name)
}

func (b *bench) open(opts skillcue.Options) {
	opts.Workdir, opts.Home = b.path("project"), b.path("home")
	var err error
	b.skills, err = skillcue.Open(b.Context(), opts)
	b.must(err)
}

func (b *bench) start(skills Reloader, sys system) {
	var err error
	b.watcher, err = start(b.Context(), skills, Options{
		Debounce: 2 * time.Millisecond, Retry: 5 * time.Millisecond,
		OnReload: func(e Event) { b.note(func() { b.events = append(b.events, e) }) },
		OnError:  func(err error) { b.note(func() { b.faults = append(b.faults, err) }) },
	}, sys)
	b.must(err)
	b.Cleanup(b.watcher.Close)
}

func (b *bench) watch(opts skillcue.Options) {
	b.open(opts)
	b.start(b.skills, realSystem())
}

func (b *bench) note(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	select {
	case b.news <- struct{}{}:
	default:
	}
}

// until tries ok, with the lock held, after each callback.
func (b *bench) until(what string, ok func() bool) {
	b.Helper()
	timeout := time.After(30 * time.Second)
	for {
		b.mu.Lock()
		done := ok()
		b.mu.Unlock()
		if done {
			return
		}
		select {
		case <-b.news:
		case <-timeout:
			b.watcher.Close()
			b.Fatalf("never saw %s; the bodies are %q, and the faults %v", what, b.bodies(), b.faults)
		}
	}
}

func (b *bench) bodies() string {
	var bodies []string
	for _, s := range b.skills.Loaded().Skills {
		bodies = append(bodies, strings.TrimSpace(s.Body))
	}
	slices.Sort(bodies)
	return strings.Join(bodies, " ")
}

// want waits until the skills have these bodies, sorted and joined by spaces.
func (b *bench) want(bodies string) {
	b.Helper()
	b.until("the bodies "+bodies, func() bool { return b.bodies() == bodies })
}

// edit changes one file, and waits for a reload that an event on that file caused.
// Unlike want, it cannot pass by a reload that was due anyway.
func (b *bench) edit(name, text, bodies string) {
	b.Helper()
	seen := 0
	b.note(func() { seen = len(b.events) })
	b.until("an event on "+name, func() bool {
		hasIt := func(e Event) bool { return slices.Contains(e.Changed, b.path(name)) }
		if slices.ContainsFunc(b.events[seen:], hasIt) {
			return true
		}
		// A write that falls between two sets of watches is read, and has no event.
		b.write(name, text)
		return false
	})
	b.want(bodies)
}
