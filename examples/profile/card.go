package wren

import (
	"strings"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// readCard fills in the skill. The loader has named it after its file.
func readCard(f *parse.File) {
	f.Text = string(f.Data)
	head, body, _ := strings.Cut(f.Text, "\n\n")
	s := &f.Skill
	s.Body = strings.TrimSpace(body)
	for i, line := range strings.Split(head, "\n") {
		key, value, _ := strings.Cut(line, " = ")
		switch key {
		case "about":
			s.Description = value
			s.Fields = append(s.Fields, skill.Field{Key: "description", Line: i + 1})
		case "when":
			s.Triggers = strings.Fields(value)
			s.Fields = append(s.Fields, skill.Field{Key: "triggers", Line: i + 1})
		default:
			f.Fail(parse.ThisFile, skill.CodeInvalidField, i+1, `write "about = " or "when = "`,
				"Wren does not know the line %q", line)
		}
	}
	f.Classify(false, skill.OnDemand)
}
