package loader

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// ThreeKeys reads as Mework does: name, description and when_to_use, line by
// line and not as YAML. A file that it cannot read is listed as unavailable.
type ThreeKeys struct{}

func (ThreeKeys) read(_ *scan, e *entry, data []byte) {
	if !utf8.Valid(data) {
		reason, line := badEncoding(data)
		e.fail(costsFile, skill.CodeEncoding, line, saveAsUTF8, "%s", reason)
		return
	}
	e.text = strings.ReplaceAll(strings.TrimPrefix(string(data), bom), "\r\n", "\n")
	block := frontmatter.Split(e.text, 0, frontmatter.Padded, frontmatter.Padded)
	if !block.Found {
		e.hintAtFence(e.text)
	}
	e.setBody(e.text, block.BodyAt)

	s := &e.skill
	var heading, prose string
	for line := range strings.Lines(s.Body) {
		line = text.Trim(line)
		if title, ok := strings.CutPrefix(line, "# "); ok {
			heading = cmp.Or(heading, frontmatter.TrimQuotes(title))
		} else if !strings.HasPrefix(line, "#") {
			prose = cmp.Or(prose, line)
		}
	}
	s.Kind, s.DeclaredName = skill.OnDemand, frontmatter.LineValue(block.Text, "name")
	s.Title = cmp.Or(s.DeclaredName, heading, s.Name)
	s.Description = cmp.Or(frontmatter.LineValue(block.Text, "description"), prose)
	s.WhenToUse = frontmatter.LineValue(block.Text, "when_to_use")

	chunks, _ := frontmatter.Chunks(block.Text)
	for _, chunk := range chunks {
		s.Fields = append(s.Fields, skill.Field{Key: chunk.Key, Line: block.Line + chunk.Line - 1})
	}
	e.hintAtKeys("name", "description", "when_to_use")
}

// failed keeps the skill in the list, with its fault as the reason.
func (ThreeKeys) failed(_ *scan, e *entry) {
	if e.skill.Format == skill.AgentSkill && !e.passedOver {
		e.skill.Kind, e.skill.Title, e.skill.Unavailable = skill.OnDemand, e.skill.Name, e.fault.Message
		e.notes, e.cost = append(e.notes, e.fault), costsNothing
	}
}
