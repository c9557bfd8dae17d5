// Package mend is "skillcue lint --fix". It tries the fixes that rules offer on an overlay of
// the project, and keeps those of a file if they end its findings and cost no agent anything.
package mend

import (
	"context"
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

// maxRounds bounds the fixes of one file, in case two rules undo each other.
const maxRounds = 20

// A File is one file with all its fixes applied.
type File struct {
	Path    string `json:"path"`     // from the project, with links resolved
	NewPath string `json:"new_path"` // Path, unless it is renamed
	Steps   []Step `json:"steps"`
	// Refusal, if set, says why the fixes are not kept.
	Refusal string `json:"refusal,omitempty"`

	before, after string
	change        edit.Change
}

// A Step is one fix.
type Step struct {
	Code    skill.Code `json:"code"`
	Message string     `json:"message"`

	finding string // the message of the finding that it answers
}

// Answers reports whether one of the fixes is for a fault of that code. With no code, any fix counts.
func (f *File) Answers(code skill.Code) bool {
	isFor := func(s Step) bool { return code == "" || s.Code == code || s.Code == "not-portable" }
	return slices.ContainsFunc(f.Steps, isFor)
}

// Diff shows the change as a unified diff.
func (f *File) Diff() string {
	if f.before == f.after {
		return fmt.Sprintf("rename from %s\nrename to %s\n", f.Path, f.NewPath)
	}
	return udiff.Unified(f.Path, f.NewPath, f.before, f.after)
}

// A Plan is what can be mended in one project.
type Plan struct {
	Project string
	Files   []*File
	Guesses int // the unsafe fixes that were left out
}

// New makes a plan, and changes nothing. The paths of opts must lie in the project of its working folder.
func New(ctx context.Context, opts lint.Options, unsafe bool) (plan *Plan, err error) {
	opts.OfferFixes = true
	plan = &Plan{Project: git.Project(opts.Load.Workdir)}
	t, err := newTrial(ctx, plan.Project, opts)
	if err != nil || len(t.last.Fixes) == 0 {
		return plan, err
	}
	t.before, _, err = audit.Project(ctx, t.opts.Load, t.agents...)
	if err != nil {
		return nil, err
	}
	if err := t.fixAll(ctx, unsafe); err != nil {
		return nil, err
	}
	plan.Files, plan.Guesses = t.files, t.guesses
	if err := plan.vet(ctx); err != nil {
		return nil, err
	}
	return plan, t.prove(ctx)
}

// vet makes the change of each file, and gives a refusal to those that the editor would not carry out.
func (p *Plan) vet(ctx context.Context) error {
	var files []*File
	for _, f := range p.Files {
		now, err := edit.Peek(p.Project, f.Path)
		switch {
		case f.Refusal != "":
		case err != nil:
			f.Refusal = err.Error()
		case now.Text != f.before:
			return fmt.Errorf("%s %w", f.Path, edit.ErrChanged)
		default:
			f.change = edit.Rename(now, f.NewPath, f.after)
			files = append(files, f)
		}
	}
	change := func(f *File) edit.Change { return f.change }
	_, err := edit.Sift(ctx, p.Project, nil, files, change, func(f *File, why error) { f.Refusal = why.Error() })
	return err
}

// Apply writes the files that were not refused, all or none.
func (p *Plan) Apply(ctx context.Context, editor *edit.Editor) error {
	var changes edit.Plan
	for _, f := range p.Files {
		if f.Refusal == "" {
			changes = append(changes, f.change)
		}
	}
	return editor.Apply(ctx, changes, nil)
}
