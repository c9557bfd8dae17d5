package openhands

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// readFile reads as OpenHands does: UTF-8 and YAML 1.1, with faults that cost
// the file, its folder, or all the project's skills.
func readFile(f *parse.File) {
	data := f.Data
	if !utf8.Valid(data) {
		loss := parse.WholeFolder
		if f.Origin.ByName && f.Origin.Below == "" {
			loss = parse.WholeProject
		} else if f.Origin.ByName {
			loss = parse.ThisFile
		}
		reason, line := reading.BadEncoding(data)
		f.Fail(loss, skill.CodeEncoding, line, reading.SaveAsUTF8, "%s", reason)
		return
	}
	f.Text = text.LF(string(data))
	if f.Skill.Format == skill.Instructions {
		reading.Instructions(f)
	} else if fields, ok := strictFrontMatter(f); ok {
		strictFields{f, fields}.read()
	}
	if f.Skill.Kind == skill.Always && f.Origin.Level == skill.LevelGlobal && strings.HasPrefix(f.Rel, "installed/") {
		f.Warn(skill.CodeInvalidName, 0, "install the skill by copying it to ~/.agents/skills",
			"OpenHands reads this file of an installed skill as a skill of its own, which is always-on")
	}
	if f.Skill.Kind == skill.Always && f.Origin.Below == "" {
		f.Skill.Vendors = legacy.Vendors(f.Skill.Name)
	}
}

func strictFrontMatter(f *parse.File) (fields frontmatter.Value, ok bool) {
	start := frontmatter.Start(f.Text)
	block := frontmatter.Split(f.Text, start, frontmatter.Dashes, frontmatter.Dashes)
	fields.Schema = frontmatter.YAML11
	trimmed := f.Text[:start+len(text.Trim(f.Text))]
	if object := frontmatter.Split(trimmed, start, frontmatter.Exactly("{"), frontmatter.Exactly("}")); object.Found {
		block, fields.Schema = object, frontmatter.YAML12
		if !json.Valid([]byte("{" + block.Text + "}")) {
			f.Fail(parse.WholeFolder, skill.CodeInvalidYAML, block.Line, "",
				"the front matter between { and } is not valid JSON")
			return fields, false
		}
		block.Text = frontmatter.FromJSON(block.Text)
	}
	reading.SetBody(f, f.Text, block.BodyAt)
	if !block.Found {
		reading.HintAtFence(f, f.Text)
		return fields, true
	}
	root, err := frontmatter.Parse(block.Text, reading.YAMLLimits(f))
	if reading.FailIfOverLimit(f, err) {
		return fields, false
	}
	if err == nil {
		err = frontmatter.CheckSafe(root)
	}
	if err != nil {
		f.Fail(parse.ThisFile, skill.CodeInvalidYAML, reading.SyntaxLine(block, err), reading.YAMLRemedy(err),
			"the front matter is not valid YAML: %v", err)
		return fields, false
	}
	fields.Node = root
	if !fields.Missing() && fields.Type() != frontmatter.Mapping {
		f.Warn(skill.CodeFrontMatter, block.Line, `write each line as "key: value"`,
			"the front matter is %v, not keys, and is dropped", fields.Type())
	}
	reading.RecordFields(f, block, root)
	return fields, true
}

type strictFields struct {
	*parse.File
	fields frontmatter.Value
}

// get returns a key's value, under its underscore spelling too.
func (r strictFields) get(key string) frontmatter.Value {
	if v := r.fields.Get(key); v.Type() != frontmatter.Absent {
		return v
	}
	return r.fields.Get(strings.ReplaceAll(key, "-", "_"))
}

// need records a fault unless the key's value is absent or of one of the types.
func (r strictFields) need(loss parse.Reach, key, what string, types ...frontmatter.Type) frontmatter.Value {
	v := r.get(key)
	if t := v.Type(); t != frontmatter.Absent && !slices.Contains(types, t) {
		remedy := "make it " + what
		if what == "text" {
			remedy = "put it in quotes"
		}
		r.Fail(loss, skill.CodeInvalidField, r.Skill.Line(key), remedy, "%s is %v, not %s", key, t, what)
	}
	return v
}

func (r strictFields) textOf(key string) string {
	if v := r.need(parse.WholeFolder, key, "text", frontmatter.Null, frontmatter.Text); v.Type() == frontmatter.Text {
		return v.Node.Value
	}
	return ""
}

