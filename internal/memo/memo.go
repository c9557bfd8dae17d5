// Package memo lets several loads of the same files share their work: listings, reads,
// answers of git and parsed front matter. A memo never notices a change, so it is for
// loads that are made together and then dropped, as those of a comparison are.
package memo

import (
	"context"
	"sync"
)

// A Memo holds results by key. Goroutines may share it. A nil Memo holds nothing.
type Memo struct{ results sync.Map }

type contextKey struct{}

// With returns a context whose loads share a new memo.
func With(ctx context.Context) context.Context {
	return context.WithValue(ctx, contextKey{}, new(Memo))
}

// From returns the memo of ctx, or nil.
func From(ctx context.Context) *Memo {
	m, _ := ctx.Value(contextKey{}).(*Memo)
	return m
}

// Do returns the result for key, and calls compute if m has none. Each kind of result
// needs a key type of its own. The caller must not change the result.
func Do[K comparable, V any](m *Memo, key K, compute func() (V, error)) (V, error) {
	if m == nil {
		return compute()
	}
	type result struct {
		value V
		err   error
	}
	if known, ok := m.results.Load(key); ok {
		return known.(*result).value, known.(*result).err
	}
	value, err := compute()
	m.results.Store(key, &result{value, err})
	return value, err
}
