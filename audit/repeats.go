package audit

import (
	"slices"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// adviseOnRepeats gives a remedy to each text that arrives twice, and has none yet.
func adviseOnRepeats(audits []Audit, base *View) {
	ofText := map[string][]Audit{} // the audits, cut down to one text
	for _, a := range audits {
		for _, d := range a.Deliveries {
			ofText[d.Source] = append(ofText[d.Source], Audit{Agent: a.Agent, Deliveries: []Delivery{d}})
		}
	}
	for _, a := range audits {
		for i, d := range a.Deliveries {
			if d.Verdict == Twice && d.Remedy.Action == "" {
				a.Deliveries[i].Remedy = byHand(base.endRepeat(d, ofText[d.Source]))
			}
		}
	}
}

// endRepeat names the edit that leaves one of the carriers of d, if [Harms] finds nobody worse off
// for it. Otherwise it says who stands in the way.
func (v *View) endRepeat(d Delivery, audits []Audit) string {
	const decide = "decide whether to accept the repeat, since "
	if areOneFile(d.held) {
		// An agent may put an import's text into the importing file, so only the file itself is sure to stay.
		harmed := harmedWithout(audits, func(c *content) bool { return c.needsImport || c.Source != d.held[0].Source })
		isImport := func(r markdown.Reference) bool { return r.IsImport }
		switch {
		case harmed != nil:
			return decide + "the import is needed by " + phrase.List(harmed, 3)
		case len(audits) > 1 && slices.ContainsFunc(markdown.References(d.Skill.Body), isImport):
			return decide + "another agent may need the import for the files that this one imports"
		}
		return "remove the import, which no agent in use needs"
	}
	var needing []string
	for _, kept := range d.held {
		others := lists.Keep(d.held, func(c *content) bool { return c != kept })
		harmed := harmedWithout(audits, func(c *content) bool {
			// Sync takes its copies away with their source.
			isGone := func(o *content) bool { return o.real == c.real || c.isOutput && o.Source == d.Source }
			return slices.ContainsFunc(others, isGone)
		})
		if harmed == nil {
			return "keep it only in " + v.nameAmong(kept, others) + ", which costs no agent in use anything"
		}
		needing = append(needing, harmed...)
	}
	needing = slices.Compact(slices.Sorted(slices.Values(needing)))
	return decide + "none of the copies can go without a cost to " + phrase.List(needing, 3)
}

// isSparedRule reports whether the agent finds a file among its rules, and skips it only since it has it already.
func (v *View) isSparedRule(source string) bool {
	isItsPlace := func(p legacy.Place) bool { return v.placeOf(source) == place{path: p.Path} }
	isSpared := func(s skill.Skipped) bool { return s.Source == source && s.Reason == skill.Duplicate }
	return slices.ContainsFunc(v.RulePlaces(), isItsPlace) && slices.ContainsFunc(v.Inventory.Skipped, isSpared)
}

func areOneFile(carriers []*content) bool {
	return !slices.ContainsFunc(carriers, func(c *content) bool { return c.Source != carriers[0].Source })
}

// nameAmong returns the place of c, or its path if one of the others stands there too.
func (v *View) nameAmong(c *content, others []*content) string {
	place := v.placeOf(c.Source)
	if slices.ContainsFunc(others, func(o *content) bool { return v.placeOf(o.Source) == place }) {
		return c.Source
	}
	return place.String()
}

// harmedWithout returns the agents that are worse off once some carriers lack the one text of the audits.
func harmedWithout(audits []Audit, isGone func(*content) bool) (agents []string) {
	after := lists.Map(audits, func(a Audit) Audit {
		d := a.Deliveries[0]
		switch left := slices.DeleteFunc(slices.Clone(d.held), isGone); {
		case len(left) == len(d.held):
		case len(left) == 0:
			d.Verdict = Lost
		case len(left) == 1 && scopeOf(left[0].Skill) != scopeOf(d.Skill):
			d.Verdict, d.Widened = Rescoped, left[0].Kind == skill.Always
		}
		return Audit{Agent: a.Agent, Deliveries: []Delivery{d}}
	})
	for _, h := range Harms(audits, after, nil) {
		agents = append(agents, h.Agent)
	}
	return agents
}
