package audit

import (
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// This file finds where a file outside the project, or a namesake, gets in a text's way.

// AtHome returns a profile that loads only what an agent finds through the user's home folder.
func AtHome(profile skillcue.Profile) skillcue.Profile {
	settings := profile.Settings
	profile.Settings = func(setup *profiles.Setup) {
		if settings != nil {
			settings(setup)
		}
		isElsewhere := func(p loader.Pass) bool { return !slices.Contains(p.Levels, loader.Home) }
		setup.Layout.Passes = slices.DeleteFunc(slices.Clone(setup.Layout.Passes), isElsewhere)
		for i := range setup.Layout.Passes {
			setup.Layout.Passes[i].Levels = []loader.Level{loader.Home}
		}
	}
	return profile
}

func (j *judge) isPersonal(source string) bool {
	return source != "" && !fspath.Within(j.Project(), source)
}

// checkPersonalCopy finds a rule that the agent also has from the user's own files. Such a copy
// never counts as the rule's delivery, since teammates lack it.
func (j *judge) checkPersonalCopy(d *Delivery, t *content) {
	if d.Verdict != Once || t.Format == skill.AgentSkill || len(t.words) < minQuoted {
		return
	}
	for _, c := range j.held.personal {
		if c.words == t.words && isTheSameSubject(c, t) {
			d.Verdict, d.Personal, d.Carriers = Twice, true, append(d.Carriers, c.Source)
			d.Cause = "the text also stands in your own " + c.Source
			d.Remedy = byHand("remove your own copy, unless other projects need it")
		}
	}
}

// withNamesakes marks the skills that the agent loads side by side under one name, and warns of.
// Those that are all the user's own get a delivery too, since they spoil the name in this project as well.
func (j *judge) withNamesakes(deliveries []Delivery) []Delivery {
	for _, warning := range j.Inventory.Diagnostics {
		if warning.Code != skill.CodeShadowed {
			continue
		}
		all := j.Inventory.Skills
		at := slices.IndexFunc(all, func(s *skill.Skill) bool { return s.Source == warning.Path })
		if at < 0 {
			continue
		}
		var files []string
		for _, s := range all {
			if s.Name == all[at].Name && j.outcomes[s.Source].Status.Loads() {
				files = append(files, s.Source)
			}
		}
		isNamesake := func(source string) bool { return slices.Contains(files, source) }
		i := slices.IndexFunc(deliveries, func(d Delivery) bool { return slices.ContainsFunc(d.Carriers, isNamesake) })
		if len(files) < 2 || i >= 0 && deliveries[i].Verdict == Twice {
			continue
		}
		if i < 0 {
			i, deliveries = len(deliveries), append(deliveries, Delivery{Skill: all[at], Source: warning.Path})
		}
		d := &deliveries[i]
		d.Verdict, d.Cause, d.Remedy, d.Carriers = Twice, warning.Message, byHand(warning.Remedy), files
		d.Code, d.Faulty, d.ByHook, d.Personal = warning.Code, true, false, slices.ContainsFunc(files, j.isPersonal)
	}
	return deliveries
}
