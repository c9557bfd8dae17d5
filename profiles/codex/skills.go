package codex

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

const (
	maxName = 64
	// maxPortableBytes bounds a skill of a plugin whose manifest is a plugin.json at its top.
	maxPortableBytes = 8000
)

// readSkill makes a skill of the whole file. Any fault drops it.
func (l *load) readSkill(f *parse.File) {
	if !f.Loads() {
		return
	}
	s := &f.Skill
	s.Source = f.Node.Real()
	folder := f.Node.Join("..")
	if s.Source != f.Node.Path() {
		folder = f.Node.Join(filepath.Dir(s.Source))
	}
	f.Text = string(f.Data)
	s.Kind, s.Body = skill.OnDemand, f.Text
	if !readFields(f) {
		return
	}
	s.Name = cmp.Or(s.DeclaredName, oneLine(filepath.Base(folder.Path())))
	if utf8.RuneCountInString(s.Name) > maxName {
		f.Fail(parse.ThisFile, skill.CodeInvalidName, s.Line("name"), "shorten it",
			"Codex drops a skill whose name is over %d characters", maxName)
	}
	applyPolicy(f, folder.Join(policyFile))
	applyOwner(f, l.ownerOf(folder))
	reading.HintAtKeys(f, "name", "description")
	if reason := whyNoMention(s.Name); reason != "" {
		f.Warn(skill.CodeInvalidName, s.Line("name"), "rename it", "$%s cannot fire it in Codex: %s", s.Name, reason)
	}
	line := s.Line("disable-model-invocation")
	if line > 0 && !s.DisableModelInvocation && hidesElsewhere(f.Text, line) {
		f.Warn(skill.CodeIgnoredKey, line, "set policy.allow_implicit_invocation to false in "+policyFile,
			"Codex ignores disable-model-invocation, so its model may still choose this skill")
	}
}

// hidesElsewhere reports whether the value on a line of src is true.
func hidesElsewhere(src string, line int) bool {
	_, value, _ := strings.Cut(strings.Split(src, "\n")[line-1], ":")
	return strings.EqualFold(frontmatter.Entry{Typed: value}.Text(), "true")
}

func applyOwner(f *parse.File, plugin owner) {
	if plugin.name == "" {
		return
	}
	s := &f.Skill
	s.Name, s.Plugin, s.PluginDir = plugin.name+":"+s.Name, plugin.name, plugin.folder
	if plugin.portable && len(s.Body) > maxPortableBytes {
		s.Body = text.HeadBytes(s.Body, maxPortableBytes)
		f.Warn(skill.CodeOverLimit, 0, "move the rest into bundled files",
			"in this kind of plugin, Codex cuts a skill at %d bytes", maxPortableBytes)
	}
}

// readFields sets the name and the description, and reports whether the file loads.
func readFields(f *parse.File) bool {
	block := frontmatter.Split(f.Text, 0, frontmatter.Padded, frontmatter.Padded)
	switch {
	case !utf8.ValidString(f.Text):
		reason, line := reading.BadEncoding(f.Data)
		f.Fail(parse.ThisFile, skill.CodeEncoding, line, reading.SaveAsUTF8, "%s, so Codex drops it", reason)
		return false
	case strings.HasPrefix(f.Text, reading.BOM):
		f.Fail(parse.ThisFile, skill.CodeFrontMatter, 1, reading.NoBOMRemedy,
			"a byte order mark hides the front matter, so Codex drops the skill")
		return false
	case !block.Found:
		f.Fail(parse.ThisFile, skill.CodeFrontMatter, 1, reading.FenceRemedy,
			"Codex drops a skill that does not start with closed front matter")
		return false
	}
	src, limits := strings.ReplaceAll(block.Text, "\r\n", "\n"), reading.YAMLLimits(f)
	root, err := parseFields(src, limits)
	if reading.FailIfOverLimit(f, err) {
		return false
	}
	if err != nil {
		var again error
		root, again = parseFields(repair(src, limits), limits)
		if again != nil {
			f.Fail(parse.ThisFile, skill.CodeInvalidYAML, reading.SyntaxLine(block, err), reading.YAMLRemedy(err),
				"Codex drops the skill, since its front matter is not valid: %v", err)
			return false
		}
	}
	reading.RecordFields(f, block, root)
	fields := frontmatter.Value{Node: root, Schema: frontmatter.YAML12}
	f.Skill.DeclaredName, f.Skill.Description = scalar(fields.Get("name")), scalar(fields.Get("description"))
	if f.Skill.Description == "" {
		f.Fail(parse.ThisFile, skill.CodeInvalidField, max(f.Skill.Line("description"), 1), "add a description",
			"Codex drops a skill with no description")
	}
	return f.Loads()
}

// parseFields also fails where a key that Codex reads is repeated, or has the wrong shape.
func parseFields(src string, limits frontmatter.Limits) (*yaml.Node, error) {
	root, err := frontmatter.Parse(src, limits)
	if err == nil {
		err = frontmatter.CheckNoSurrogates(src, limits)
	}
	if err != nil || root == nil {
		return nil, err
	}
	if root.Kind != yaml.MappingNode {
		return nil, errors.New("it is not a list of keys")
	}
	var seen []string
	for _, pair := range frontmatter.Pairs(root) {
		fault := ""
		switch isText := pair.Key == "name" || pair.Key == "description"; {
		case !isText && pair.Key != "metadata":
			continue
		case slices.Contains(seen, pair.Key):
			fault = "is repeated"
		case isText && pair.Value.Kind != yaml.ScalarNode:
			fault = "is not text"
		case !isText && !isMetadata(pair.Value):
			fault = "is not a mapping whose short-description is text"
		}
		if fault != "" {
			return nil, &frontmatter.SyntaxError{Line: pair.Line, Reason: fmt.Sprintf("%s %s", pair.Key, fault)}
		}
		seen = append(seen, pair.Key)
	}
	return root, nil
}

func isMetadata(n *yaml.Node) bool {
	if n.Kind != yaml.MappingNode {
		return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0
	}
	short := frontmatter.Value{Node: n}.Get("short-description").Node
	return short == nil || short.Kind == yaml.ScalarNode
}

// scalar returns a value as typed, on one line. Null is empty.
func scalar(v frontmatter.Value) string {
	if v.Missing() {
		return ""
	}
	return oneLine(v.Node.Value)
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
