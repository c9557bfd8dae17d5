package mirror

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
)

// A Mirror is a copy of what agents read of a project, in a temporary folder. The caller must close it.
type Mirror struct {
	place
	limit int64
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
		place: place{filepath.Join(fspath.Real(temp), filepath.Base(project)), project},
		limit: int64(opts.Limits.WithDefaults().FileBytes),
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

func (m *Mirror) resolve(path string) string {
	return rebase(fspath.Real(path), fspath.Real(m.project), m.project)
}

// makeRepository makes the least that git takes for a repository.
func makeRepository(dir string) error {
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "objects"), 0o755),
		os.MkdirAll(filepath.Join(dir, "refs"), 0o755),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o644),
	)
}

// write puts a file in the mirror, by its path from the root. It follows no link out of there.
func (m *Mirror) write(path, text string) error {
	return m.change(path, func(root *os.Root) error { return root.WriteFile(path, []byte(text), 0o644) })
}

func (m *Mirror) link(path, target string) error {
	return m.change(path, func(root *os.Root) error { return root.Symlink(filepath.FromSlash(target), path) })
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
