package claudecode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// readSkill reads skills and commands as Claude Code does: YAML gets one
// repair, and if that fails too the skill loads with no fields.
func readSkill(f *parse.File) {
	fields, ok := readFrontMatter(f)
	if !ok {
		return
	}
	sk := &f.Skill
	get := func(key string) string { return fields.Get(key).JavaScript() }
	inCommands := f.Origin.Format == skill.Command
	sk.DeclaredName = get("name")
	if !inCommands && sk.DeclaredName != sk.Name {
		sk.Alias, sk.Title = sk.DeclaredName, sk.DeclaredName
	}
	if t := fields.Get("description").Type(); t != frontmatter.List && t != frontmatter.Mapping {
		sk.Description = text.Trim(get("description"))
	}
	if sk.Description == "" && sk.Plugin != "" && get("when_to_use") == "" {
		f.Warn(skill.CodeDescriptionCut, 1, "add a description",
			"Claude Code does not list a plugin's skill or command that has no description")
	} else if sk.Description == "" {
		sk.Description = cmp.Or(headline(sk.Body), map[bool]string{false: "Skill", true: "Custom command"}[inCommands])
	}
	sk.WhenToUse, sk.ArgumentHint = get("when_to_use"), get("argument-hint")
	sk.Context, sk.Agent, sk.Model = get("context"), get("agent"), get("model")
	sk.License, sk.Compatibility = get("license"), get("compatibility")
	sk.AllowedTools, sk.Metadata = reading.Tools(fields.Get("allowed-tools")), reading.Metadata(fields.Get("metadata"))
	whole := func(name string) []string { return []string{name} }
	sk.Arguments = reading.ArgumentNames(texts(fields.Get("arguments"), strings.Fields, whole))
	sk.DisableModelInvocation = isYes(fields.Get("disable-model-invocation"))
	if v := fields.Get("user-invocable"); v.Type() != frontmatter.Absent {
		sk.DisableUserInvocation = !isYes(v)
	}
	sk.Kind = skill.OnDemand
	read := []string{"name", "description", "when_to_use", "disable-model-invocation", "user-invocable"}
	if !inCommands && f.Origin.Below == "" && sk.Plugin == "" {
		read = append(read, "paths")
		sk.Paths = conditions(fields)
		if len(sk.Paths) > 0 {
			sk.Kind = skill.Path
		}
	}
	reading.HintAtKeys(f, read...)
}

// readFrontMatter sets the text and the body, and returns the keys. It reports false
// if the file does not load.
func readFrontMatter(f *parse.File) (fields frontmatter.Value, ok bool) {
	data := f.Data
	f.Text = string(data)
	if !utf8.Valid(data) {
		reason, line := reading.BadEncoding(data)
		f.Warn(skill.CodeEncoding, line, reading.SaveAsUTF8, "%s, so the agent reads it garbled", reason)
		f.Text = string([]rune(f.Text))
	}
	src := strings.TrimPrefix(f.Text, reading.BOM)
	block := splitAnywhere(src)
	fields.Schema = frontmatter.YAML12
	if !block.Found {
		f.Skill.Body = f.Text
		reading.HintAtFence(f, text.LF(src))
		return fields, true
	}
	f.Skill.Body, f.Skill.BodyLine = src[block.BodyAt:], text.Line(src, block.BodyAt)
	if last := block.Text[strings.LastIndexByte(block.Text, '\n')+1:]; text.Trim(last) != "" {
		f.Warn(skill.CodeFrontMatter, block.Line+strings.Count(block.Text, "\n"), "use fewer dashes there",
			"three dashes inside this line close the front matter, and the rest becomes the body")
	}
	root, err := parseYAML(block.Text, reading.YAMLLimits(f))
	if reading.FailIfOverLimit(f, err) {
		return fields, false
	}
	if firstErr := err; err != nil {
		root, err = parseYAML(repair(block.Text, reading.YAMLLimits(f)), reading.YAMLLimits(f))
		if err != nil {
			const ignored = "the front matter is not valid YAML (%v), so the agent ignores all its keys"
			f.Notes = append(f.Notes, skill.Diagnostic{
				Path: f.Skill.Source, Line: reading.SyntaxLine(block, firstErr),
				Code: skill.CodeInvalidYAML, Severity: skill.Error,
				Message: fmt.Sprintf(ignored, firstErr), Remedy: reading.YAMLRemedy(firstErr),
			})
			return fields, true
		}
	}
	fields.Node = root
	reading.RecordFields(f, block, root)
	return fields, true
}

var headingMark = lazy.Regexp(`^#+\s+`)

// headline returns the first line of a body, for a skill with no description.
func headline(body string) string {
	line := text.Trim(reading.FirstLine(strings.TrimLeftFunc(strings.TrimPrefix(body, reading.BOM), text.IsSpace)))
	line = headingMark().ReplaceAllString(line, "")
	if text.Units(line) > 100 {
		return text.HeadUnits(line, 97) + "..."
	}
	return line
}

func isYes(v frontmatter.Value) bool {
	word := strings.ToLower(text.Trim(v.JavaScript()))
	return v.Type() != frontmatter.List && slices.Contains([]string{"true", "yes", "on", "1"}, word)
}

// texts reads a value that is text or a list of texts, and splits each.
func texts(v frontmatter.Value, splitText, splitItem func(string) []string) []string {
	if v.Type() == frontmatter.Text {
		return splitText(v.Node.Value)
	}
	var all []string
	for _, item := range v.Items() {
		if item.Type() == frontmatter.Text {
			all = append(all, splitItem(item.Node.Value)...)
		}
	}
	return all
}

// conditions returns the globs of paths, or nil if they leave the file unconditional.
func conditions(fields frontmatter.Value) []string {
	globs := texts(fields.Get("paths"), trigger.SplitGlobs, trigger.SplitGlobs)
	if !slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimSuffix(glob, "/**")
		return glob != "**" && glob != ""
	}) {
		return nil
	}
	return globs
}
