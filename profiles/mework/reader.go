package mework

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// readFile reads as Mework does: name, description and when_to_use, line by
// line and not as YAML. A file that it cannot read is listed as unavailable.
func readFile(f *parse.File) {
	if f.Loads() {
		readKeys(f)
	}
	if !f.Loads() && f.Skipped.Reason == skill.Rejected && f.Skill.Format == skill.AgentSkill {
		listAsUnavailable(f)
	}
}

func readKeys(f *parse.File) {
	data := f.Data
	if !utf8.Valid(data) {
		reason, line := reading.BadEncoding(data)
		f.Fail(parse.ThisFile, skill.CodeEncoding, line, reading.SaveAsUTF8, "%s", reason)
		return
	}
	f.Text = strings.ReplaceAll(strings.TrimPrefix(string(data), reading.BOM), "\r\n", "\n")
	block := frontmatter.Split(f.Text, 0, frontmatter.Padded, frontmatter.Padded)
	if !block.Found {
		reading.HintAtFence(f, f.Text)
	}
	reading.SetBody(f, f.Text, block.BodyAt)

	s := &f.Skill
	var heading, prose string
	for line := range strings.Lines(s.Body) {
		line = text.Trim(line)
		if title, ok := strings.CutPrefix(line, "# "); ok {
			heading = cmp.Or(heading, frontmatter.TrimQuotes(title))
		} else if !strings.HasPrefix(line, "#") {
			prose = cmp.Or(prose, line)
		}
	}
	s.Kind, s.DeclaredName = skill.OnDemand, lineValue(block.Text, "name")
	s.Title = cmp.Or(s.DeclaredName, heading, s.Name)
	s.Description = cmp.Or(lineValue(block.Text, "description"), prose)
	s.WhenToUse = lineValue(block.Text, "when_to_use")

	chunks, _ := frontmatter.Chunks(block.Text)
	for _, chunk := range chunks {
		s.Fields = append(s.Fields, skill.Field{Key: chunk.Key, Line: block.Line + chunk.Line - 1})
	}
	reading.HintAtKeys(f, "name", "description", "when_to_use")
}

// listAsUnavailable keeps the skill in the list, with its fault as the reason.
func listAsUnavailable(f *parse.File) {
	fault := f.Skipped.Cause
	f.Skill.Kind, f.Skill.Title, f.Skill.Unavailable = skill.OnDemand, f.Skill.Name, fault.Message
	f.Notes = append(f.Notes, fault)
	f.Skipped = nil
}
