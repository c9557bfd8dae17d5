package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mend"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/syncer"
	"github.com/skillcue/skillcue/lint"
)

// This file tries a command before a remedy names it.

// advise settles which of the audits' faults sync or lint --fix would end.
func (f *loadFlags) advise(ctx context.Context, load skillcue.Options, audits []audit.Audit) error {
	return errors.Join(f.adviseSync(ctx, load, audits), f.adviseFix(ctx, load, audits))
}

// plain returns the flags of a command that names no agent.
func (f *loadFlags) plain() *loadFlags {
	plain := *f
	plain.agents, plain.profiles = nil, nil
	return &plain
}

// adviseSync asks the sync that the user would run next. The command names its agents only if
// it would else leave out one of the audits'.
func (f *loadFlags) adviseSync(ctx context.Context, load skillcue.Options, audits []audit.Audit) error {
	agents, _ := f.plain().usedAgents(load.Workdir) // sync would fail too, and the remedy then says why
	names, flags := profileNames(agents), ""
	for _, a := range audits {
		if !slices.Contains(names, a.Agent) && a.Agent != skillcue.Universal().Name {
			names = append(names, a.Agent)
			flags = " --agents " + strings.Join(names, ",")
		}
	}
	agents, err := config.Agents(names)
	if err != nil {
		return err
	}
	return syncer.Advise(ctx, syncer.Options{Load: load, Agents: agents, CopyAsBefore: true}, flags, audits)
}

// adviseFix names lint --fix for the faults that it would mend.
func (f *loadFlags) adviseFix(ctx context.Context, load skillcue.Options, audits []audit.Audit) error {
	var faulty []*audit.Delivery
	rules := lint.Rules()
	for _, a := range audits {
		for i, d := range a.Deliveries {
			hasFix := func(r lint.Rule) bool { return r.Code == d.Code && r.Mend != nil }
			mayHaveFix := d.Faulty && (d.Code == "" || slices.ContainsFunc(rules, hasFix))
			if mayHaveFix && !d.IsSound() && d.Remedy.Command == "" {
				faulty = append(faulty, &a.Deliveries[i])
			}
		}
	}
	if faulty == nil || syncer.IsTooLargeToAdvise(audits) {
		return nil
	}
	if f.profile != "" {
		load.Profile = skillcue.Universal()
	}
	plain := &lintFlags{loadFlags: f.plain()}
	opts, err := plain.withSettings(lint.Options{Load: load, Spec: f.config.Lint.Spec}, plain.loadFlags)
	if err != nil {
		return err
	}
	plan, err := mend.New(ctx, opts, false)
	if err != nil {
		return ctx.Err() // a fix that fails is not advised
	}
	for _, d := range faulty {
		isMended := func(file *mend.File) bool {
			return file.Refusal == "" && filepath.Join(plan.Project, file.Path) == d.Source && file.Answers(d.Code)
		}
		if slices.ContainsFunc(plan.Files, isMended) {
			d.Remedy = audit.Remedy{Action: audit.Fix}
		}
	}
	return nil
}