// read checks the keys in OpenHands' order, since the first fault decides the cost.
func (r strictFields) read() {
	s := &r.Skill
	r.readName()
	if s.Format != skill.AgentSkill {
		r.readServers()
	}
	triggers := r.need(parse.ThisFile, "triggers", "a list", frontmatter.List)
	r.readPaths()
	hasInputs := r.get("inputs").Type() != frontmatter.Absent
	if len(s.Paths) == 0 {
		r.readInputs()
	}
	metadata := r.need(parse.ThisFile, "metadata", "a mapping", frontmatter.Null, frontmatter.Mapping)
	s.Metadata = reading.Metadata(metadata)
	s.AllowedTools = reading.Tools(r.need(parse.ThisFile, "allowed-tools", "text or a list",
		frontmatter.Null, frontmatter.Text, frontmatter.List))
	for _, item := range triggers.Items() {
		if t := item.Type(); t != frontmatter.Text && len(s.Paths) == 0 {
			r.Fail(parse.WholeFolder, skill.CodeInvalidField, s.Line("triggers"), "put it in quotes",
				"the trigger %q is %v in YAML 1.1, not text", skill.About(item.Node.Value), t)
		}
		s.Triggers = append(s.Triggers, item.Node.Value)
	}
	s.Description = r.shorten(r.textOf("description"))
	s.License, s.Compatibility = r.textOf("license"), r.textOf("compatibility")
	r.readHidden()
	r.Classify(hasInputs, reading.RestingKind(s.Format))
	reading.HintAtKeys(r.File, "name", "description", "triggers", "paths", "inputs",
		"disable-model-invocation", "disable_model_invocation")
}

func (r strictFields) readName() {
	s := &r.Skill
	folder, name := s.Name, s.Name
	if v := r.get("name"); v.Type() != frontmatter.Absent {
		name = v.Python()
		s.DeclaredName = name
	}
	switch line := s.Line("name"); {
	case s.Format != skill.AgentSkill || s.Plugin != "":
		s.Name = name
	case !legacy.IsSpecName(name):
		r.Fail(parse.ThisFile, skill.CodeInvalidName, line, "rename the skill and its folder",
			"the name %q is not 1 to 64 lower-case letters, digits and single hyphens", name)
	case name != folder:
		r.Fail(parse.ThisFile, skill.CodeInvalidName, line, "make them the same",
			"the name %q is not that of its folder, %q", name, folder)
	}
}

func (r strictFields) readServers() {
	servers := r.need(parse.ThisFile, "mcp_tools", "a mapping", frontmatter.Null, frontmatter.Mapping)
	if servers.Type() != frontmatter.Mapping {
		return
	}
	r.Skill.MCPTools = servers.JSON()
	for _, pair := range frontmatter.Pairs(servers.Node) {
		if t := (frontmatter.Value{Node: pair.Value, Schema: servers.Schema}).Type(); t != frontmatter.Mapping {
			what := fmt.Sprintf("%q is %v", pair.Key, t)
			if legacy.IsV0Servers(pair.Key) {
				what = pair.Key + " is the list of the first microagent format"
			}
			r.Fail(parse.WholeFolder, skill.CodeInvalidField, r.Skill.Line("mcp_tools"),
				"map each server's name to its settings",
				"in mcp_tools, %s", what)
		}
	}
}

func (r strictFields) readPaths() {
	var globs []string
	v := r.need(parse.ThisFile, "paths", "text or a list", frontmatter.Null, frontmatter.Text, frontmatter.List)
	if v.Type() == frontmatter.Text {
		globs = strings.Split(v.Node.Value, ",")
	}
	for _, item := range v.Items() {
		globs = append(globs, item.Python())
	}
	for _, glob := range globs {
		glob = text.Trim(glob)
		if glob != "" {
			r.Skill.Paths = append(r.Skill.Paths, glob)
		}
	}
}

func (r strictFields) readInputs() {
	for i, item := range r.need(parse.ThisFile, "inputs", "a list", frontmatter.List).Items() {
		name, description := item.Get("name"), item.Get("description")
		if name.Type() != frontmatter.Text || description.Type() != frontmatter.Text {
			r.Fail(parse.WholeFolder, skill.CodeInvalidField, r.Skill.Line("inputs"), "give it both",
				"input %d lacks a name or a description that is text", i+1)
			return
		}
		r.Skill.Inputs = append(r.Skill.Inputs, skill.Input{Name: name.Node.Value, Description: description.Node.Value})
	}
}

func (r strictFields) readHidden() {
	const key = "disable-model-invocation"
	v := r.get(key)
	if v.Missing() {
		return
	}
	word := strings.ToLower(v.Python())
	if v.Type() == frontmatter.Float {
		word = strings.TrimSuffix(word, ".0")
	}
	r.Skill.DisableModelInvocation = slices.Contains([]string{"1", "t", "y", "yes", "on", "true"}, word)
	if !r.Skill.DisableModelInvocation && !slices.Contains([]string{"0", "f", "n", "no", "off", "false"}, word) {
		r.Fail(parse.WholeFolder, skill.CodeInvalidField, r.Skill.Line(key), "write true or false",
			"%s is %q, not a boolean", key, v.Python())
	}
}

// shorten keeps the head and tail of a long description around a notice.
func (r strictFields) shorten(description string) string {
	if utf8.RuneCountInString(description) <= legacy.MaxDescription {
		return description
	}
	runes := []rune(description)
	r.Warn(skill.CodeDescriptionCut, r.Skill.Line("description"), "shorten it",
		"the description has %d characters, and the agent drops its middle to keep %d",
		len(runes), legacy.MaxDescription)
	whole := "[Shortened here. The whole description is in " + r.Skill.Source + "]"
	notice := []rune(text.HeadRunes(whole, legacy.MaxDescription))
	room := legacy.MaxDescription - len(notice)
	return string(slices.Concat(runes[:room-room/2], notice, runes[len(runes)-room/2:]))
}
