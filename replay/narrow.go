package replay

import (
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/skill"
)

// Only returns a report of one skill, as it is after the change if there is a comparison.
// The counts of messages stay.
func (r *Report) Only(name string) *Report {
	narrow := *r.After()
	name = narrow.ownName(name)
	narrow.Outcome = narrow.only(name, r.Conversations)
	if narrow.Against != nil {
		c := *narrow.Against
		c.Outcome, c.Gained, c.Lost = c.only(name, r.Conversations), 0, 0
		c.TokenChange = narrow.Cost.Total - c.Cost.Total
		c.Changes = lists.Keep(c.Changes, func(change Change) bool { return change.Name == name })
		for _, change := range c.Changes {
			c.Gained, c.Lost = change.Gained, change.Lost
		}
		c.Verdict = verdict(c.Labels, narrow.Labels)
		narrow.Against = &c
	}
	narrow.Findings = findings(&narrow)
	return &narrow
}

// ownName returns the name of the skill that a label would mean by name.
func (o *Outcome) ownName(name string) string {
	name = strings.TrimPrefix(name, "/")
	own, unprefixed := name, name[strings.LastIndex(name, ":")+1:]
	for _, s := range o.Skills {
		if s.Name == name {
			return name
		}
		if path.Base(string(s.ID)) == name || s.Name == unprefixed || s.DeclaredName == name {
			own = s.Name
		}
	}
	return own
}

func (o *Outcome) only(name string, conversations int) Outcome {
	narrow := *o
	narrow.Skills = lists.Keep(o.Skills, func(s Skill) bool { return s.Name == name })
	narrow.Together = lists.Keep(o.Together, func(p Pair) bool { return slices.Contains(p.Skills[:], name) })
	narrow.Fires, narrow.Reached, narrow.OtherInvocations = 0, 0, nil
	narrow.Cost, narrow.Unused = Cost{}, nil
	narrow.NotOffered = lists.Keep(o.NotOffered, func(other string) bool { return other == name })
	for _, all := range o.Unused {
		own := lists.Keep(all.Each, func(r Removal) bool { return r.Skills[0] == name })
		narrow.Unused = append(narrow.Unused, own...)
	}
	for _, s := range narrow.Skills {
		narrow.Cost.add(s, conversations)
		narrow.Fires += s.Fires
		narrow.Reached = max(narrow.Reached, s.Conversations)
	}
	narrow.Diagnostics = lists.Keep(o.Diagnostics, func(d skill.Diagnostic) bool {
		isSource := func(s Skill) bool { return s.Source == d.Path }
		return len(narrow.Skills) == 0 || slices.ContainsFunc(narrow.Skills, isSource)
	})
	if o.Labels != nil {
		labels := Labels{Messages: o.Labels.Messages}
		labels.Skills = lists.Keep(o.Labels.Skills, func(s Score) bool { return s.Name == name })
		labels.Mistakes = lists.Keep(o.Labels.Mistakes, func(m Mistake) bool { return m.Skill == name })
		for _, s := range labels.Skills {
			labels.Total, labels.Total.Name = s, ""
		}
		narrow.Labels = &labels
	}
	if o.Ranking != nil {
		narrow.Ranking = o.Ranking.only(name)
	}
	return narrow
}

// add counts one skill's part of a project's cost.
func (c *Cost) add(s Skill, conversations int) {
	fired := 0
	for _, by := range s.Triggers {
		if by.Cause != ByChooser {
			fired += by.Tokens
		}
	}
	alwaysOn := share(s.AlwaysOnTokens, conversations)
	c.AlwaysOn += alwaysOn
	c.Catalog += float64(s.CatalogTokens)
	c.Fired += share(fired, conversations)
	c.Invoked += share(s.Tokens-fired, conversations)
	c.AllAlwaysOn += max(alwaysOn, float64(s.BodyTokens))
	c.Total = c.AlwaysOn + c.Catalog + c.Fired + c.Invoked
}
