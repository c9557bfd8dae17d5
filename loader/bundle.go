package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/vfs"
)

// bundledFiles returns the folder of a skill's main file as a file system that no read leaves.
func (w *roots) bundledFiles(l level, dir, main node) fs.FS {
	if dir.fsys != nil {
		sub, _ := fs.Sub(dir.fsys, dir.name) // fails only on an invalid name, and then nil is right
		return sub
	}
	b := bundle{dir: dir.real, main: filepath.Base(main.path), top: w.projectOf(l, dir), mounted: w.Cache.Mounted()}
	if !fspath.Within(b.top, b.dir) {
		b.top = b.dir
	}
	if w.confines() {
		b.git = w.git
	}
	return b
}

// A bundle is a skill's folder on disk. It opens an os.Root for each read, so that
// a loaded skill holds no descriptor. A private file is neither listed nor opened.
type bundle struct {
	dir  string      // with its links resolved
	main string      // the name of its SKILL.md
	top  string      // the real folder of the project that holds it, or else dir
	git  *gitAnswers // nil if the load is not confined

	mounted *Cache // nil on disk
}

var (
	errInGitFolder  = errors.New("it leads into .git")
	errLeavesBundle = errors.New("it leads out of the skill's folder")
)

// Stat opens nothing, and so does not ask git.
func (b bundle) Stat(name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrInvalid}
	}
	info, err := b.stat(name)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: errNotRegular}
	}
	return info, err
}

func (b bundle) Open(name string) (fs.File, error) {
	info, err := b.Stat(name)
	if err != nil {
		return nil, err
	}
	if why := b.whyPrivate(name, info.IsDir()); why != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fmt.Errorf("%w: %w", why, fs.ErrPermission)}
	}
	f, err := b.open(name)
	if err != nil {
		return nil, err
	}
	if folder, ok := f.(fs.ReadDirFile); ok && info.IsDir() && b.git != nil {
		return bundledFolder{File: f, list: folder.ReadDir, bundle: b, name: name}, nil
	}
	return f, nil
}

// stat fails for a name that leads out of the folder.
func (b bundle) stat(name string) (fs.FileInfo, error) {
	if b.mounted != nil {
		target := b.mounted.Real(filepath.Join(b.dir, name))
		if !fspath.Within(b.dir, target) {
			return nil, &fs.PathError{Op: "stat", Path: name, Err: errLeavesBundle}
		}
		return b.mounted.Stat(target)
	}
	root, err := os.OpenRoot(b.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Stat(filepath.FromSlash(name))
}

// open takes a name that stat has accepted.
func (b bundle) open(name string) (fs.File, error) {
	if b.mounted != nil {
		return b.mounted.Open(filepath.Join(b.dir, name))
	}
	root, err := os.OpenRoot(b.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(filepath.FromSlash(name), vfs.ReadFlags, 0)
}

// whyPrivate says why a path of the folder is not served, or returns nil.
func (b bundle) whyPrivate(name string, isDir bool) error {
	target := b.mounted.Real(filepath.Join(b.dir, name))
	switch {
	case gitSegments(target) > gitSegments(b.dir):
		return errInGitFolder
	case b.git == nil || isDir || isMarkdown(target):
		return nil
	case target == b.dir || !fspath.Within(b.dir, target):
		return nil // such a link is listed, so that a caller can say why it does not open
	}
	return b.judge(target, fspath.From(b.dir, target))
}

// judge is [gitAnswers.whyPrivate]. If git ignores the whole skill, the user installed it,
// and only the skill's own .gitignore counts.
func (b bundle) judge(target, named string) error {
	ctx := context.Background() // an fs.FS has no other
	err := b.git.whyPrivate(ctx, b.top, target, named)
	main := filepath.Join(b.dir, b.main)
	if errors.Is(err, errIgnored) && errors.Is(b.git.whyPrivate(ctx, b.top, main, ""), errIgnored) {
		return b.git.checkWithoutGit(b.dir, target, named)
	}
	return err
}

// A bundledFolder is an open folder of a confined bundle.
type bundledFolder struct {
	fs.File
	list   func(n int) ([]fs.DirEntry, error)
	bundle bundle
	name   string
}

// ReadDir leaves out what is private. If git fails, it returns that error with the rest.
func (f bundledFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	for {
		entries, err := f.list(n)
		entries, failure := f.withoutPrivate(entries)
		err = cmp.Or(err, failure)
		if len(entries) > 0 || err != nil || n <= 0 {
			return entries, err
		}
	}
}

// withoutPrivate also drops the folders that git ignores, which may be as large as node_modules.
func (f bundledFolder) withoutPrivate(entries []fs.DirEntry) (shown []fs.DirEntry, failure error) {
	b := f.bundle
	dir := b.mounted.Real(filepath.Join(b.dir, f.name))
	var paths []string
	for _, e := range entries {
		if !isMarkdown(e.Name()) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	b.git.learn(context.Background(), dir, paths)
	shown = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		why := b.whyPrivate(path.Join(f.name, e.Name()), e.IsDir())
		if why == nil && e.IsDir() {
			return errors.Is(b.judge(filepath.Join(dir, e.Name()), ""), errIgnored)
		}
		if errors.Is(why, errGitFailed) {
			failure = why
		}
		return why != nil
	})
	return shown, failure
}
