package lint

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

const (
	codeSpecName        skill.Code = "spec-name"
	codeSpecDescription skill.Code = "spec-description"
)

func specRules() []Rule {
	return []Rule{{
		Code: codeSpecName, Severity: skill.Error, Run: eachAgentSkill(checkName), Mend: nameAsFolder,
		Summary: "The name of a SKILL.md breaks the specification.",
		Explanation: "A name is 1 to 64 lower-case letters, digits and single hyphens, and equals its folder's. " +
			"OpenHands drops a skill whose name does not. Agents take a missing name from the folder, so that is a " +
			"warning, and an error only with `--spec`. A mismatch is a warning too where the skill is a whole " +
			"repository, whose folder may have any name.",
		Remedy: "give the skill and its folder one name, such as pdf-tools",
	}, {
		Code: codeSpecDescription, Severity: skill.Error, Run: eachAgentSkill(checkDescriptionLength),
		Mend:    describeByBody,
		Summary: "The description of a SKILL.md is missing or over 1,024 characters.",
		Explanation: "The description is all that the model knows of a skill before it invokes it. Validators refuse " +
			"a longer one, and agents cut it.",
		Remedy: "say what the skill does and when to use it, in 1 to 1,024 characters",
	}, {
		Code: "spec-compatibility", Severity: skill.Error, Run: eachAgentSkill(checkCompatibility),
		Summary:     "The compatibility note is over 500 characters.",
		Explanation: "Validators refuse a longer one.",
		Remedy:      "move the details to the body",
	}, {
		Code: "spec-key", Severity: skill.Error, Run: eachAgentSkill(checkSpecKeys),
		Summary: "A key is one that strict validators refuse (only with --spec).",
		Explanation: "The specification has `name`, `description`, `compatibility`, `license`, `allowed-tools` and " +
			"`metadata`. Agents read more, such as `triggers`, so this matters only where skills are validated, as " +
			"on upload.",
		Remedy: "remove it, or move it under metadata, where it no longer acts",
	}, {
		Code: "spec-front-matter", Severity: skill.Error, Run: checkSpecHeads, Mend: repairHead,
		Summary: "The front matter is not what validators take (only with --spec).",
		Explanation: "It must be UTF-8 with no byte order mark, stand between two fences at the very top, and be a " +
			"valid YAML mapping with no repeated key, in which `metadata` maps keys to text, and the specification's " +
			"other keys hold text. The reference validator also refuses brackets, braces, anchors and tags.",
		Remedy: "correct it",
	}, {
		Code: "spec-upload", Severity: skill.Error, Run: eachAgentSkill(checkUpload),
		Summary:     "Anthropic refuses the skill on upload (only with --spec).",
		Explanation: "A name may not hold `claude` or `anthropic`, and a description may not hold an XML tag.",
		Remedy:      "reword it",
	}}
}

func checkName(p *Pass, s *skill.Skill) {
	folder, line := filepath.Base(filepath.Dir(s.Source)), s.Line("name")
	const form = "1 to 64 lower-case letters, digits and single hyphens"
	switch name := s.DeclaredName; {
	case p.has(s, line, skill.CodeInvalidName):
	case name == "" && !legacy.IsSpecName(folder):
		p.Reportf(s, line, "there is no name, and the folder's, %.80q, is not %s", folder, form)
	case name == "" && p.run.Spec:
		p.Reportf(s, line, "there is no name")
	case name == "":
		p.reportAs(skill.Warning, s, line, "there is no name, which the specification requires")
	case !legacy.IsSpecName(name):
		p.Reportf(s, line, "the name %.80q is not %s", skill.About(name), form)
	case name != folder && git.IsRoot(filepath.Dir(s.Source)):
		p.reportAs(skill.Warning, s, line, "the name %q is not that of this checkout's "+
			"folder, %q, so it must be installed under another", skill.About(name), folder)
	case name != folder:
		d := p.finding(s, line).Saying("the name %q is not that of its folder, %q", skill.About(name), folder)
		d.Remedy = "rename the folder to " + name + ", or change the name"
		p.report(d)
	}
}

func checkDescriptionLength(p *Pass, s *skill.Skill) {
	line := s.Line("description")
	switch n := utf8.RuneCountInString(s.Description); {
	case n == 0 || line == 0:
		p.Reportf(s, line, "there is no description")
	case n > legacy.MaxDescription && !p.has(s, line, skill.CodeDescriptionCut):
		p.Reportf(s, line, "the description has %s characters, and the limit is %s",
			phrase.Number(n), phrase.Number(legacy.MaxDescription))
	}
}

