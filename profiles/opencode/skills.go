package opencode

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// readSkill drops a skill for any fault.
func readSkill(f *parse.File) {
	fields, block, err := readFrontMatter(f)
	s, name, description := &f.Skill, fields.Get("name"), fields.Get("description")
	switch {
	case !f.Loads(), reading.FailIfOverLimit(f, err):
	case !block.Found:
		f.Fail(parse.ThisFile, skill.CodeFrontMatter, 1, reading.FenceRemedy,
			"opencode drops a skill that does not start with front matter")
	case err != nil:
		f.Fail(parse.ThisFile, skill.CodeInvalidYAML, reading.SyntaxLine(block, err), reading.YAMLRemedy(err),
			"opencode drops the skill, since its front matter is not valid: %v", err)
	case name.Missing():
		f.Fail(parse.ThisFile, skill.CodeInvalidField, 1, "add the key name", "opencode drops a skill with no name")
	case !isText(name):
		f.Fail(parse.ThisFile, skill.CodeInvalidField, s.Line("name"), "put the value in quotes",
			"opencode drops a skill whose name is not text")
	case description.Type() != frontmatter.Absent && !isText(description):
		f.Fail(parse.ThisFile, skill.CodeInvalidField, s.Line("description"), "write a description, in quotes",
			"opencode drops a skill whose description is not text")
	}
	if !f.Loads() {
		return
	}
	s.Kind, s.Name, s.DeclaredName = skill.OnDemand, name.Node.Value, name.Node.Value
	s.Description = description.JavaScript()
	if description.Missing() {
		f.Warn(skill.CodeDescriptionCut, 1, "add a description", "opencode does not list a skill with no description")
	}
	if kept := inResult(s); len(kept) < len(s.Body) {
		f.Warn(skill.CodeOverLimit, s.BodyLine+strings.Count(kept, "\n")+1, "move the rest into bundled files",
			"opencode's skill tool cuts its result at %d lines or %d bytes", maxResultLines, maxResultBytes)
	}
	reading.HintAtKeys(f, "name", "description")
}

func readCommand(f *parse.File) {
	fields, block, err := readFrontMatter(f)
	name := strings.TrimSuffix(f.Rel, ".md")
	if declared := fields.Get("name"); isText(declared) {
		name = cmp.Or(declared.Node.Value, name)
	}
	makeCommand(f, name)
	if err != nil && !reading.FailIfOverLimit(f, err) {
		reading.SetBody(f, f.Text, 0)
		f.Warn(skill.CodeInvalidYAML, reading.SyntaxLine(block, err), reading.YAMLRemedy(err),
			"the front matter is not valid (%v), so opencode takes it for a part of the command", err)
	}
}

// makeCommand keeps a command from the model, and from clashing with a skill.
func makeCommand(f *parse.File, name string) {
	f.Group, f.Skill.Format = "command", skill.Command
	f.Skill.Kind, f.Skill.Name, f.Skill.DisableModelInvocation = skill.OnDemand, name, true
}

var (
	opening = lazy.Regexp(`^---[ \t]*(?:yaml)?[ \t\r]*\n`)
	// repairable matches a key with no hyphen, whose value has a colon and starts with no quote.
	repairable = lazy.Regexp(`(?m)^([A-Za-z_]\w*)[ \t]*:[ \t]*((?:[^\s"'][^\r\n]*)?:[^\r\n]*)`)
)

// readFrontMatter sets the text and the body, and returns the keys. The block ends at the
// next line that starts with three dashes, or else with the file.
func readFrontMatter(f *parse.File) (frontmatter.Value, frontmatter.Block, error) {
	f.Text = reading.UTF8(f)
	start := len(opening().FindString(f.Text))
	if start == 0 {
		reading.SetBody(f, f.Text, 0)
		return frontmatter.Value{}, frontmatter.Block{}, nil
	}
	inside, body, _ := strings.Cut(f.Text[start-1:], "\n---")
	block := frontmatter.Block{Found: true, Text: (inside + "\n")[1:], Line: 2, BodyAt: len(f.Text) - len(body)}
	reading.SetBody(f, f.Text, block.BodyAt)
	root, err := frontmatter.ParseStrictly(block.Text, reading.YAMLLimits(f))
	if err == nil {
		reading.RecordFields(f, block, root)
	} else if !bytes.HasPrefix(f.Data, []byte(reading.BOM)) {
		repaired := repairable().ReplaceAllString(block.Text, "$1: |-\n  $2")
		if second, again := frontmatter.ParseStrictly(repaired, reading.YAMLLimits(f)); again == nil {
			root, err = second, nil
			reading.RecordChunks(f, block)
		}
	}
	return frontmatter.Value{Node: root, Schema: frontmatter.YAML12}, block, err
}

// isText is YAML 1.2, with the dates and the numbers of YAML 1.1.
func isText(v frontmatter.Value) bool {
	old := frontmatter.Value{Node: v.Node, Schema: frontmatter.YAML11}.Type()
	return v.Type() == frontmatter.Text && (old == frontmatter.Text || old == frontmatter.Bool)
}
