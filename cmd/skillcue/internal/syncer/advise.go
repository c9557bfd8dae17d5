package syncer

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/audit"
)

// This file turns what a trial has shown into remedies.

// An obstacle is why sync does not bring a text to an agent.
type obstacle struct {
	why      string
	decision string // what a person can do about it; if empty, the hook is what is left
	full     string // the agent whose catalog has no room, if that is why
}

func (o obstacle) remedy(agent string, d audit.Delivery) audit.Remedy {
	remedy := d.HookRemedy(agent)
	if o.decision != "" {
		remedy = audit.Remedy{Action: audit.Edit, Text: o.decision}
	}
	remedy.Obstacle = o.why
	return remedy
}

// ends reports whether after is rid of what before falls short by. A description that the
// agent withholds from all skills is another matter.
func ends(before, after audit.Delivery) bool {
	return after.IsSound() || after.Verdict == audit.Cut && before.Verdict != audit.Cut
}

// explained returns the audits with what sync has learnt in place of the advice to run it.
func (t *trial) explained() []audit.Audit {
	for _, a := range t.audits {
		for i, d := range a.Deliveries {
			key := need{a.Agent, t.rel(d.Source)}
			switch o := t.obstacles[key]; {
			case d.IsSound():
			case t.metByMoves[key]:
				a.Deliveries[i].Remedy = audit.Remedy{Action: audit.Move}
			case d.Remedy.Action == audit.Sync || o.decision != "" && isUnread(d):
				a.Deliveries[i].Remedy = o.remedy(a.Agent, d)
			case isUnread(d):
				a.Deliveries[i].Remedy.Obstacle = o.why
			}
		}
	}
	return t.audits
}

// maxAdvised bounds the texts for which a remedy is tried. A plan takes many loads of them all, and
// a command that only reports must stay quick.
const maxAdvised = 150

// IsTooLargeToAdvise reports whether a project is past the size at which remedies are tried.
func IsTooLargeToAdvise(audits []audit.Audit) bool {
	return slices.ContainsFunc(audits, func(a audit.Audit) bool { return len(a.Deliveries) > maxAdvised })
}

// isOpen reports whether a remedy leaves open whether sync helps.
func isOpen(d audit.Delivery) bool { return !d.IsSound() && d.Remedy.Action == audit.Sync }

// leaveUntried makes each open remedy say that it was not tried.
func leaveUntried(audits []audit.Audit) {
	untried := fmt.Sprintf("decide from the plan that skillcue sync prints; "+
		"with over %d skills and rules, it is not tried for this report", maxAdvised)
	for _, a := range audits {
		for i, d := range a.Deliveries {
			if isOpen(d) {
				a.Deliveries[i].Remedy = audit.Remedy{Action: audit.Edit, Text: untried}
			}
		}
	}
}

// Advise settles each remedy of the audits that leaves open whether sync helps. It becomes the command
// that ends the fault, with flags added to it, or else says what is in the way. Advise makes
// one plan, and none if there is no such remedy.
func Advise(ctx context.Context, opts Options, flags string, audits []audit.Audit) error {
	if !slices.ContainsFunc(audits, func(a audit.Audit) bool { return slices.ContainsFunc(a.Deliveries, isOpen) }) {
		return nil
	}
	if IsTooLargeToAdvise(audits) {
		leaveUntried(audits)
		return ctx.Err()
	}
	plan, err := New(ctx, opts)
	for _, a := range audits {
		var before, after map[string]audit.Delivery
		if err == nil {
			at := slices.IndexFunc(plan.After, func(other audit.Audit) bool { return other.Agent == a.Agent })
			before, after = bySource(plan.Before[at]), bySource(plan.After[at])
		}
		for i, d := range a.Deliveries {
			switch remedy := &a.Deliveries[i].Remedy; {
			case !isOpen(d):
			case err != nil:
				*remedy = obstacle{why: "it fails: " + err.Error()}.remedy(a.Agent, d)
			case before[d.Source].Verdict != d.Verdict:
				*remedy = obstacle{why: "it serves agents that start at the project's root"}.remedy(a.Agent, d)
			default:
				*remedy = plan.remedy(a.Agent, d, after[d.Source], flags)
			}
		}
	}
	return ctx.Err()
}

// remedy says what to do about d, which the plan would turn into after.
func (p *Plan) remedy(agent string, d, after audit.Delivery, flags string) audit.Remedy {
	for _, step := range p.Steps {
		isAbout := func(carrier string) bool {
			return strings.Contains(filepath.ToSlash(carrier)+"/", "/"+step.Path+"/")
		}
		if step.IsStuck() && slices.ContainsFunc(slices.Concat(d.Carriers, after.Carriers), isAbout) {
			const decision = "decide about that file, as skillcue sync describes"
			return obstacle{why: "it may not change " + step.Path, decision: decision}.remedy(agent, d)
		}
	}
	switch {
	case after.Source == "" || ends(d, after): // with no delivery, the agent is no longer owed the text
		return audit.Remedy{Action: audit.Sync, Command: "skillcue sync --write" + flags}
	case after.Remedy.Action == audit.Move:
		after.Remedy.Command = "skillcue sync --move --write" + flags
	case after.Verdict != d.Verdict:
		after.Remedy.Obstacle = "even then " + after.Cause
	}
	return after.Remedy
}
