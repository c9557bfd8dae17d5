package loader

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/memo"
)

// This file lists the sub-folders in which a pass may find something.

// subfolders returns the folders below the working folder that hold one of a
// pass's places, sorted by segment. listed is what git lists, or nil without git.
func (w *roots) subfolders(ctx context.Context, pass Pass) (dirs []string, listed map[string]bool) {
	if w.OnlySources {
		return nil, nil
	}
	isMarker := func(name string) bool {
		return slices.ContainsFunc(pass.Places, func(p Place) bool {
			if first, _, _ := strings.Cut(p.Path, "/"); first != "" {
				return first == name
			}
			return p.wants(name)
		})
	}
	found := map[string]bool{}
	if files, ok := w.gitFiles(ctx); ok {
		listed = map[string]bool{}
		for _, file := range files {
			for at := file; strings.Contains(at, "/"); at = path.Dir(at) {
				if isMarker(path.Base(at)) {
					found[path.Dir(at)], listed[file] = true, true
				}
			}
		}
	} else {
		// A folder that cannot be listed holds nothing that could be read.
		_ = fs.WalkDir(w.Cache.Dir(w.above[0]), ".", func(name string, d fs.DirEntry, _ error) error {
			if name == "." {
				return nil
			}
			if isMarker(d.Name()) && path.Dir(name) != "." {
				found[path.Dir(name)] = true
			}
			if d.IsDir() && isHidden(d.Name()) {
				return fs.SkipDir
			}
			return ctx.Err()
		})
	}
	return slices.SortedFunc(maps.Keys(found), bySegment), listed
}

func (w *roots) gitFiles(ctx context.Context) ([]string, bool) {
	if w.gitEntry < 0 {
		return nil, false
	}
	w.git.matters.Store(true)
	files, err := git.Files(ctx, w.Cache, w.above[0])
	return files, err == nil
}

// touchableFolders returns the folders of a [Touched] pass that hold one of its places,
// from the working folder and sorted by segment. It leaves out what git ignores.
func (w *roots) touchableFolders(ctx context.Context, pass Pass) []string {
	if w.OnlySources {
		return nil
	}
	top := w.above[0]
	if slices.Contains(pass.Levels, Beside) {
		top = w.project.path
	}
	type ignoredKey string
	if w.gitEntry >= 0 {
		w.git.matters.Store(true) // perhaps by another load with the same cache
	}
	ask := func() map[string]bool { return w.ignoredFolders(ctx, top) }
	ignored := memo.Get(w.Cache.Lasting(), ignoredKey(top), ask)
	found := map[string]bool{}
	mayStartAt := startOf(pass.Places)
	// The check may ask the disk, so it is left until a folder turns out to hold something.
	excluded := memo.Memo{}
	w.walk(ctx, top, mayStartAt, func(dir string, entry fs.DirEntry) (descend bool) {
		if dir != top && memo.Get(&excluded, dir, func() bool { return w.excludes(pass, dir) }) {
			return false
		}
		if mayStartAt(entry.Name()) && !slices.Contains(w.above, dir) {
			found[fspath.From(w.above[0], dir)] = true
		}
		return entry.IsDir() && (len(ignored) == 0 || !ignored[filepath.Join(dir, entry.Name())])
	})
	return slices.SortedFunc(maps.Keys(found), bySegment)
}

func bySegment(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) }

// walk visits the folders and the wanted files below top, but keeps out of .git and installed packages.
// With no repository it also keeps out of hidden folders, since top may then be a home folder.
func (w *roots) walk(
	ctx context.Context, top string, wants func(name string) bool,
	visit func(dir string, entry fs.DirEntry) (descend bool),
) {
	matters := func(e fs.DirEntry) bool { return e.IsDir() || wants(e.Name()) || marksGenerated(e) }
	entries, _ := w.Cache.Select(top, matters) // a folder that cannot be listed holds nothing that could be read
	if top != w.project.path && slices.ContainsFunc(entries, marksGenerated) {
		return
	}
	for _, entry := range entries {
		name := entry.Name()
		closed := name == ".git" || name == "node_modules" || w.gitEntry < 0 && isHidden(name)
		if visit(top, entry) && entry.IsDir() && !closed && ctx.Err() == nil {
			w.walk(ctx, filepath.Join(top, name), wants, visit)
		}
	}
}

// marksGenerated reports whether an entry shows that its folder is a cache or a Python environment.
func marksGenerated(entry fs.DirEntry) bool {
	return entry.Name() == "CACHEDIR.TAG" || entry.Name() == "pyvenv.cfg"
}

// ignoredFolders returns the outermost folders below top that git ignores.
func (w *roots) ignoredFolders(ctx context.Context, top string) map[string]bool {
	if w.gitEntry < 0 {
		return nil
	}
	// This also lists a folder that holds only ignored files, so each is asked about.
	out, _ := w.git.run(ctx, top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	var asked strings.Builder
	for name := range strings.SplitSeq(string(out), "\x00") {
		if strings.HasSuffix(name, "/") {
			asked.WriteString("./" + name + "\x00")
		}
	}
	if asked.Len() == 0 {
		return nil
	}
	check := git.Command(ctx, top, "check-ignore", "-z", "--stdin")
	check.Stdin = strings.NewReader(asked.String())
	out, _ = check.Output() // it fails if none is ignored
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		ignored[filepath.Join(top, name)] = name != ""
	}
	return ignored
}
