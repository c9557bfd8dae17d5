package mend

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/lint"
)

// A trial is an overlay on which fixes are applied. All its paths are the overlay's.
type trial struct {
	*mirror.Overlay
	opts   lint.Options
	agents []skillcue.Profile

	before  []audit.Audit
	last    lint.Report
	files   []*File
	guesses int
	// searches is how many more sets of fixes may fail and be searched. Each costs a load of the whole project.
	searches int
	harmed   map[string]bool // the agents that some set of fixes has cost something
}

// newTrial lints the project as it stands.
func newTrial(ctx context.Context, project string, opts lint.Options) (*trial, error) {
	t := &trial{Overlay: mirror.Over(project, opts.Load), opts: opts, agents: judges(project, opts)}
	t.opts.Load, t.opts.Paths = t.Options(opts.Load), lists.Map(opts.Paths, t.In)
	t.opts.Disable = slices.Clone(opts.Disable)
	for i, exception := range opts.Disable {
		t.opts.Disable[i].Base = t.In(exception.Base)
	}
	return t, t.lint(ctx)
}

// judges returns the agents that must lose nothing.
func judges(project string, opts lint.Options) []skillcue.Profile {
	agents := opts.Agents
	if agents == nil {
		agents = audit.Marked(project)
	}
	return append(slices.Clone(agents), opts.Load.Profile)
}

// rel returns the path from the root of the file that path leads to, or "" if that is outside.
func (t *trial) rel(path string) string {
	if rel, inside := fspath.Rel(t.Root, t.Files.Real(path)); inside {
		return rel
	}
	return ""
}

func (t *trial) lint(ctx context.Context) (err error) {
	t.last, err = lint.Run(ctx, t.opts)
	return err
}

// fixAll applies one fix to each file and lints again, until none is left.
func (t *trial) fixAll(ctx context.Context, unsafe bool) error {
	for range maxRounds {
		changed, guesses := map[string]bool{}, map[string]bool{}
		for _, fix := range t.last.Fixes {
			path := t.rel(fix.Finding.Path)
			switch {
			case changed[path] || path == "":
			case fix.Unsafe && !unsafe:
				guesses[path+fix.Message] = true
			case !t.hasTried(path, fix):
				changed[path] = true
				if err := t.apply(path, fix); err != nil {
					return err
				}
			}
		}
		t.guesses = len(guesses)
		if len(changed) == 0 {
			break
		}
		if err := t.lint(ctx); err != nil {
			return err
		}
	}
	slices.SortFunc(t.files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	return nil
}

func (t *trial) fileAt(path string) *File {
	if at := slices.IndexFunc(t.files, func(f *File) bool { return f.NewPath == path }); at >= 0 {
		return t.files[at]
	}
	return nil
}

func (t *trial) hasTried(path string, fix lint.Fix) bool {
	f := t.fileAt(path)
	return f != nil && slices.Contains(f.Steps, stepOf(fix))
}

func stepOf(fix lint.Fix) Step { return Step{fix.Finding.Code, fix.Message, fix.Finding.Message} }

func (t *trial) apply(at string, fix lint.Fix) error {
	f := t.fileAt(at)
	if f == nil {
		data, err := t.Files.ReadFile(filepath.Join(t.Root, at))
		if err != nil {
			return err
		}
		f = &File{Path: at, NewPath: at, before: string(data), after: string(data)}
		t.files = append(t.files, f)
	}
	f.Steps = append(f.Steps, stepOf(fix))
	f.after = fix.Apply(f.after)
	if fix.NewName == "" {
		return t.Write(at, f.after)
	}
	renamed := path.Join(path.Dir(at), fix.NewName)
	// What is there already is either a file to keep, or left by a rename that was killed.
	data, err := os.ReadFile(t.Out(filepath.Join(t.Root, renamed)))
	if !errors.Is(err, fs.ErrNotExist) && string(data) != f.after {
		f.Refusal = renamed + " exists already"
		return nil
	}
	f.NewPath = renamed
	return t.show(f, true)
}

// show puts a file in the overlay as it is after its fixes, or before.
func (t *trial) show(f *File, isFixed bool) error {
	gone, path, text := f.NewPath, f.Path, f.before
	if isFixed {
		gone, path, text = f.Path, f.NewPath, f.after
	}
	err := t.Write(path, text)
	if err != nil || gone == path {
		return err
	}
	if i := slices.Index(t.opts.Paths, filepath.Join(t.Root, gone)); i >= 0 {
		t.opts.Paths[i] = filepath.Join(t.Root, path)
	}
	return t.Remove(gone)
}
