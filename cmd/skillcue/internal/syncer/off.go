package syncer

import (
	"context"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/skill"
)

// findOff notes what the project's settings turn off. A text stays off for the agent whose
// settings say so, and for all agents if none of them has it today.
func (t *trial) findOff(ctx context.Context) error {
	views, err := t.LookAll(ctx, t.opts.Load, skillcue.Profiles()...)
	t.off = map[need]string{}
	for _, v := range views {
		for _, s := range v.Inventory.Skipped {
			hasIt := func(a audit.Audit) bool { return len(bySource(a)[s.Source].Carriers) > 0 }
			for _, a := range t.audits {
				isItsOwn := a.Agent == v.Profile().Name
				if s.Reason == skill.Disabled && (isItsOwn || !slices.ContainsFunc(t.audits, hasIt)) {
					t.off[need{a.Agent, t.rel(s.Source)}] = "it stays off: " + s.Cause.Message
				}
			}
		}
	}
	return err
}

// isOff reports whether a file is off for some agent. Settings find it by its path, so it must not move.
func (t *trial) isOff(source string) bool {
	return slices.ContainsFunc(t.audits, func(a audit.Audit) bool { return t.off[need{a.Agent, source}] != "" })
}

// turnedOn says for each file which limit the additions would lift.
func (t *trial) turnedOn(views []*audit.View, audits []audit.Audit) map[string]string {
	lifted := map[string]string{}
	for i, a := range audits {
		before := bySource(t.audits[i])
		for _, d := range a.Deliveries {
			isOffered := func(s *skill.Skill) bool {
				return s.Kind == skill.OnDemand && !s.DisableModelInvocation && slices.Contains(d.Carriers, s.Source)
			}
			switch source := t.rel(d.Source); {
			case len(d.Carriers) == 0 || len(before[d.Source].Carriers) > 0:
			case t.off[need{a.Agent, source}] != "":
				lifted[source] = t.off[need{a.Agent, source}]
			case d.Skill.DisableModelInvocation && slices.ContainsFunc(views[i].Inventory.Skills, isOffered):
				lifted[source] = "only a user may invoke it, but " + a.Agent + " would offer it to the model"
			}
		}
	}
	return lifted
}
