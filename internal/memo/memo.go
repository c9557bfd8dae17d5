// Package memo lets several loads of the same files share their work, such as the answers of git
// and parsed front matter. A memo never notices a change, so it is for loads that are made
// together and then dropped, as those of a comparison are.
package memo

import "sync"

// A Memo holds results by key. Goroutines may share it. A nil Memo holds nothing.
type Memo struct{ results sync.Map }

// Get returns the result for key, and calls compute if m has none. Each kind of result
// needs a key type of its own. The caller must not change the result.
func Get[K comparable, V any](m *Memo, key K, compute func() V) V {
	if m == nil {
		return compute()
	}
	if known, ok := m.results.Load(key); ok {
		return known.(V)
	}
	value := compute()
	m.results.Store(key, value)
	return value
}

// Do is [Get] for work that can fail. It keeps the error too.
func Do[K comparable, V any](m *Memo, key K, compute func() (V, error)) (V, error) {
	type result struct {
		value V
		err   error
	}
	r := Get(m, key, func() result {
		value, err := compute()
		return result{value, err}
	})
	return r.value, r.err
}
