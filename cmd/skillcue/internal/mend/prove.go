package mend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/compare"
	"github.com/skillcue/skillcue/internal/fspath"
)

// prove gives a refusal to each file whose fixes must not be kept.
func (t *trial) prove(ctx context.Context) error {
	var candidates []*File
	for _, f := range t.files {
		f.Refusal = cmp.Or(f.Refusal, t.unended(f))
		if f.Refusal == "" {
			candidates = append(candidates, f)
		}
	}
	if err := t.showAll(t.files, false); err != nil {
		return err
	}
	return t.keep(ctx, candidates)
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

// keep adds files to those that are fixed in the mirror. If an agent then loses something,
// it takes them back and tries each half.
func (t *trial) keep(ctx context.Context, files []*File) error {
	if len(files) == 0 {
		return nil
	}
	if err := t.showAll(files, true); err != nil {
		return err
	}
	loss, err := t.firstLoss(ctx)
	if err != nil || loss == "" {
		return err
	}
	if err := t.showAll(files, false); err != nil {
		return err
	}
	if len(files) == 1 {
		files[0].Refusal = loss
		return nil
	}
	if err := t.keep(ctx, files[:len(files)/2]); err != nil {
		return err
	}
	return t.keep(ctx, files[len(files)/2:])
}

// firstLoss describes something that an agent had at the start and has no longer, or returns "".
func (t *trial) firstLoss(ctx context.Context) (string, error) {
	audits, err := t.audit(ctx)
	if err != nil {
		return "", err
	}
	for i, before := range t.before {
		now := map[string]compare.Delivery{}
		for _, d := range audits[i].Deliveries {
			now[d.Source] = d
			for _, carrier := range d.Carriers {
				now[carrier] = d
			}
		}
		for _, had := range before.Deliveries {
			if slices.ContainsFunc(had.Carriers, func(file string) bool { return t.synced.IsCopy(t.Root, file) }) {
				continue // it is out of date only until the next sync
			}
			has, isThere := now[t.renamed(had.Source)]
			isGone := had.Verdict != compare.Lost && (!isThere || has.Verdict == compare.Lost)
			// With a changed scope, the author now means something else, so only its absence is a loss.
			if isGone || isThere && has.Skill.Kind == had.Skill.Kind && has.IsWorse(had) {
				name, _ := fspath.Rel(t.Root, had.Source)
				return t.OutOf(fmt.Sprintf("%s would be worse off for %s: %s", before.Agent, name, cmp.Or(has.Cause, "another file would hide it"))), nil
			}
		}
		if before.Refusal == "" && audits[i].Refusal != "" {
			return before.Agent + " would not start: " + t.OutOf(audits[i].Refusal), nil
		}
	}
	return "", nil
}

// renamed returns where a file of the start is in the mirror now.
func (t *trial) renamed(source string) string {
	for _, f := range t.files {
		if _, err := os.Lstat(source); filepath.Join(t.Root, f.Path) == source && err != nil {
			return filepath.Join(t.Root, f.NewPath)
		}
	}
	return source
}
