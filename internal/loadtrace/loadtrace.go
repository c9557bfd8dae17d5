// Package loadtrace tells whether an earlier load still shows the files as a new one
// does, so that a server can keep only one of them.
//
// A trace reaches skillcue.Open in its context, as in net/http/httptrace. That keeps
// it out of the public API, and other callers of Open pay nothing for it.
package loadtrace

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/readlog"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/skill"
)

// maxVisited bounds the sub-folders that [Trace.Same] looks in again.
const maxVisited = 256

// A Trace is a load that notes which sub-folders it was asked about. It does not
// follow a Reload. Any number of goroutines may share it.
type Trace struct {
	*loader.Set
	settings *readlog.Log

	mu   sync.Mutex
	dirs map[string]bool // one more than maxVisited stands for too many
	tree bool            // it was asked about all of them at once
}

type contextKey struct{}

// New returns a context for one call of skillcue.Open, and the trace that the call fills.
func New(ctx context.Context) (context.Context, *Trace) {
	ctx, settings := readlog.New(ctx)
	t := &Trace{settings: settings, dirs: map[string]bool{}}
	return context.WithValue(ctx, contextKey{}, t), t
}

// Attach gives set to the trace in ctx, and returns that trace. Without one it returns set.
func Attach(ctx context.Context, set *loader.Set) inject.Source {
	t, ok := ctx.Value(contextKey{}).(*Trace)
	if !ok {
		return set
	}
	t.Set = set
	return t
}

// Same reports whether t still shows the files as fresh does, where fresh was loaded
// later with the same options. When in doubt it reports false.
func (t *Trace) Same(ctx context.Context, fresh *Trace) bool {
	if t.Project() != fresh.Project() || t.NestedAt() != fresh.NestedAt() || !t.settings.Equal(fresh.settings) ||
		!slices.Equal(t.Searched(), fresh.Searched()) || !slices.Equal(t.Dependencies(), fresh.Dependencies()) ||
		!reflect.DeepEqual(t.Inventory(), fresh.Inventory()) {
		return false
	}
	// A set remembers what git ignores in the sub-folders that it has looked in.
	dirs, tree := t.visited()
	if len(dirs) > maxVisited {
		return false
	}
	agree := func(look func(*loader.Set) (skill.Inventory, error)) bool {
		old, oldErr := look(t.Set)
		now, nowErr := look(fresh.Set)
		return oldErr == nil && nowErr == nil && reflect.DeepEqual(old, now)
	}
	for _, dir := range dirs {
		if !agree(func(set *loader.Set) (skill.Inventory, error) { return set.Nested(ctx, dir) }) {
			return false
		}
	}
	return !tree || agree(func(set *loader.Set) (skill.Inventory, error) { return set.Tree(ctx) })
}

// Nested notes dir, and calls [loader.Set.Nested].
func (t *Trace) Nested(ctx context.Context, dir string) (skill.Inventory, error) {
	t.mu.Lock()
	if len(t.dirs) <= maxVisited {
		t.dirs[dir] = true
	}
	t.mu.Unlock()
	return t.Set.Nested(ctx, dir)
}

// Tree notes the call, and calls [loader.Set.Tree].
func (t *Trace) Tree(ctx context.Context) (skill.Inventory, error) {
	t.mu.Lock()
	t.tree = true
	t.mu.Unlock()
	return t.Set.Tree(ctx)
}

func (t *Trace) visited() (dirs []string, tree bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Keys(t.dirs)), t.tree
}
