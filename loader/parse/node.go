package parse

import (
	"io/fs"

	"github.com/skillcue/skillcue/internal/sealed"
)

// A Node is a path on disk or in a source's file system. It need not exist.
//
// Code in a profile reads through nodes and not through package os. It then works
// on every kind of source, keeps to the limits, cannot be led out of a cloned
// repository, and makes a watcher follow what it has looked at. A node may be used
// from many goroutines, until the load that gave it ends.
type Node interface {
	// Path returns the path with its links as written, and Real with them resolved.
	Path() string
	Real() string
	// OnDisk is false in an fs.FS, where package os and git know nothing of those paths.
	OnDisk() bool
	// Join returns the node at a slash-separated path from this one. The path may
	// hold "..", and on disk it may be absolute.
	Join(path string) Node

	Stat() (fs.FileInfo, error)
	Lstat() (fs.FileInfo, error)
	// ReadDir returns a folder's entries, sorted by name.
	ReadDir() ([]fs.DirEntry, error)
	// ReadFile reads a regular file of at most Limits.FileBytes, such as a manifest.
	// In a confined load, a link that leaves the project is an [*OutsideError].
	ReadFile() ([]byte, error)
	// Import is ReadFile for a file that another file names, and whose text enters
	// the prompt. Under every layout, a project's file can import nothing outside
	// the project, unless the host allows it.
	Import() ([]byte, error)

	sealed.Interface
}

// An OutsideError refuses a file that a repository may not bring into a prompt.
type OutsideError struct {
	Where string // completes "it leads", such as "out of the project, to /etc/passwd"
}

func (e *OutsideError) Error() string { return "it leads " + e.Where }
