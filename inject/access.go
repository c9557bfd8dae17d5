package inject

import (
	"slices"

	"github.com/skillcue/skillcue/skill"
)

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
