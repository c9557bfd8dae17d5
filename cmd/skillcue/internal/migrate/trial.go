package migrate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// A trial tries moves on an overlay, since more agents read the new folder than the old ones.
type trial struct {
	*mirror.Overlay
	opts   skillcue.Options // these load the overlay
	agents []skillcue.Profile
	before []audit.Audit

	byTarget map[string][]*Move // originals that share one copy are tried together
	renamed  map[string]string  // the moves that the overlay shows
	refusals map[string]error   // by target
}

// leaveHarmful leaves the skills by whose move an agent in use would be worse off.
func (p *Plan) leaveHarmful(ctx context.Context, agents []skillcue.Profile) (err error) {
	if len(p.Moves) == 0 {
		return nil
	}
	project := git.Project(p.opts.Workdir)
	m := mirror.Over(project, p.opts)
	if agents == nil {
		agents = slices.Concat(audit.Marked(project), audit.Marked(p.opts.Workdir))
	}
	t := &trial{
		Overlay: m, opts: m.Options(p.opts), agents: agents,
		byTarget: map[string][]*Move{}, renamed: map[string]string{}, refusals: map[string]error{},
	}
	t.opts.NoHome = true // the project is judged as every teammate has it
	var targets []string
	for _, move := range p.Moves {
		if t.byTarget[move.To] == nil {
			targets = append(targets, move.To)
		}
		t.byTarget[move.To] = append(t.byTarget[move.To], move)
	}
	t.before, _, err = audit.Project(ctx, t.opts, agents...)
	if err != nil {
		return err
	}
	err = t.keep(ctx, targets)
	p.Moves = slices.DeleteFunc(p.Moves, func(move *Move) bool {
		if why := t.refusals[move.To]; why != nil {
			p.leave(move.source(), why)
		}
		return t.refusals[move.To] != nil
	})
	return err
}

// keep adds moves to the overlay. If that harms an agent, it takes them back and tries each half.
func (t *trial) keep(ctx context.Context, targets []string) error {
	if err := t.show(targets, true); err != nil {
		return err
	}
	after, _, err := audit.Project(ctx, t.opts, t.agents...)
	if err != nil {
		return err
	}
	harms := slices.DeleteFunc(audit.Harms(t.before, after, t.renamed), t.isAccepted)
	if len(harms) == 0 {
		return nil
	}
	if err := t.show(targets, false); err != nil {
		return err
	}
	if half := len(targets) / 2; half > 0 {
		return errors.Join(t.keep(ctx, targets[:half]), t.keep(ctx, targets[half:]))
	}
	t.refusals[targets[0]] = fmt.Errorf("after the move, %s", t.OutOf(harms[0].String()))
	return nil
}

// isAccepted states the exceptions. As for sync, a full catalog is no reason to keep a skill from an
// agent. And a copy that sync made is out of date, or one too many, only until the next sync.
func (t *trial) isAccepted(h audit.Harm) bool {
	return h.Kind == audit.Shortened || h.Before.BySync || h.Kind == audit.Doubled && h.After.BySync
}

// show puts skills' files in the overlay as they are after their moves, or before.
func (t *trial) show(targets []string, isMoved bool) (err error) {
	rel := func(path string) string {
		rel, _ := fspath.Rel(t.Root, t.In(path))
		return rel
	}
	for _, target := range targets {
		for _, m := range t.byTarget[target] {
			if isMoved {
				t.renamed[t.In(m.source())] = t.In(m.target())
				err = errors.Join(err, t.Write(rel(m.target()), m.after), t.Remove(rel(m.source())))
				continue
			}
			delete(t.renamed, t.In(m.source()))
			err = errors.Join(err, t.Write(rel(m.source()), m.before))
			if _, absence := os.Lstat(m.target()); absence != nil {
				err = errors.Join(err, t.Remove(rel(m.target())))
			}
		}
	}
	return err
}
