package mend

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
)

// prove gives a refusal to each file whose fixes must not be kept.
func (t *trial) prove(ctx context.Context) error {
	for _, f := range t.files {
		f.Refusal = cmp.Or(f.Refusal, t.unended(f))
	}
	if err := t.showAll(t.files, false); err != nil {
		return err
	}
	if err := t.refuseLiftedLimits(ctx); err != nil {
		return err
	}
	t.searches, t.harmed = 4*bits.Len(uint(len(t.files))), map[string]bool{}
	return t.keep(ctx, t.files)
}

// unended names a finding that a fix of the file was for, and that is still there.
func (t *trial) unended(f *File) string {
	for _, d := range t.last.Diagnostics {
		isAnswered := func(s Step) bool { return s.Code == d.Code && s.finding == d.Message }
		if slices.ContainsFunc(f.Steps, isAnswered) && t.rel(d.Path) == f.NewPath {
			return "a finding would stay: " + t.OutOf(d.Message)
		}
	}
	return ""
}

func (t *trial) showAll(files []*File, isFixed bool) (err error) {
	for _, f := range files {
		err = errors.Join(err, t.show(f, isFixed))
	}
	return err
}

// keep adds files to those that are fixed in the overlay. If an agent then loses something, it takes
// them back, refuses those that are to blame, and tries the rest. If none is, it tries each half.
func (t *trial) keep(ctx context.Context, files []*File) error {
	files = slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.Refusal != "" })
	if len(files) == 0 {
		return nil
	}
	if err := t.showAll(files, true); err != nil {
		return err
	}
	losses, err := t.losses(ctx)
	if err != nil || len(losses) == 0 {
		return err
	}
	isBlamed := t.blame(files, losses)
	if err := t.showAll(files, false); err != nil {
		return err
	}
	t.searches--
	switch {
	case len(files) == 1:
		files[0].Refusal = losses[0].message
		return nil
	case t.searches < 0:
		for _, f := range files {
			f.Refusal = cmp.Or(f.Refusal, "with the other fixes "+losses[0].message+"; try this file alone")
		}
		return nil
	case isBlamed:
		return t.keep(ctx, files)
	}
	if err := t.keep(ctx, files[:len(files)/2]); err != nil {
		return err
	}
	return t.keep(ctx, files[len(files)/2:])
}

// A loss is something that an agent had at the start, and has no longer.
type loss struct {
	message  string
	suspects []string // the files that may have caused it, the likeliest first
}

// blame refuses the first suspect of each loss that is among files, and reports whether there was any.
func (t *trial) blame(files []*File, losses []loss) (isBlamed bool) {
	byPath := map[string]*File{}
	for _, f := range files {
		byPath[f.NewPath] = f
	}
	for _, l := range losses {
		for _, suspect := range l.suspects {
			if f := byPath[t.rel(suspect)]; f != nil {
				f.Refusal, isBlamed = cmp.Or(f.Refusal, l.message), true
				break
			}
		}
	}
	return isBlamed
}

// losses first asks the agents that have lost something before. While they object, the others need no load.
func (t *trial) losses(ctx context.Context) ([]loss, error) {
	wasHarmed := func(agent skillcue.Profile) bool { return t.harmed[agent.Name] }
	if len(t.harmed) > 0 {
		losses, err := t.lossesOf(ctx, lists.Keep(t.agents, wasHarmed))
		if err != nil || len(losses) > 0 {
			return losses, err
		}
	}
	return t.lossesOf(ctx, slices.DeleteFunc(slices.Clone(t.agents), wasHarmed))
}

func (t *trial) lossesOf(ctx context.Context, agents []skillcue.Profile) (losses []loss, err error) {
	audits, views, err := audit.Project(ctx, t.opts.Load, agents...)
	if err != nil {
		return nil, err
	}
	before := lists.Keep(t.before, func(was audit.Audit) bool {
		return slices.ContainsFunc(audits, func(is audit.Audit) bool { return is.Agent == was.Agent })
	})
	culprits := map[string][]string{} // the files that hide a file, or take it down
	for _, view := range views {
		for _, s := range view.Inventory.Skipped {
			culprits[s.Source] = append(culprits[s.Source], cmp.Or(s.Winner, s.Cause.Path, s.Source))
		}
	}
	renamed := t.renamed()
	for _, h := range slices.DeleteFunc(audit.Harms(before, audits, renamed), isAccepted) {
		t.harmed[h.Agent] = true
		source := cmp.Or(renamed[h.Source], h.Source)
		h.Source, _ = fspath.Rel(t.Root, h.Source)
		suspects := slices.Concat(culprits[source], []string{source}, h.After.Carriers)
		losses = append(losses, loss{t.OutOf(h.String()), suspects})
	}
	return losses, nil
}

// isAccepted states the exceptions. A copy that sync made is out of date only until the next sync. And with
// a changed kind the author now means something else, so only the text's absence is a loss.
func isAccepted(h audit.Harm) bool {
	was, is := h.Before.Skill, h.After.Skill
	return h.Before.BySync || h.Kind != audit.Gone && was != nil && is != nil && was.Kind != is.Kind
}

// renamed returns where each file of the start is that has another path in the overlay now.
func (t *trial) renamed() map[string]string {
	paths := map[string]string{}
	for _, f := range t.files {
		source := filepath.Join(t.Root, f.Path)
		if _, err := t.Files.Lstat(source); err != nil {
			paths[source] = filepath.Join(t.Root, f.NewPath)
		}
	}
	return paths
}
