package inject

import (
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// callMatch returns the first match of one of the question's calls with s.
func (x *explainer) callMatch(s *skill.Skill) (CallMatch, bool) {
	at := slices.IndexFunc(x.calls, func(m CallMatch) bool { return m.Skill.ID == s.ID })
	if at < 0 {
		return CallMatch{}, false
	}
	return x.calls[at], true
}

// waitsForCall reports whether trigger-before says more about s than its other triggers do.
func (x *explainer) waitsForCall(s *skill.Skill) bool {
	_, matches := x.callMatch(s)
	onlyCalls := len(x.q.Calls) > 0 && x.q.Message == "" && len(x.q.Touches) == 0
	return matches || s.Kind == skill.Tool || onlyCalls && len(s.TriggerBefore) > 0 && s.Below == ""
}

// judgeCalls says why s did or did not hold a call.
func (x *explainer) judgeCalls(s *skill.Skill) verdict {
	line, patterns := beforeLine(s), quoteFew(s.TriggerBefore)
	switch m, matches := x.callMatch(s); {
	case x.fires[s.ID].Held:
		return because(ByCall, line, "%q matches %.120q, so the call is held", m.Trigger, m.Text)
	case matches && x.hasInvoked(s):
		return because(AlreadyFired, line, "%q matches %.120q, but the skill was invoked already", m.Trigger, m.Text)
	case matches:
		return because(AlreadyFired, line, "%q matches %.120q, but the skill "+firedAlready, m.Trigger, m.Text)
	case len(x.q.Calls) == 0:
		return because(NoMatch, line, "it waits for a tool call that matches %s", patterns)
	}
	var seen []string
	for _, call := range x.q.Calls {
		if call.Fault != nil {
			return because(NoMatch, line, "no call matches %s; the shell line cannot be read: %v", patterns, call.Fault)
		}
		seen = slices.Concat(seen, []string{call.Tool}, call.Commands, call.Writes, call.Reads)
	}
	return because(NoMatch, line, "no call matches %s; it was tried on %.400s", patterns, quoteFew(seen))
}
