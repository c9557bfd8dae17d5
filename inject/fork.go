package inject

import (
	"context"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// SubagentRules say how a sub-agent's conversation differs from a new one.
type SubagentRules struct {
	// Named holds the sub-agents that start otherwise than the general one.
	Named map[string]Subagent
	// PreloadHidden lets a sub-agent start with a skill that is hidden from the model.
	PreloadHidden bool
	// With ShareRevealed, a skill that one side reveals is known to both. With ShareFired,
	// a rule fires once for both together.
	ShareRevealed, ShareFired bool
}

// A Subagent is what a sub-agent starts with. The zero value is the general one.
type Subagent struct {
	// NoInstructions leaves out the opening instruction files and the index of rules.
	// With KeepManaged, the managed ones stay.
	NoInstructions, KeepManaged bool
	// NoSkillTool leaves out the catalog, and no touch reveals a skill.
	NoSkillTool bool
	// Skills are sent whole, in this order. A name that reaches no skill is skipped.
	Skills []string
}

// Fork starts the conversation of the general sub-agent. It inherits the selection and the
// delivery, but has seen none of the parent's text. See [SubagentRules] for what else they share.
func (c *Conversation) Fork() *Conversation { return c.ForkAs("") }

// ForkAs is Fork for one of the agent's built-in or custom sub-agents. A name that the profile
// does not know stands for the general one.
func (c *Conversation) ForkAs(agent string) *Conversation {
	child := &state{agent: agent, options: c.load().options}
	if rules := c.lib.config().Rules.Subagents; rules.ShareRevealed || rules.ShareFired {
		child.parent = c
	}
	child.choose(c.Selection())
	return &Conversation{lib: c.lib, state: child, start: child}
}

func (t *turn) subagent() Subagent { return t.cfg.Rules.Subagents.Named[t.agent] }

// withholds reports whether s is an instruction file or a rule that the sub-agent does not start with.
func (a Subagent) withholds(s *skill.Skill) bool {
	return a.NoInstructions && isInstructions(s) && (!a.KeepManaged || s.ID.Level() != skill.LevelManaged)
}

// preloaded returns the skills that the sub-agent starts with.
func (t *turn) preloaded() (skills []*skill.Skill) {
	mayLoad := func(s *skill.Skill) bool { return t.cfg.Rules.Subagents.PreloadHidden || !t.cfg.hiddenFromModel(s) }
	for _, name := range t.subagent().Skills {
		found := t.candidates(name)
		at := slices.IndexFunc(found, mayLoad)
		if at >= 0 && !t.inPrompt(found[at]) && !slices.Contains(skills, found[at]) {
			skills = append(skills, found[at])
		}
	}
	return skills
}

// A fork reads from its parent before each turn, and writes to it afterwards. So a parent
// holds no fork in memory, and locks are only ever taken from a fork upwards.

func (t *turn) takeFromParent() error {
	if t.parent == nil {
		return nil
	}
	parent, err := t.snap.begin(t.ctx, t.parent.load())
	if err != nil {
		return err
	}
	t.takeShared(parent)
	return nil
}

func (t *turn) giveToParent() {
	if t.parent == nil {
		return
	}
	// The fork's turn has been kept. This one fails only if a sub-folder can no longer be read.
	_, _ = t.parent.update(context.WithoutCancel(t.ctx), t.snap, func(parent *turn) error {
		parent.takeShared(t)
		return nil
	})
}

func (t *turn) takeShared(from *turn) {
	rules := t.cfg.Rules.Subagents
	if rules.ShareFired {
		for _, v := range from.versions {
			if v.Digest == "" { // it fires again after a reload
				t.setVersion(v)
			}
		}
		for _, key := range from.fired {
			t.markFired(key)
		}
	}
	if !rules.ShareRevealed {
		return
	}
	for key := range from.revealed {
		if !t.revealed[key] {
			t.revealed = with(t.revealed, key, true)
		}
	}
	for _, dir := range from.folders {
		t.rememberFolder(dir)
	}
	for _, s := range from.nested {
		if !slices.ContainsFunc(t.nested, func(own *skill.Skill) bool { return own.Key == s.Key }) {
			t.nested = replaceByKey(t.nested, s)
		}
	}
	t.indexRevealed()
}
