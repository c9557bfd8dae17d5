package inject

import (
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// This file answers which skills a conversation has, and by what names.

// standing reports whether s is an instruction file or the like, which a
// selection neither adds nor removes.
func standing(s *skill.Skill) bool { return s.Format == skill.Instructions || s.Anonymous }

func (t *turn) chosen(s *skill.Skill) bool {
	switch {
	case s.Unavailable != "":
		return false
	case standing(s) || s.Below != "":
		return true
	case t.selected != nil:
		return t.isChosen[s.ID]
	}
	return !t.cfg.Rules.Selection.BuiltinOptIn || s.ID.Level() != skill.LevelBuiltin
}

// gated reports whether s is meant for another vendor's models.
func (t *turn) gated(s *skill.Skill) bool {
	return t.cfg.Family != "" && len(s.Vendors) > 0 && !slices.Contains(s.Vendors, t.cfg.Family)
}

func (t *turn) revealable(s *skill.Skill) bool {
	return t.cfg.Rules.Touch.Reveal && s.Kind == skill.Path && s.Format == skill.AgentSkill
}

// known reports whether the conversation knows of s by now.
func (t *turn) known(s *skill.Skill) bool {
	return t.chosen(s) && (!t.revealable(s) || t.revealed[s.Key])
}

func (t *turn) hiddenFromModel(s *skill.Skill) bool {
	return s.DisableModelInvocation || slices.Contains(t.cfg.Catalog.UserOnly, s.Name)
}

// inPrompt reports whether the whole body of s belongs in the system prompt.
func (t *turn) inPrompt(s *skill.Skill) bool {
	return s.Kind == skill.Always || t.delivery == Inline && s.Kind == skill.OnDemand && !t.hiddenFromModel(s)
}

// nameOf returns what s is called now: a revealed skill of a sub-folder takes that
// folder into its name once it has a namesake.
func (t *turn) nameOf(s *skill.Skill) string {
	namesake := func(other *skill.Skill) bool { return other.Name == s.Name && other.Key != s.Key && t.known(other) }
	if s.Below != "" && t.revealable(s) && (slices.ContainsFunc(t.snap.byName[s.Name], namesake) || slices.ContainsFunc(t.nested, namesake)) {
		return s.Below + ":" + s.Name
	}
	return s.Name
}

func (t *turn) callable(s *skill.Skill) bool {
	if t.cfg.Rules.Invocation.OnDemandOnly && t.delivery == Inline {
		return false
	}
	return t.known(s) && !s.Anonymous
}

// candidates returns the skills that answer to name, in order of precedence.
func (t *turn) candidates(name string) []*skill.Skill {
	pick := func(loaded []*skill.Skill, called func(*skill.Skill) string) []*skill.Skill {
		return slices.DeleteFunc(slices.Concat(loaded, t.nested), func(s *skill.Skill) bool {
			return name == "" || called(s) != name || !t.callable(s)
		})
	}
	if found := pick(t.snap.byName[name], t.nameOf); len(found) > 0 {
		return found
	}
	return pick(t.snap.byAlias[name], func(s *skill.Skill) string { return s.Alias })
}

// invocableNames returns the names that the model may call, sorted.
func (t *turn) invocableNames() []string {
	var names []string
	for _, s := range slices.Concat(t.snap.Skills, t.nested) {
		if t.callable(s) && !t.hiddenFromModel(s) {
			names = append(names, t.nameOf(s))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
