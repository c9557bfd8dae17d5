package reading

import (
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// Instructions makes an always-on skill of the whole text, front matter included.
func Instructions(f *parse.File) {
	if name, ok := legacy.InstructionName(path.Base(f.Rel)); ok {
		f.Skill.Name = name
	}
	f.Skill.Kind, f.Skill.Body = skill.Always, f.Text
	if !f.Origin.ByName && HasSkillKey(frontmatter.Split(f.Text, 0, frontmatter.Dashes, frontmatter.Dashes).Text) {
		f.Warn(skill.CodeIgnoredKey, 1, "rename the file, and set name in its front matter",
			"a file called %s is an instruction file: it is always-on, and its front matter does nothing", path.Base(f.Rel))
	}
}

// SetBody trims the text from offset at, and notes its line.
func SetBody(f *parse.File, src string, at int) {
	at += frontmatter.Start(src[at:])
	f.Skill.Body, f.Skill.BodyLine = text.Trim(src[at:]), text.Line(src, at)
}

// FirstLine returns s up to its first newline.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

// SplitTools cuts a line of tool names at the commas and spaces outside parentheses.
func SplitTools(line string) []string {
	depth := 0
	return strings.FieldsFunc(line, func(r rune) bool {
		switch r {
		case '(':
			depth++
		case ')':
			depth = max(depth-1, 0)
		}
		return depth == 0 && (r == ',' || text.IsSpace(r))
	})
}

// Tools reads allowed-tools, which is a line or a list.
func Tools(v frontmatter.Value) []string {
	if v.Type() == frontmatter.Text {
		return SplitTools(v.Node.Value)
	}
	var tools []string
	for _, item := range v.Items() {
		tools = append(tools, item.Node.Value)
	}
	return tools
}

// Metadata reads a mapping, with any value that is not a scalar as JSON.
func Metadata(v frontmatter.Value) map[string]string {
	pairs := frontmatter.Pairs(v.Node)
	if len(pairs) == 0 {
		return nil
	}
	metadata := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		metadata[pair.Key] = pair.Value.Value
		if pair.Value.Kind != yaml.ScalarNode {
			metadata[pair.Key] = string(frontmatter.Value{Node: pair.Value, Schema: v.Schema}.JSON())
		}
	}
	return metadata
}

// ArgumentNames drops the names that are numbers, which would clash with $N.
func ArgumentNames(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return strings.Trim(name, "0123456789") == "" })
}

// RestingKind is the kind of a file that declares no trigger of any sort.
func RestingKind(format skill.Format) skill.Kind {
	if format == skill.Plain {
		return skill.Always
	}
	return skill.OnDemand
}

// WithUse joins a description and when_to_use, either of which may be empty.
func WithUse(description, whenToUse string) string {
	if description == "" || whenToUse == "" {
		return description + whenToUse
	}
	return description + " - " + whenToUse
}
