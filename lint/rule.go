package lint

import (
	"context"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// A Rule is one kind of finding.
type Rule struct {
	Code skill.Code // stable; it is what users disable
	// Severity is that of most of its findings. Explanation names any other.
	Severity skill.Severity
	// Summary is one line of plain text. Explanation says why it matters, and Remedy
	// what to do, in lower case as the end of a message.
	Summary, Explanation, Remedy string
	// Run reports findings through the pass. Its error means that the rule itself
	// failed. It is nil for a code that the engine reports by itself.
	Run func(context.Context, *Pass) error
	// Mend, if set, offers a fix for one of the rule's findings.
	Mend func(Draft) (Fix, bool)
	// OptIn is set on a rule that runs only if [Options].Enable names it.
	OptIn bool
}

// A group is the rules under one heading of the reference.
type group struct {
	title string
	rules []Rule
}

func groups() []group {
	return []group{
		{"The Agent Skills specification", specRules()},
		{"Triggers", slices.Concat(keywordRules(), globRules(), callRules(), []Rule{meantRule(), unreachableRule()})},
		{"Descriptions", descriptionRules()},
		{"Cost", costRules()},
		{"Bodies", append(bodyRules(), invisibleRule())},
		{"What goes stale", slices.Concat(pathRules(), []Rule{scriptRule()}, nameRules(), []Rule{subagentRule()})},
		{"Damage and drift", append(damageRules(), driftRule(), ignoredRule())},
		{"Vetting", vettingRules()},
		{"Dead fields and places", deadRules()},
		{"Across agents", append([]Rule{portableRule()}, agentRules()...)},
		{"Loading", loadingRules()},
		{"During a conversation", conversationRules()},
	}
}

// Rules returns the built-in rules, and an entry for each code of package skill.
func Rules() []Rule {
	var rules []Rule
	for _, g := range groups() {
		rules = append(rules, g.rules...)
	}
	return rules
}

// each makes a rule's Run from a check that looks at one skill at a time.
func each(check func(*Pass, *skill.Skill)) func(context.Context, *Pass) error {
	return func(ctx context.Context, p *Pass) error {
		for _, s := range p.Skills {
			if ctx.Err() == nil && p.Wants(s) {
				check(p, s)
			}
		}
		return ctx.Err()
	}
}

// eachAgentSkill is [each] for the files called SKILL.md.
func eachAgentSkill(check func(*Pass, *skill.Skill)) func(context.Context, *Pass) error {
	return each(func(p *Pass, s *skill.Skill) {
		if s.Format == skill.AgentSkill {
			check(p, s)
		}
	})
}
