package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// A tree is the temporary folder in which one case plays.
type tree struct {
	dir  string // absolute, with links resolved
	root *os.Root
}

func newTree() (*tree, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		parent, err = filepath.EvalSymlinks(parent)
	}
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "skillcue-case-")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &tree{dir, root}, nil
}

func (t *tree) remove() {
	t.root.Close()
	os.RemoveAll(t.dir)
}

// setUp runs git before any file is written, so that no file can send git elsewhere.
func (t *tree) setUp(ctx context.Context, c Case) error {
	for _, name := range slices.Concat([]string{"repo", "home"}, c.git) {
		if err := t.root.MkdirAll(filepath.Clean(name), 0o755); err != nil {
			return err
		}
	}
	for _, name := range c.git {
		if _, err := git.Run(ctx, filepath.Join(t.dir, name), "init", "--quiet"); err != nil {
			return err
		}
	}
	if err := t.write(c.files); err != nil {
		return err
	}
	// The working folder always exists, also where the case puts no file in it.
	if rel, ok := strings.CutPrefix(c.workdir, rootMark+"/"); ok {
		_ = t.root.MkdirAll(filepath.Clean(rel), 0o755) // if it fails, so does the open
	}
	return nil
}

func (t *tree) write(files []file) error {
	for _, f := range files {
		if err := t.writeFile(f); err != nil {
			return fmt.Errorf("file %q: %w", f.name, err)
		}
	}
	return nil
}

func (t *tree) writeFile(f file) error {
	name := filepath.FromSlash(f.name)
	parent, err := t.resolve(filepath.Dir(name))
	if err != nil {
		return err
	}
	name = filepath.Join(parent, filepath.Base(name))
	if f.kind == removed {
		return t.root.RemoveAll(name)
	}
	if info, err := t.root.Lstat(name); err == nil && !info.IsDir() {
		if err := t.root.Remove(name); err != nil {
			return err
		}
	}
	if err := t.root.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	switch f.kind {
	case folder:
		return t.root.MkdirAll(name, 0o755)
	case rooted:
		return t.root.WriteFile(name, []byte(strings.ReplaceAll(f.text, rootMark, t.dir)), 0o644)
	case symlink:
		return t.root.Symlink(filepath.FromSlash(strings.ReplaceAll(f.text, rootMark, t.dir)), name)
	default:
		return t.root.WriteFile(name, []byte(f.text+strings.Repeat(f.unit, f.count)), 0o644)
	}
}

// resolve follows the links in as much of dir as exists. [os.Root] alone would
// refuse an absolute link, even one that stays inside.
func (t *tree) resolve(dir string) (string, error) {
	target, err := filepath.EvalSymlinks(filepath.Join(t.dir, dir))
	if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		parent, err := t.resolve(filepath.Dir(dir))
		return filepath.Join(parent, filepath.Base(dir)), err
	}
	if err != nil {
		return "", err
	}
	rel, inside := fspath.Rel(t.dir, target)
	if !inside {
		return "", errors.New("a link leads outside the case's root")
	}
	return filepath.FromSlash(rel), nil
}

// expand writes the root's path in place of its mark in a JSON request.
func (t *tree) expand(request []byte) []byte {
	quoted, _ := json.Marshal(t.dir) // a string always encodes
	return bytes.ReplaceAll(request, []byte(rootMark), quoted[1:len(quoted)-1])
}

// abstract writes the mark back in a decoded reply. Encoders differ in what they
// escape, so this cannot be done on the reply's bytes.
func (t *tree) abstract(value any) any {
	switch v := value.(type) {
	case string:
		return strings.ReplaceAll(v, t.dir, rootMark)
	case []any:
		for i := range v {
			v[i] = t.abstract(v[i])
		}
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, item := range v {
			out[strings.ReplaceAll(key, t.dir, rootMark)] = t.abstract(item)
		}
		return out
	}
	return value
}
