// Package partial lets lint load some of a folder's entries as a source. The loader
// reads such a source from disk, so that its links are resolved and confined.
package partial

import "io/fs"

// A Folder stands in the FS of a source whose Path is on disk.
type Folder struct {
	Only map[string]bool // the names of the entries that are listed
}

// Open is never called by the loader.
func (*Folder) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
}
