package inject

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// A Lookup finds the skills that a call's name reaches, best first. The conversation
// then checks that the caller may invoke one. It may be called from many goroutines at once.
type Lookup interface {
	Lookup(name string, by Caller, skills Roster) []*skill.Skill
}

func (t *turn) lookUp(name string, by Caller) []*skill.Skill {
	rules := t.cfg.Rules.Invocation
	if rules.Lookup != nil {
		return rules.Lookup.Lookup(name, by, Roster{t})
	}
	name = text.Trim(name)
	found := t.candidates(name)
	if len(found) == 0 && rules.Slash {
		return t.candidates(strings.TrimPrefix(name, "/"))
	}
	return found
}

const forModelAlone = "Skill '%s' is for the model alone (user-invocable: false)."

// maxSuggestions bounds the names in the error for an unknown skill.
const maxSuggestions = 500

func (t *turn) resolve(name string, by Caller) (*skill.Skill, error) {
	found := t.lookUp(name, by)
	name = text.Trim(name)
	syntax := t.cfg.Rules.Invocation.Mentions
	switch {
	case by == ByModel && t.subagent().NoSkillTool:
		return nil, refuse(NotInvocable, "The sub-agent '%s' has no skill tool.", t.agent)
	case len(found) == 0:
		names := t.invocableNames()
		if len(names) > maxSuggestions {
			names = append(names[:maxSuggestions], text.Ellipsis)
		}
		return nil, refuse(UnknownSkill, "There is no skill '%s'. Skills that can be invoked: %s.",
			text.HeadRunes(name, 200), cmp.Or(strings.Join(names, ", "), "none"))
	case by == ByUser && syntax != nil && found[0].DisableUserInvocation:
		return nil, refuse(NotInvocable, forModelAlone, name)
	case by == ByUser && syntax != nil:
		return found[0], nil
	}
	isOpen := func(s *skill.Skill) bool { return !t.cfg.hiddenFromModel(s) || t.offered.has(s.Key) }
	at := slices.IndexFunc(found, isOpen)
	switch {
	case at >= 0:
		return found[at], nil
	case syntax != nil && found[0].Kind == skill.OnDemand:
		typed, _ := syntax.Spell(name)
		return nil, refuse(NotInvocable,
			"Skill '%s' cannot be invoked by the model. The user can ask for it with %s.", name, typed)
	}
	return nil, refuse(NotInvocable,
		"Skill '%s' cannot be invoked directly. It can only be activated by trigger matching.", name)
}
