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
