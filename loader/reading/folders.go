package reading

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader/parse"
)

// FoldersBetween returns dir and the folders above it that lie below top, outermost
// first and as paths from workdir. It leaves out workdir and the folders above that, which
// an agent reads at its start, and stops at the first that does not exist.
func FoldersBetween(top, dir, workdir string) []string {
	folders := []string{}
	rel, inside := fspath.Rel(top, dir)
	if !inside || rel == "." || rel == "" {
		return folders
	}
	for name := range strings.SplitSeq(filepath.ToSlash(rel), "/") {
		top = filepath.Join(top, name)
		if info, err := os.Stat(top); err != nil || !info.IsDir() {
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

// DropRepeats makes a duplicate of each found file that has the key of a file before it,
// or of an earlier one. A file with the empty key repeats none.
func DropRepeats(found, earlier []*parse.File, key func(*parse.File) string) {
	first := map[string]*parse.File{}
	for i, f := range slices.Concat(earlier, found) {
		if !f.Loads() {
			continue
		}
		switch k := key(f); {
		case k == "":
		case first[k] == nil:
			first[k] = f
		case i >= len(earlier):
			f.DuplicateOf(first[k])
		}
	}
}
