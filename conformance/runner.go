package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// DefaultTimeout is the default of [Runner.Timeout].
const DefaultTimeout = 30 * time.Second

// A Runner plays cases against an implementation, one after another.
type Runner struct {
	Implementation Implementation // required

	// Profile and Only, where not empty, choose the cases of that profile and those
	// whose id contains that text. The other cases are not in the report.
	Profile string
	Only    string

	// Portable leaves out what only skillcue promises: the diagnostics in each want,
	// and the cases of origin "decided".
	Portable bool

	// KnownFailures are the ids of cases that should fail. They still run, and one
	// that passes fails the run. A broken case is never excused.
	KnownFailures []string

	// Timeout is the time allowed for each reply, start-up included. Zero means
	// [DefaultTimeout].
	Timeout time.Duration
}

// Run plays the cases. Failed cases are in the report. An error means that the run
// itself failed: no case was chosen, ctx ended, or the implementation cannot be
// started or answers nothing at all. The report then holds the cases finished so far.
func (r Runner) Run(ctx context.Context, cases []Case) (Report, error) {
	report := Report{Results: []Result{}, Scores: map[Level]Score{}, UnknownIDs: r.unknownIDs(cases)}
	if r.Implementation == nil {
		return report, errors.New("the runner has no implementation")
	}
	if r.Timeout < 0 {
		return report, fmt.Errorf("the timeout %s is negative", r.Timeout)
	}
	chosen, err := r.choose(cases)
	if err != nil {
		return report, err
	}
	p := player{impl: r.Implementation, portable: r.Portable, timeout: cmp.Or(r.Timeout, DefaultTimeout)}
	for _, c := range chosen {
		v, err := r.judge(ctx, &p, c)
		if err != nil {
			return report, err
		}
		report.add(c, v)
	}
	return report, nil
}

func (r Runner) judge(ctx context.Context, p *player, c Case) (verdict, error) {
	switch {
	case c.Err != nil:
		return verdict{BrokenCase, c.Err.Error()}, nil //nolint:nilerr // a broken case does not end the run
	case len(c.steps) == 0:
		return verdict{BrokenCase, "the case has no steps"}, nil
	case r.skips(c):
		return verdict{Skipped, "the case is skillcue's own ruling"}, nil
	}
	v, err := p.play(ctx, c)
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return v, err
	}
	switch {
	case v.outcome == BrokenCase || v.outcome == Unsupported || !slices.Contains(r.KnownFailures, c.ID):
		return v, nil
	case v.outcome == Pass:
		return verdict{NowPasses, "remove it from the known failures"}, nil
	default:
		return verdict{KnownFailure, fmt.Sprintf("%s: %s", v.outcome, v.message)}, nil
	}
}

func (r Runner) skips(c Case) bool { return r.Portable && c.Err == nil && c.Origin == originDecided }

// choose applies the filters. A case too broken to show its profile or id might
// have been chosen, so it stays.
func (r Runner) choose(cases []Case) ([]Case, error) {
	if len(cases) == 0 {
		return nil, errors.New("there are no cases to run")
	}
	chosen := slices.Clone(cases)
	markDuplicates(chosen)
	profiles := map[string]bool{}
	chosen = slices.DeleteFunc(chosen, func(c Case) bool {
		profiles[c.Profile] = true
		return r.Profile != "" && c.Profile != "" && c.Profile != r.Profile
	})
	if len(chosen) == 0 {
		known := slices.Sorted(maps.Keys(profiles))
		return nil, fmt.Errorf("no case has the profile %q; the cases have %q", r.Profile, known)
	}
	chosen = slices.DeleteFunc(chosen, func(c Case) bool { return c.ID != "" && !strings.Contains(c.ID, r.Only) })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no chosen case has %q in its id", r.Only)
	}
	if !slices.ContainsFunc(chosen, func(c Case) bool { return !r.skips(c) }) {
		return nil, fmt.Errorf("portable mode leaves out every chosen case: their origin is %q", originDecided)
	}
	return chosen, nil
}

func (r Runner) unknownIDs(cases []Case) []string {
	seen := map[string]bool{}
	for _, c := range cases {
		seen[c.ID] = true
	}
	unknown := []string{}
	for _, id := range r.KnownFailures {
		if !seen[id] {
			seen[id] = true
			unknown = append(unknown, id)
		}
	}
	return unknown
}
