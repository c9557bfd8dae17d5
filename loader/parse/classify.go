package parse

import (
	"slices"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/skill"
)

var variable = lazy.Regexp(`\$\{[a-zA-Z_][a-zA-Z0-9_]*\}`)

// inputRequest closes the body of a task.
const inputRequest = "\n\nIf any of the variables above has no value yet, ask the user for it before you go on."

// Classify sets the skill's kind by paths > inputs > triggers > trigger-before, and to otherwise
// if it has none of them. hasInputs says that the file declares inputs, even an empty list.
func (f *File) Classify(hasInputs bool, otherwise skill.Kind) {
	s := &f.Skill
	hasTriggers := len(s.Triggers)+len(s.TriggerPatterns) > 0
	switch {
	case len(s.Paths) > 0:
		if hasTriggers || hasInputs {
			line := s.Line("triggers", "trigger-patterns", "inputs")
			f.Warn(skill.CodePathsPrecede, line, "split it into two files, or drop one of the keys",
				"paths take precedence, so this file's triggers and inputs do nothing")
		}
		s.Kind, s.DisableModelInvocation = skill.Path, true
		s.Triggers, s.TriggerPatterns, s.Inputs = nil, nil, nil
	case hasInputs:
		s.Kind = skill.Task
		if slash := "/" + s.Name; !slices.Contains(s.Triggers, slash) {
			s.Triggers = append(slices.Clip(s.Triggers), slash)
		}
		if s.Body != "" && (len(s.Inputs) > 0 || variable().MatchString(s.Body)) {
			s.Body += inputRequest
		}
	case hasTriggers:
		s.Kind = skill.Keyword
	case len(s.TriggerBefore) > 0:
		s.Kind = skill.Tool
	default:
		s.Kind = otherwise
	}
}
