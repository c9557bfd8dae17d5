// Package readlog notes which settings and manifests a load has read, so that two
// loads can be compared. The log travels in a context, and without one costs nothing.
package readlog

import (
	"context"
	"crypto/sha256"
	"maps"
	"sync"
	"sync/atomic"
)

// A Log holds a digest of each file that was read. Goroutines may share it.
type Log struct {
	mu       sync.Mutex
	digests  map[string][sha256.Size]byte
	askedGit atomic.Bool
}

type contextKey struct{}

// New returns a context, and the log that [Note] fills through it.
func New(ctx context.Context) (context.Context, *Log) {
	log := &Log{digests: map[string][sha256.Size]byte{}}
	return context.WithValue(ctx, contextKey{}, log), log
}

// Note adds a file to the log in ctx, if there is one.
func Note(ctx context.Context, path string, data []byte) {
	log, ok := ctx.Value(contextKey{}).(*Log)
	if !ok {
		return
	}
	log.mu.Lock()
	defer log.mu.Unlock()
	log.digests[path] = sha256.Sum256(data)
}

// Equal reports whether two finished loads read the same bytes from the same files.
func (l *Log) Equal(other *Log) bool { return maps.Equal(l.digests, other.digests) }

// NoteGit tells the log in ctx, if there is one, that git was run.
func NoteGit(ctx context.Context) {
	if log, ok := ctx.Value(contextKey{}).(*Log); ok {
		log.askedGit.Store(true)
	}
}

// AskedGit reports whether the load also depends on the files that git reads.
func (l *Log) AskedGit() bool { return l.askedGit.Load() }
