package loader

import (
	"regexp"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

var variable = regexp.MustCompile(`\$\{[a-zA-Z_][a-zA-Z0-9_]*\}`)

// inputRequest closes the body of a task.
const inputRequest = "\n\nIf any of the variables above has no value yet, ask the user for it before you go on."

// classify applies paths > inputs > triggers, and gives a skill that has none of
// them the kind otherwise.
func (e *entry) classify(hasInputs bool, otherwise skill.Kind) {
	s := &e.skill
	switch {
	case len(s.Paths) > 0:
		if len(s.Triggers) > 0 || hasInputs {
			e.warn(skill.CodePathsPrecede, s.Line("triggers", "inputs"), "split it into two files, or drop one of the keys",
				"paths take precedence, so this file's triggers and inputs do nothing")
		}
		s.Kind, s.Triggers, s.Inputs, s.DisableModelInvocation = skill.Path, nil, nil, true
	case hasInputs:
		s.Kind = skill.Task
		if slash := "/" + s.Name; !slices.Contains(s.Triggers, slash) {
			s.Triggers = append(slices.Clip(s.Triggers), slash)
		}
		if s.Body != "" && (len(s.Inputs) > 0 || variable.MatchString(s.Body)) {
			s.Body += inputRequest
		}
	case len(s.Triggers) > 0:
		s.Kind = skill.Keyword
	default:
		s.Kind = otherwise
	}
}

// restingKind is the kind of a file that declares no trigger of any sort.
func restingKind(format skill.Format) skill.Kind {
	if format == skill.Plain {
		return skill.Always
	}
	return skill.OnDemand
}
