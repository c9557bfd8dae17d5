package reading

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/loader/parse"
)

// FoldersBetween returns dir and the folders above it that lie below top, outermost
// first and as paths from workdir. It leaves out workdir and the folders above that, which
// an agent reads at its start, and stops at the first that does not exist.
func FoldersBetween(files *vfs.FS, top, dir, workdir string) []string {
	folders := []string{}
	rel, inside := fspath.Rel(top, dir)
	if !inside || rel == "." || rel == "" {
		return folders
	}
	for name := range strings.SplitSeq(filepath.ToSlash(rel), "/") {
		top = filepath.Join(top, name)
		if info, err := files.Stat(top); err != nil || !info.IsDir() {
			break
		}
		if !fspath.Within(top, workdir) {
			folders = append(folders, fspath.From(workdir, top))
		}
	}
	return folders
}

// SortRuns sorts each unbroken run of files that have one key.
func SortRuns(files []*parse.File, key func(*parse.File) string, compare func(a, b *parse.File) int) {
	for len(files) > 0 {
		first, end := key(files[0]), 1
		for end < len(files) && key(files[end]) == first {
			end++
		}
		slices.SortStableFunc(files[:end], compare)
		files = files[end:]
	}
}

// ValueOr returns a setting, or otherwise if it is absent.
func ValueOr[T any](setting *T, otherwise T) T { return *cmp.Or(setting, &otherwise) }

// Repeats finds the files that repeat another. The zero value is ready, and goroutines may share it.
// Keep one for each key from one call of a layout's Settle to the next: it then looks at each earlier file once.
type Repeats struct {
	mu      sync.Mutex
	indexed []*parse.File
	first   map[string]*parse.File // of those, by key
}

// Drop makes a duplicate of each found file that has the key of a file before it,
// or of an earlier one. A file with the empty key repeats none.
func (r *Repeats) Drop(found, earlier []*parse.File, key func(*parse.File) string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n := len(r.indexed); n == 0 || n > len(earlier) || r.indexed[n-1] != earlier[n-1] {
		r.indexed, r.first = nil, map[string]*parse.File{}
	}
	for _, f := range earlier[len(r.indexed):] {
		if f.Loads() {
			k := key(f)
			r.first[k] = cmp.Or(r.first[k], f)
		}
	}
	r.indexed = earlier
	first := map[string]*parse.File{}
	for _, f := range found {
		if !f.Loads() {
			continue
		}
		k := key(f)
		first[k] = cmp.Or(r.first[k], first[k], f)
		if k != "" && first[k] != f {
			f.DuplicateOf(first[k])
		}
	}
}
