package inject

import (
	"context"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// A Member is a skill that a conversation has.
type Member struct {
	Skill *skill.Skill
	Name  string // what it is called in this conversation
	// ByModel and ByUser say whose call to Name would reach this skill now.
	ByModel, ByUser bool
}

// Members returns the conversation's skills in order of precedence, for a host
// that offers them in a menu. It changes no state and runs no command.
func (c *Conversation) Members(ctx context.Context) ([]Member, error) {
	t, err := c.look(ctx)
	if err != nil {
		return nil, err
	}
	var members []Member
	for _, s := range slices.Concat(t.snap.Skills, t.nested) {
		if !t.chosen(s) {
			continue
		}
		m := Member{Skill: s, Name: t.nameOf(s)}
		if t.callable(s) {
			forModel, _ := t.resolve(m.Name, ByModel)
			forUser, _ := t.resolve(m.Name, ByUser)
			m.ByModel, m.ByUser = forModel == s, forUser == s
		}
		members = append(members, m)
	}
	return members, nil
}

// AtRest says why each of skills, which a survey of the library gave, is or is not in the
// prompt with no message and no touch. A skill that waits for a trigger has [NoMatch].
// Unlike [Conversation.Explain], it reads no folder and words nothing.
func (c *Conversation) AtRest(ctx context.Context, skills []*skill.Skill) ([]Reason, error) {
	t, err := c.look(ctx)
	if err != nil {
		return nil, err
	}
	reasons := make([]Reason, len(skills))
	for i, s := range skills {
		reasons[i] = t.atRest(s)
	}
	return reasons, nil
}

func (t *turn) atRest(s *skill.Skill) Reason {
	switch {
	case s.Unavailable != "":
		return NotLoaded
	case !t.chosen(s):
		return NotSelected
	case t.gated(s):
		return VendorGated
	case t.inPrompt(s) || t.repeatsAlwaysOn(s):
		return AlwaysOn
	case s.Kind != skill.OnDemand:
		return NoMatch
	case t.cfg.hiddenFromModel(s):
		return UserDecides
	}
	return ModelDecides
}

// Access says how a profile lets a skill be asked for, in any conversation.
// [Conversation.Members] says which skill a name reaches in one conversation.
type Access struct {
	ByModel bool // the model may invoke it
	ByUser  bool // a message can name it
	// Waits is set if nobody can invoke it until a touch has put it in the catalog.
	Waits bool
}

// Access returns how one of the library's skills can be asked for.
func (lib *Library) Access(s *skill.Skill) Access { return lib.config().access(s) }

func (cfg *Config) access(s *skill.Skill) Access {
	usable := !s.Anonymous && s.Unavailable == ""
	return Access{
		ByModel: usable && !cfg.hiddenFromModel(s),
		ByUser:  usable && !s.DisableUserInvocation && cfg.Rules.Invocation.Mentions != nil,
		Waits:   cfg.revealable(s),
	}
}

func (cfg *Config) revealable(s *skill.Skill) bool {
	return s.RevealedAs != "" || cfg.Rules.Touch.Reveal && s.Kind == skill.Path && s.Format == skill.AgentSkill
}

func (cfg *Config) hiddenFromModel(s *skill.Skill) bool {
	return s.DisableModelInvocation || slices.Contains(cfg.Catalog.UserOnly, s.Name)
}
