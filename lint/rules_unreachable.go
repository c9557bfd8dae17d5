package lint

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

func unreachableRule() Rule {
	return Rule{
		Code: "unreachable", Severity: skill.Warning, Run: each(checkReachable),
		Summary: "A skill's keys cancel each other.",
		Explanation: "A trigger is also its own exception, all globs start with `!`, or a skill with no trigger " +
			"may be invoked by neither the model nor the user.",
		Remedy: "remove one of the two, or add what should bring it in",
	}
}

func checkReachable(p *Pass, s *skill.Skill) {
	excepted := map[string]bool{}
	for _, phrase := range s.TriggerExcept {
		excepted[trigger.Lower(phrase)] = true
	}
	for _, keyword := range s.Triggers {
		if excepted[trigger.Lower(keyword)] {
			p.Reportf(s, s.Line("trigger-except"), "the trigger %.80q is also an exception, so it never fires",
				skill.About(keyword))
		}
	}
	isPositive := func(glob string) bool { return !strings.HasPrefix(glob, "!") }
	if globs := ownGlobs(s); len(globs) > 0 && !slices.ContainsFunc(globs, isPositive) {
		p.Reportf(s, s.PathsLine(), "a glob that starts with ! only takes matches back, and there is no other")
	}
	if s.Kind == skill.OnDemand && s.DisableModelInvocation && s.DisableUserInvocation {
		p.Reportf(s, s.Line("user-invocable"), "it has no trigger, and neither the model nor the user may invoke it")
	}
}
