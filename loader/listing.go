package loader

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skillcue/skillcue/internal/fspath"
)

// listings remembers which of a folder's entries may hold skills, for as long as
// the folder does not change. A touch then costs the same in a folder of any size.
type listings struct {
	wanted func(name string) bool
	known  sync.Map // path to listing
}

type listing struct {
	folder  fs.FileInfo
	entries []fs.DirEntry
}

// of returns the wanted entries of dir, sorted by name, and whether dir is a
// folder. The caller must not change them.
func (l *listings) of(dir node) (entries []fs.DirEntry, isFolder bool) {
	info, err := dir.stat()
	if err != nil || !info.IsDir() {
		return nil, false
	}
	if dir.files != nil {
		entries, _ = dir.files.Select(dir.path, func(e fs.DirEntry) bool { return l.wanted(e.Name()) })
		return entries, true
	}
	if known, ok := l.known.Load(dir.path); ok && dir.fsys == nil && unchanged(known.(listing).folder, info) {
		return known.(listing).entries, true
	}
	keep := dir.fsys == nil && fspath.IsSettled(info.ModTime(), time.Now())
	entries = l.read(dir)
	if keep {
		l.known.Store(dir.path, listing{info, entries})
	}
	return entries, true
}

// read lists in batches, so that a crowded folder is neither held nor sorted whole.
// What cannot be listed holds nothing that could be read.
func (l *listings) read(dir node) (entries []fs.DirEntry) {
	f, err := dir.open()
	if err != nil {
		return nil
	}
	defer f.Close()
	lister, ok := f.(fs.ReadDirFile)
	for ok && err == nil {
		var batch []fs.DirEntry
		batch, err = lister.ReadDir(1024)
		entries = append(entries, slices.DeleteFunc(batch, func(c fs.DirEntry) bool { return !l.wanted(c.Name()) })...)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

func unchanged(was, is fs.FileInfo) bool {
	return os.SameFile(was, is) && was.ModTime().Equal(is.ModTime())
}
