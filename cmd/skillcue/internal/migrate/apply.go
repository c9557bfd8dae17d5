package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/skill"
)

// Write plans the migration and carries it out, both under the project's lock. It
// copies every skill, loads the project under openhands, and then removes the originals.
//
// It may be stopped at any point. Every skill is then whole in one place or both,
// and another call goes on from there. A move that fails passes from Moves to Left;
// the error is that of the first one. The plan is nil if none could be made.
func Write(ctx context.Context, opts skillcue.Options, agents ...skillcue.Profile) (*Plan, error) {
	editor, err := edit.Open(ctx, opts.Workdir)
	if err != nil {
		return nil, err
	}
	p, err := New(ctx, opts, agents...)
	if err == nil {
		err = p.Apply(ctx, editor)
	}
	return p, errors.Join(err, editor.Close())
}

// Apply is the second half of [Write], for a plan that was made under the editor's lock.
func (p *Plan) Apply(ctx context.Context, editor *edit.Editor) error {
	var first error
	// The editor keeps all of a plan or nothing, so each round goes without the moves that failed.
	for len(p.Moves) > 0 {
		failed := p.tryMoves(ctx, editor)
		if len(failed) == 0 || ctx.Err() != nil {
			break
		}
		p.Moves = slices.DeleteFunc(p.Moves, func(m *Move) bool {
			err := failed[m.To]
			if err != nil {
				p.leave(m.source(), err)
				first = cmp.Or(first, fmt.Errorf("the move of %s failed: %w", m.From, err))
			}
			return err != nil
		})
	}
	if ctx.Err() == nil {
		p.prune(editor)
	}
	return cmp.Or(ctx.Err(), first)
}

// tryMoves makes all the moves, or returns why some failed. The key is the new path,
// since originals that share one copy fail together.
func (p *Plan) tryMoves(ctx context.Context, editor *edit.Editor) map[string]error {
	changes := lists.Map(p.Moves, func(m *Move) edit.Change { return m.change })
	failed := map[string]error{}
	err := editor.Apply(ctx, changes, func() error { return p.checkCopies(ctx, failed) })
	if one, ok := errors.AsType[*edit.ChangeError](err); ok {
		failed[p.Moves[one.Index].To] = err
	} else if err != nil && !errors.Is(err, errNotLoaded) {
		for _, m := range p.Moves {
			failed[m.To] = err
		}
	}
	return failed
}

var errNotLoaded = errors.New("OpenHands does not load it from the new folder; see skillcue lint --profile openhands")

// checkCopies fails unless OpenHands loads every copy as planned. It adds the others to failed.
func (p *Plan) checkCopies(ctx context.Context, failed map[string]error) error {
	skills, err := p.load(ctx, skillcue.OpenHands())
	if err != nil {
		return err
	}
	loaded := map[string]*skill.Skill{}
	for _, s := range skills.Loaded().Skills {
		loaded[s.Source] = s
	}
	for _, m := range p.Moves {
		if got := loaded[m.target()]; got == nil || difference(m.want, got) != "" {
			failed[m.To] = errNotLoaded
			err = errNotLoaded
		}
	}
	return err
}

// prune removes the old folders as far as they are empty.
func (p *Plan) prune(editor *edit.Editor) {
	var empty func(dir string) bool
	// empty removes dir, if nothing but folders is below it.
	empty = func(dir string) bool {
		entries, err := os.ReadDir(dir)
		isEmpty := err == nil
		for _, e := range entries {
			// A skill that stays keeps its empty folders.
			child := filepath.Join(dir, e.Name())
			isEmpty = e.IsDir() && !holdsSkillFile(child) && empty(child) && isEmpty
		}
		return isEmpty && editor.RemoveEmptyFolder(p.show(dir)) == nil
	}
	for _, rel := range oldFolders() {
		if dir := p.abs(rel); fspath.Real(dir) == dir {
			empty(dir)
		}
	}
	_ = editor.RemoveEmptyFolder(filepath.Dir(oldFolders()[0])) // it stays if it holds anything else
}