func checkCompatibility(p *Pass, s *skill.Skill) {
	if n := utf8.RuneCountInString(s.Compatibility); n > legacy.MaxCompatibility {
		p.Reportf(s, s.Line("compatibility"), "compatibility has %s characters, and the limit is %d",
			phrase.Number(n), legacy.MaxCompatibility)
	}
}

func checkSpecKeys(p *Pass, s *skill.Skill) {
	for _, f := range s.Fields {
		if key := legacy.KeyMeant(f.Key); p.run.Spec && (!key.InSpec || key.Name != f.Key) {
			p.Reportf(s, f.Line, "the key %.80q is not in the specification", f.Key)
		}
	}
}

var xmlTag = lazy.Regexp(`</?[A-Za-z][^<>]*>`)

func checkUpload(p *Pass, s *skill.Skill) {
	if !p.run.Spec {
		return
	}
	for _, word := range []string{"anthropic", "claude"} {
		if strings.Contains(s.DeclaredName, word) {
			p.Reportf(s, s.Line("name"), "the name holds the reserved word %q", skill.About(word))
		}
	}
	if tag := xmlTag().FindString(s.Description); tag != "" {
		p.Reportf(s, s.Line("description"), "the description holds the tag %.80q", skill.About(tag))
	}
}

func checkSpecHeads(_ context.Context, p *Pass) error {
	for _, s := range p.Skills {
		if !p.run.Spec || s.Format != skill.AgentSkill || s.Files == nil || !p.Wants(s) {
			continue
		}
		data, err := p.disk.ReadFile(s.Source)
		if err != nil {
			return err
		}
		if line, fault := headFault(string(data), p.run.Load.Limits.WithDefaults()); fault != "" {
			p.Reportf(s, line, "%s", fault)
		}
	}
	return nil
}

// headFault returns the first reason for which a validator refuses a file's front matter, or "".
func headFault(src string, limits skill.Limits) (line int, fault string) {
	block := frontmatter.Split(text.LF(src), 0, frontmatter.Unindented, frontmatter.Unindented)
	switch {
	case strings.HasPrefix(src, reading.BOM):
		return 1, "the file starts with a byte order mark"
	case !utf8.ValidString(src):
		return 1, "the file is not UTF-8"
	case !strings.HasPrefix(src, "---"):
		return 1, "the file does not start with front matter"
	case !block.Found:
		return 1, "the front matter is not closed"
	}
	bounds := frontmatter.Limits{Bytes: limits.FrontMatterBytes, Nesting: limits.Nesting}
	root, err := frontmatter.ParseStrictly(block.Text, bounds)
	if err != nil {
		return reading.SyntaxLine(block, err), "the front matter is not valid YAML: " + err.Error()
	}
	for _, pair := range frontmatter.Pairs(root) {
		if fault := valueFault(pair); fault != "" {
			return block.Line + pair.Line - 1, fault
		}
	}
	if root != nil && root.Style&yaml.FlowStyle != 0 {
		return block.Line, notPlain
	}
	return 0, ""
}

// valueFault says how a value differs from what validators take for its key, or returns "".
func valueFault(pair frontmatter.Pair) string {
	typeOf := func(n *yaml.Node) frontmatter.Type {
		return frontmatter.Value{Node: n, Schema: frontmatter.YAML12}.Type()
	}
	isText := func(n *yaml.Node) bool { return typeOf(n) != frontmatter.List && typeOf(n) != frontmatter.Mapping }
	switch pair.Key {
	case "name", "description", "compatibility", "license":
		if !isText(pair.Value) {
			return "the " + pair.Key + " is not text"
		}
	case "allowed-tools":
		if !isText(pair.Value) {
			return "allowed-tools is not text, with spaces between the tools"
		}
	case "metadata":
		if kind := typeOf(pair.Value); kind != frontmatter.Mapping && kind != frontmatter.Null {
			return "the metadata is not a mapping"
		}
		for _, entry := range frontmatter.Pairs(pair.Value) {
			if !isText(entry.Value) {
				return fmt.Sprintf("%.80q in the metadata is not text", entry.Key)
			}
		}
	}
	if legacy.KeyMeant(pair.Key).InSpec && isNotPlain(pair.Value) { // any other key is refused as such
		return notPlain
	}
	return ""
}

const notPlain = "the reference validator takes no [list], {mapping}, &anchor or !tag"

func isNotPlain(n *yaml.Node) bool {
	isMarked := n.Style&(yaml.FlowStyle|yaml.TaggedStyle) != 0 || n.Anchor != ""
	return isMarked || slices.ContainsFunc(n.Content, isNotPlain)
}
