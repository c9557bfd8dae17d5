package loader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skillcue/skillcue/internal/fspath"
)

// bundledFiles returns a skill's folder as a file system that no read leaves.
func (w *roots) bundledFiles(l level, dir node) fs.FS {
	if dir.fsys != nil {
		sub, _ := fs.Sub(dir.fsys, dir.name) // fails only on an invalid name, and then nil is right
		return sub
	}
	return bundle{dir: dir.real, linked: isLinked(l, dir), guarded: w.confines(l) && (l.isCloned() || l.inProject)}
}

// A bundle is a skill's folder on disk. It opens an os.Root for each read, so that
// a loaded skill holds no descriptor.
type bundle struct {
	dir     string // with its links resolved
	linked  bool   // the skill's folder is itself a link
	guarded bool   // it came with a repository, so its links may not lead to ignored files
}

var errPrivate = fmt.Errorf("it leads into .git or to a file that git ignores: %w", fs.ErrPermission)

func (b bundle) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	root, err := os.OpenRoot(b.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	f, err := root.OpenFile(filepath.FromSlash(name), readFlags, 0)
	if err != nil {
		return nil, err
	}
	if err := b.check(name, f); err != nil {
		return nil, errors.Join(&fs.PathError{Op: "open", Path: name, Err: err}, f.Close())
	}
	return f, nil
}

// check refuses an open file that is not regular, or that is the user's own.
func (b bundle) check(name string, f *os.File) error {
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return errNotRegular
	}
	written := filepath.Join(b.dir, name)
	target := fspath.Real(written)
	if gitSegments(target) > gitSegments(b.dir) {
		return errPrivate
	}
	if !b.guarded || info.IsDir() || isMarkdown(target) || target == written && !b.linked {
		return nil
	}
	var answers gitAnswers
	ignored, err := answers.ignoredInAnyRepository(context.Background(), target)
	if err != nil || !ignored {
		return err
	}
	// Where git ignores the skill too, the user installed it, and not the repository.
	installed, err := answers.ignoredInAnyRepository(context.Background(), filepath.Join(b.dir, "SKILL.md"))
	if err == nil && !installed {
		return errPrivate
	}
	return err
}
