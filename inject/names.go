package inject

import (
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// This file answers which skills a conversation has, and by what names.

// isInstructions reports whether s is an instruction file or the like, which a
// selection neither adds nor removes.
func isInstructions(s *skill.Skill) bool { return s.Format == skill.Instructions || s.Anonymous }

func (t *turn) chosen(s *skill.Skill) bool {
	switch {
	case s.Unavailable != "":
		return false
	case isInstructions(s) || s.Below != "":
		return true
	case t.selected != nil:
		return t.isChosen[s.ID]
	}
	return !t.cfg.Rules.Selection.BuiltinOptIn || s.ID.Level() != skill.LevelBuiltin
}

// gated reports whether s is meant for another vendor's models.
func (t *turn) gated(s *skill.Skill) bool {
	if len(s.Vendors) == 0 {
		return false
	}
	family := t.cfg.FamilyOf(t.cfg.Model)
	return family != "" && !slices.Contains(s.Vendors, family)
}

// known reports whether the conversation knows of s by now.
func (t *turn) known(s *skill.Skill) bool {
	return t.chosen(s) && (!t.cfg.revealable(s) || t.revealed[s.Key])
}

// inPrompt reports whether the whole body of s belongs in the system prompt.
func (t *turn) inPrompt(s *skill.Skill) bool {
	return s.Kind == skill.Always || t.delivery == Inline && s.Kind == skill.OnDemand && !t.cfg.hiddenFromModel(s)
}

// nameOf returns what s is called now: a revealed skill of a sub-folder takes that
// folder into its name once it has a namesake.
func (t *turn) nameOf(s *skill.Skill) string {
	if s.Below == "" || !t.cfg.revealable(s) {
		return s.Name
	}
	namesake := func(other *skill.Skill) bool { return other.Name == s.Name && other.Key != s.Key && t.known(other) }
	isTaken := slices.Contains(t.cfg.Rules.Invocation.TakenNames, s.Name)
	if isTaken || slices.ContainsFunc(t.snap.byName[s.Name], namesake) || slices.ContainsFunc(t.nested, namesake) {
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
	pick := func(loaded []*skill.Skill, answers func(*skill.Skill) bool) []*skill.Skill {
		return slices.DeleteFunc(slices.Concat(loaded, t.nested), func(s *skill.Skill) bool {
			return name == "" || !answers(s) || !t.callable(s)
		})
	}
	if found := pick(t.snap.byName[name], func(s *skill.Skill) bool { return t.nameOf(s) == name }); len(found) > 0 {
		return found
	}
	found := pick(t.snap.byAlias[name], func(s *skill.Skill) bool { return slices.Contains(aliasesOf(s), name) })
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(s *skill.Skill) bool { return s.Alias != name })
	}
	return found[:min(len(found), 1)] // the first takes an alias, even if it is hidden
}

func aliasesOf(s *skill.Skill) []string {
	if s.Alias == "" || slices.Contains(s.Aliases, s.Alias) {
		return s.Aliases
	}
	return append([]string{s.Alias}, s.Aliases...)
}

// A Roster is the skills that a conversation can be asked for now, hidden ones
// included. It is valid during the call that gave it.
type Roster struct{ turn *turn }

// Named returns the skills of exactly that name, or else of that alias, in order of precedence.
func (r Roster) Named(name string) []*skill.Skill { return r.turn.candidates(name) }

// All returns every skill, in order of precedence.
func (r Roster) All() []*skill.Skill {
	all := slices.Concat(r.turn.snap.Skills, r.turn.nested)
	return slices.DeleteFunc(all, func(s *skill.Skill) bool { return !r.turn.callable(s) })
}

// invocableNames returns the names that the model may call, sorted.
func (t *turn) invocableNames() []string {
	var names []string
	for _, s := range (Roster{t}).All() {
		if !t.cfg.hiddenFromModel(s) {
			names = append(names, t.nameOf(s))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
