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
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

// A trial is a mirror on which fixes are applied. All its paths are the mirror's.
type trial struct {
	*mirror.Mirror
	opts   lint.Options
	actual skillcue.Options // these load the project itself
	agents []skillcue.Profile
	// phantoms are the findings that only the mirror has, since it lacks most of the project.
	phantoms map[skill.Diagnostic]bool

	before  []audit.Audit
	last    lint.Report
	files   []*File
	guesses int
	// searches is how many more sets of fixes may fail and be searched. Each costs a load of the whole project.
	searches int
}

func newTrial(ctx context.Context, project string, opts lint.Options, found lint.Report) (*trial, error) {
	files := slices.Concat(found.Files, opts.Paths, []string{filepath.Join(project, syncfile.Name)})
	m, err := mirror.New(ctx, project, opts.Load, files)
	if err != nil {
		return nil, err
	}
	t := &trial{Mirror: m, opts: opts, agents: judges(project, opts), phantoms: map[skill.Diagnostic]bool{}}
	if err := t.start(ctx, found); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return t, nil
}

// judges returns the agents that must lose nothing.
func judges(project string, opts lint.Options) []skillcue.Profile {
	agents := opts.Agents
	if agents == nil {
		agents = audit.Marked(project)
	}
	return append(slices.Clone(agents), opts.Load.Profile)
}

func (t *trial) start(ctx context.Context, found lint.Report) (err error) {
	t.actual, t.opts.Load = t.opts.Load, t.Options(t.opts.Load)
	t.opts.Paths, t.opts.Disable = slices.Clone(t.opts.Paths), slices.Clone(t.opts.Disable)
	for i, path := range t.opts.Paths {
		t.opts.Paths[i] = t.In(path)
	}
	for i, exception := range t.opts.Disable {
		t.opts.Disable[i].Base = t.In(exception.Base)
	}
	for _, file := range found.Files {
		if strings.EqualFold(filepath.Base(file), "SKILL.md") {
			err = errors.Join(err, t.Outline(filepath.Dir(file)))
		}
	}
	if err := errors.Join(err, t.lint(ctx)); err != nil {
		return err
	}
	for _, d := range t.last.Diagnostics {
		t.phantoms[withoutLine(d)] = !slices.ContainsFunc(found.Diagnostics, func(actual skill.Diagnostic) bool {
			return actual.Code == d.Code && actual.Path == t.Out(d.Path) && actual.Message == t.OutOf(d.Message)
		})
	}
	t.before, _, err = audit.Project(ctx, t.opts.Load, t.agents...)
	return err
}

func withoutLine(d skill.Diagnostic) skill.Diagnostic {
	d.Line = 0
	return d
}

// rel returns the path from the root of the file that path leads to, or "" if that is outside.
func (t *trial) rel(path string) string {
	if rel, inside := fspath.Rel(t.Root, fspath.Real(path)); inside {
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
			case changed[path] || path == "" || t.phantoms[withoutLine(fix.Finding)]:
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
		data, err := os.ReadFile(filepath.Join(t.Root, at))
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

// show puts a file in the mirror as it is after its fixes, or before.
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
