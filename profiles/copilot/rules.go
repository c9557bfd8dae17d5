package copilot

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// readRule keeps the front matter in the body, as Copilot does.
func readRule(f *parse.File) {
	readText(f)
	if reading.IsHidden(f.Rel) {
		f.SetAside(skill.NotRead, "Copilot reads no rule whose name starts with a dot")
	}
	if !f.Loads() {
		return
	}
	src, block := split(reading.UTF8(f))
	if !block.Found {
		reading.HintAtFence(f, src)
		return
	}
	s, fields := &f.Skill, readRuleFields(f, block)
	agents := append(fields["excludeAgent"].items, fields["excludeAgent"].line)
	if slices.Contains(agents, "coding-agent") || slices.Contains(agents, "cloud-agent") {
		f.SetAside(skill.Disabled, "its excludeAgent leaves out the Copilot CLI")
	}
	s.Description, s.Paths = fields["description"].line, fields.list("applyTo")
	if _, present := fields["applyTo"]; !present {
		s.Paths = fields.list("paths")
	}
	reading.HintAtKeys(f, "applyTo", "paths", "description")
	if len(s.Paths) == 0 || reading.IsForAllFiles(s.Paths) {
		s.Paths = nil
		return
	}
	s.Kind, s.Base = skill.Path, f.Origin.Project
	for _, glob := range s.Paths {
		warnOfGlob(f, glob)
	}
}

// A field is a line of text or a list.
type field struct {
	line  string
	items []string
}

type ruleFields map[string]field

func (fields ruleFields) list(key string) []string {
	return append(reading.SplitGlobs(fields[key].line), fields[key].items...)
}

// readRuleFields takes the first line of each key as text where YAML fails.
func readRuleFields(f *parse.File, block frontmatter.Block) ruleFields {
	fields := ruleFields{}
	root, err := frontmatter.ParseStrictly(block.Text, reading.YAMLLimits(f))
	if reading.FailIfOverLimit(f, err) {
		return fields
	}
	if err != nil {
		for _, chunk := range slices.Backward(reading.RecordChunks(f, block)) {
			line, _, _ := strings.Cut(reading.FirstLine(chunk.Typed), " #")
			fields[chunk.Key] = field{line: frontmatter.Unquote(strings.TrimSpace(line))}
			warnOfLostList(f, chunk, fields[chunk.Key].line)
		}
		return fields
	}
	reading.RecordFields(f, block, root)
	for _, pair := range frontmatter.Pairs(root) {
		var value field
		v := frontmatter.Value{Node: pair.Value, Schema: frontmatter.YAML12}
		if v.Type() == frontmatter.Text {
			value.line = pair.Value.Value
		}
		for _, item := range v.Items() {
			if item.Type() == frontmatter.Text && strings.TrimSpace(item.Node.Value) != "" {
				value.items = append(value.items, strings.TrimSpace(item.Node.Value))
			}
		}
		fields[pair.Key] = value
	}
	return fields
}

// warnOfLostList reports globs that the first line of their key does not give as they were meant.
func warnOfLostList(f *parse.File, chunk frontmatter.Entry, line string) {
	meant := chunk.List("")
	if (chunk.Key == "applyTo" || chunk.Key == "paths") && !slices.Equal(meant, reading.SplitGlobs(line)) {
		f.Warn(skill.CodeInvalidYAML, f.Skill.Line(chunk.Key), `write one line in quotes, as in "**/*.ts, docs/**"`,
			"the front matter is not valid YAML, so Copilot takes %q for the globs", line)
	}
}

var spaceInBraces = lazy.Regexp(`\{(?:[^{}]*,)? | [,}]`)

func warnOfGlob(f *parse.File, glob string) {
	line := f.Skill.PathsLine()
	switch {
	case strings.HasPrefix(glob, "!"):
		f.Warn(skill.CodeInvalidGlob, line, "list the files that it should match",
			"to Copilot %q takes nothing back: it matches every other file", skill.About(glob))
	case strings.HasPrefix(glob, "/"):
		f.Warn(skill.CodeInvalidGlob, line, "remove the first slash",
			"in Copilot %q matches nothing", skill.About(glob))
	case spaceInBraces().MatchString(glob):
		f.Warn(skill.CodeInvalidGlob, line, "remove the spaces",
			"in %q Copilot takes the spaces between the braces for a part of the name", skill.About(glob))
	case strings.HasSuffix(glob, "/"):
		f.Warn(skill.CodeInvalidGlob, line, "write "+glob+"**", "in Copilot %q matches nothing", skill.About(glob))
	}
}

// globs reads Copilot's globs, which start at the root unless they have no slash.
type globs struct{}

func (globs) ReadGlob(written string) (glob string, inverted bool) {
	glob, inverted = strings.CutPrefix(written, "!")
	glob = strings.TrimPrefix(glob, "./")
	isName := !strings.Contains(strings.TrimPrefix(glob, "**/"), "/")
	switch {
	case inverted && !isName: // Copilot tries the base name too, which never matches such a glob
		return "**", false
	case strings.HasPrefix(glob, "/") || strings.HasSuffix(glob, "/"):
		return "", false
	case inverted || strings.Contains(glob, "/"):
		glob = "/" + glob // so that neither it nor an alternative in braces matches by its base name
	}
	bracket := func(part string) string { return strings.ReplaceAll(part, " ", "[ ]") }
	glob = spaceInBraces().ReplaceAllStringFunc(glob, bracket)
	return class().ReplaceAllString(reading.ShellGlob(glob), "$1\x00$2"), inverted
}

// class finds the end of a character class. The extended dialect lets [id] match that very
// text too, and Copilot does not. A NUL in the class rules that out, since no path has one.
var class = lazy.Regexp(`((?:^|[^\\])\[[^\]\\]+?)(-?\])`)
