package openhands

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// readCommand makes a keyword skill of a plugin's command, which /PLUGIN:NAME fires.
func readCommand(f *parse.File) {
	if !utf8.Valid(f.Data) {
		reason, line := reading.BadEncoding(f.Data)
		f.Fail(parse.ThisFile, skill.CodeEncoding, line, reading.SaveAsUTF8, "%s", reason)
		return
	}
	f.Text = text.LF(string(f.Data))
	fields, ok := strictFrontMatter(f)
	if !ok {
		return
	}
	s := &f.Skill
	var head string
	if description := fields.Get("description"); description.Type() != frontmatter.Absent {
		s.Description = description.Python()
	}
	if s.Description != "" {
		head += fmt.Sprintf("## %s\n\n%s\n\n", s.Name, s.Description)
	}
	s.ArgumentHint = cmp.Or(hint(fields.Get("argument-hint")), hint(fields.Get("argumentHint")))
	if s.ArgumentHint != "" {
		head += fmt.Sprintf("**Arguments**: `$ARGUMENTS` - %s\n\n", s.ArgumentHint)
	}
	s.Body = text.Trim(head + "\n" + s.Body)
	s.Description = cmp.Or(s.Description, fmt.Sprintf("Command %s from %s", s.Name, s.Plugin))
	s.Name = s.Plugin + ":" + s.Name
	s.Kind, s.Triggers = skill.Keyword, []string{"/" + s.Name}
}

// hint joins a list by spaces.
func hint(v frontmatter.Value) string {
	if v.Missing() {
		return ""
	}
	if v.Type() != frontmatter.List {
		return v.Python()
	}
	var words []string
	for _, item := range v.Items() {
		words = append(words, item.Python())
	}
	return strings.Join(words, " ")
}
