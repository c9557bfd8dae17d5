// Package mirror copies what agents read of a project to a temporary folder, so that a
// change can be tried on every profile before the project is touched.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// A Mirror is such a copy. It is for one goroutine.
type Mirror struct {
	Root    string // stands for the project, and has its name
	project string
	limit   int64
	copied  map[string]bool
}

// New copies the files on which any profile's result depends, and the extra ones. Links stay
// links. The caller must close the mirror.
func New(ctx context.Context, project string, opts skillcue.Options, extra []string) (*Mirror, error) {
	paths, err := dependencies(ctx, opts)
	if err != nil {
		return nil, err
	}
	m, err := newEmpty(project, opts)
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Concat([]string{project, opts.Workdir}, paths, extra) {
		if err := cmp.Or(ctx.Err(), m.copy(path)); err != nil {
			return nil, errors.Join(fmt.Errorf("cannot make a trial copy of the project: %w", err), m.Close())
		}
	}
	return m, nil
}

func newEmpty(project string, opts skillcue.Options) (*Mirror, error) {
	parent := os.TempDir()
	if fspath.Within(fspath.Real(project), fspath.Real(parent)) {
		parent = filepath.Dir(project) // agents read the folders above a project, and would find the real files
	}
	temp, err := os.MkdirTemp(parent, "skillcue-mirror-")
	if err != nil {
		return nil, err
	}
	return &Mirror{
		Root: filepath.Join(fspath.Real(temp), filepath.Base(project)), project: project,
		limit: int64(opts.Limits.WithDefaults().FileBytes), copied: map[string]bool{},
	}, nil
}

func dependencies(ctx context.Context, opts skillcue.Options) (paths []string, err error) {
	opts.NoHome = true
	views, err := audit.LookAll(ctx, opts, skillcue.Profiles())
	if err != nil {
		return nil, err
	}
	for _, v := range views {
		paths = append(paths, v.Dependencies()...)
		paths = append(paths, v.Sources()...)
		paths = append(paths, filepath.Join(v.Project(), v.Profile().Hook.File))
	}
	return paths, nil
}

// Close removes the copy.
func (m *Mirror) Close() error { return os.RemoveAll(filepath.Dir(m.Root)) }

// In returns what stands for a path of the project. Any other path stays.
func (m *Mirror) In(path string) string { return rebase(path, m.project, m.Root) }

// Out is the inverse of [Mirror.In].
func (m *Mirror) Out(path string) string { return rebase(path, m.Root, m.project) }

// OutOf is [Mirror.Out] for each path in a message.
func (m *Mirror) OutOf(message string) string { return strings.ReplaceAll(message, m.Root, m.project) }

func rebase(path, from, to string) string {
	if rel, inside := fspath.Rel(from, path); inside {
		return filepath.Join(to, rel)
	}
	return path
}

// Options returns options that load the mirror as opts load the project.
func (m *Mirror) Options(opts skillcue.Options) skillcue.Options {
	opts.Workdir, opts.NoHome = m.In(opts.Workdir), opts.Home == ""
	for _, sources := range []*[]skillcue.Source{&opts.Sources, &opts.Plugins} {
		*sources = slices.Clone(*sources)
		for i, source := range *sources {
			if abs, err := filepath.Abs(source.Path); err == nil && source.FS == nil {
				(*sources)[i].Path = m.In(abs)
			}
		}
	}
	return opts
}

// copy brings one path over, with the folders above it and what its links lead to.
func (m *Mirror) copy(path string) error {
	if m.copied[path] || !fspath.Within(m.project, path) {
		return nil
	}
	m.copied[path] = true
	if path != m.project {
		if err := m.copy(filepath.Dir(path)); err != nil {
			return err
		}
		if located := m.located(path); located != path {
			return m.copy(located)
		}
	}
	info, err := os.Lstat(path)
	rel, _ := fspath.Rel(m.project, path)
	switch {
	case err != nil || edit.InGitFolder(rel):
		return nil //nolint:nilerr // an agent looks there, and finds nothing
	case info.IsDir() || path == m.project:
		return m.copyFolder(path)
	case info.Mode().Type() == fs.ModeSymlink:
		return m.copyLink(path)
	case !info.Mode().IsRegular():
		return nil
	}
	return m.copyFile(path, info.Size())
}

// located resolves the links above a path, but not one at the path itself.
func (m *Mirror) located(path string) string {
	return filepath.Join(m.resolve(filepath.Dir(path)), filepath.Base(path))
}

func (m *Mirror) resolve(path string) string {
	return rebase(fspath.Real(path), fspath.Real(m.project), m.project)
}

// copyFolder makes the folder, with what decides whether agents search it.
func (m *Mirror) copyFolder(dir string) error {
	if err := os.MkdirAll(m.In(dir), 0o755); err != nil {
		return err
	}
	if git.HasEntry(dir) {
		if err := makeRepository(filepath.Join(m.In(dir), ".git")); err != nil {
			return err
		}
	}
	return m.copy(filepath.Join(dir, ".gitignore"))
}

// makeRepository makes the least that git takes for a repository.
func makeRepository(dir string) error {
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "objects"), 0o755),
		os.MkdirAll(filepath.Join(dir, "refs"), 0o755),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o644),
	)
}

func (m *Mirror) copyLink(path string) error {
	target := m.resolve(path)
	if err := m.copy(target); err != nil {
		return err
	}
	if target == path { // it leads nowhere
		target += ".missing"
	}
	if rel, err := filepath.Rel(filepath.Dir(path), target); err == nil && fspath.Within(m.project, target) {
		target = rel
	}
	return os.Symlink(target, m.In(path))
}

// copyFile leaves out a file that no profile can read.
func (m *Mirror) copyFile(path string, size int64) error {
	if size > m.limit {
		return nil
	}
	if data, err := os.ReadFile(path); err == nil {
		return os.WriteFile(m.In(path), data, 0o644)
	}
	return nil
}

// Outline adds an empty file for each file below a folder of the project that the mirror lacks.
func (m *Mirror) Outline(dir string) error {
	dir = m.resolve(dir)
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !fspath.Within(m.project, path):
			return fs.SkipDir
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case m.copied[path]:
			return nil
		case !entry.Type().IsRegular():
			return m.copy(path)
		}
		m.copied[path] = true
		return os.WriteFile(m.In(path), nil, 0o644)
	})
}

// Write puts a file in the mirror, by its path from the root. Like the other changes, it follows no link out of there.
func (m *Mirror) Write(path, text string) error {
	return m.change(path, func(root *os.Root) error { return root.WriteFile(path, []byte(text), 0o644) })
}

// Link makes a symbolic link.
func (m *Mirror) Link(path, target string) error {
	return m.change(path, func(root *os.Root) error { return root.Symlink(filepath.FromSlash(target), path) })
}

// Remove removes a file or a link, and the folders that it leaves empty.
func (m *Mirror) Remove(path string) error {
	return m.change(path, func(root *os.Root) error {
		err := root.RemoveAll(path)
		for dir := filepath.Dir(path); err == nil && dir != "."; dir = filepath.Dir(dir) {
			if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
				break
			}
		}
		return err
	})
}

func (m *Mirror) change(path string, do func(*os.Root) error) error {
	root, err := os.OpenRoot(m.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return do(root)
}
