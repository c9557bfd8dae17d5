package parse

import (
	"regexp"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

var variable = regexp.MustCompile(`\$\{[a-zA-Z_][a-zA-Z0-9_]*\}`)

// inputRequest closes the body of a task.
const inputRequest = "\n\nIf any of the variables above has no value yet, ask the user for it before you go on."

// Classify sets the skill's kind by paths > inputs > triggers, and to otherwise if it
// has none of them. hasInputs says that the file declares inputs, even an empty list.
func (f *File) Classify(hasInputs bool, otherwise skill.Kind) {
	s := &f.Skill
	switch {
	case len(s.Paths) > 0:
		if len(s.Triggers) > 0 || hasInputs {
			f.Warn(skill.CodePathsPrecede, s.Line("triggers", "inputs"), "split it into two files, or drop one of the keys",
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
