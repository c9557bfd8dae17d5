package opencode

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/skill"
)

// lookup keeps commands from the model. For the user, one comes before a skill of its name.
type lookup struct{}

func (lookup) Lookup(name string, by inject.Caller, skills inject.Roster) []*skill.Skill {
	isHidden := func(s *skill.Skill) bool { return by == inject.ByModel && s.Format == skill.Command }
	return slices.DeleteFunc(slices.Clone(skills.Named(name)), isHidden)
}

const maxResultLines, maxResultBytes = 2000, 51_200

// inResult returns the whole lines of a body that fit in the skill tool's result, below its head.
func inResult(s *skill.Skill) string {
	head := "<skill_content name=\"" + s.Name + "\">\n# Skill: " + s.Name + "\n\n"
	lines, end := strings.Count(head, "\n"), 0
	for line := range strings.Lines(s.Body) {
		lines++
		if lines > maxResultLines || len(head)+end+len(strings.TrimSuffix(line, "\n")) > maxResultBytes {
			return strings.TrimSuffix(s.Body[:end], "\n")
		}
		end += len(line)
	}
	return s.Body
}

// FolderNote starts the line that follows a skill which the user invoked.
const FolderNote = "\nBase directory for this skill: "

// An expander gives the model a skill as it is, and fills it in for the user. Only the user's has a note.
type expander struct{}

func (expander) Expand(s *skill.Skill, call inject.Call, limit int) inject.Expansion {
	if call.By == inject.ByModel {
		return inject.Expansion{Body: inResult(s)}
	}
	e := inject.Expansion{Body: strings.ToValidUTF8(s.Body, "\uFFFD"), Note: "\n", IsTemplate: true}
	e.Fills = fills(e.Body, call.Args, limit)
	var appended string
	if e.Fills == nil && call.Args != "" {
		appended = "\n\n" + call.Args
	}
	if s.Format == skill.Command || s.Source == "" {
		e.Fills = append(e.Fills, inject.Fill{Start: len(e.Body), End: len(e.Body), Value: appended})
	} else {
		e.Note += FolderNote + filepath.Dir(s.Source) + appended
	}
	return e
}

var (
	placeholder = lazy.Regexp(`\$(?:\d+|ARGUMENTS)`)
	argument    = lazy.Regexp(`"([^"]*)"|'([^']*)'|([^\s"']+)`)
)

// fills returns the value of each placeholder. It stops once they come to more than limit bytes.
func fills(body, typed string, limit int) (all []inject.Fill) {
	const whole = "$ARGUMENTS"
	var arguments []string
	for _, m := range argument().FindAllStringSubmatch(typed, -1) {
		arguments = append(arguments, m[1]+m[2]+m[3])
	}
	typed = strings.NewReplacer("$$", "$", "$&", whole).Replace(typed) // as JavaScript's replaceAll does
	found := placeholder().FindAllStringIndex(body, -1)
	positions := make([]int, len(found))
	for i, at := range found {
		positions[i], _ = strconv.Atoi(body[at[0]+1 : at[1]]) // zero for $ARGUMENTS
	}
	highest := slices.Max(append(positions, 0))
	for i, at := range found {
		value := ""
		switch n := positions[i]; {
		case limit < 0:
			return all
		case body[at[0]:at[1]] == whole:
			value = whole
		case n == 0 || n > len(arguments):
		case n == highest:
			value = strings.Join(arguments[n-1:], " ")
		default:
			value = arguments[n-1]
		}
		value = strings.Replace(value, whole, typed, limit/max(len(typed), 1)+1)
		limit -= len(value)
		all = append(all, inject.Fill{Start: at[0], End: at[1], Value: value})
	}
	return all
}
