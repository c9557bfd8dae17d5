package vfs

import (
	"io/fs"
	"slices"
)

// A trace is what one reader has been told.
type trace struct {
	nodes    []*node
	listings []listing
}

// A listing is a look into a folder.
type listing struct {
	folder  *node
	changes int                    // how many the folder had had
	wanted  func(fs.DirEntry) bool // nil for all
}

// Traced returns a reader of f that notes what it is asked, for [FS.IsStale]. Make changes through f.
func (f *FS) Traced() *FS { return &FS{origin: f, traced: f} }

// IsStale reports whether a change may have altered an answer that a [FS.Traced] reader gave.
func (f *FS) IsStale() bool {
	return slices.ContainsFunc(f.trace.nodes, (*node).isGone) || slices.ContainsFunc(f.trace.listings, listing.isStale)
}

func (n *node) isGone() bool { return n != nil && (n.isReplaced || n.parent.isGone()) }

func (l listing) isStale() bool {
	since := l.folder.changes[l.changes:]
	return len(since) > 0 && (l.wanted == nil || slices.ContainsFunc(since, l.wanted))
}

// Select is [FS.ReadDir] for a reader whom only some entries concern. A change to the others does not make it stale.
func (f *FS) Select(path string, wanted func(fs.DirEntry) bool) (selected []fs.DirEntry, err error) {
	entries, err := f.list(path, wanted)
	for _, entry := range entries {
		if wanted(entry) {
			selected = append(selected, entry)
		}
	}
	return selected, err
}

// shared returns the FS that holds the nodes.
func (f *FS) shared() *FS {
	if f.traced != nil {
		return f.traced
	}
	return f
}

// noteNode and noteListing need the lock.
func (f *FS) noteNode(n *node) {
	if f.traced != nil {
		f.trace.nodes = append(f.trace.nodes, n)
	}
}

func (f *FS) noteListing(folder *node, wanted func(fs.DirEntry) bool) {
	if f.traced != nil {
		f.trace.listings = append(f.trace.listings, listing{folder, len(folder.changes), wanted})
	}
}
