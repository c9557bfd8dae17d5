package claudecode

import (
	"cmp"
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
	sk.Arguments = reading.ArgumentNames(words(fields.Get("arguments")))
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
	if sk.Plugin == "" {
		refuseReserved(f)
	}
}

// preferUnconditional gives a name to the skill without paths, wherever the two stand.
func preferUnconditional(found, _ []*parse.File) {
	plain := map[string]*parse.File{}
	for _, f := range slices.Backward(found) {
		switch s := &f.Skill; {
		case !f.Loads() || s.DisableModelInvocation:
		case s.Kind == skill.OnDemand:
			plain[s.Name] = f
		case plain[s.Name] != nil:
			f.ShadowedBy(plain[s.Name])
		}
	}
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
	root, err := parseOrRepair(block.Text, reading.YAMLLimits(f))
	if reading.FailIfOverLimit(f, err) {
		return fields, false
	}
	if err != nil {
		f.Notes = append(f.Notes, skill.Diagnostic{
			Path: f.Skill.Source, Line: reading.SyntaxLine(block, err),
			Code: skill.CodeInvalidYAML, Severity: skill.Error, Remedy: reading.YAMLRemedy(err),
		}.Saying("the front matter is not valid YAML (%v), so the agent ignores all its keys", err))
		return fields, true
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

// words reads a line of words, or a list of texts.
func words(v frontmatter.Value) (all []string) {
	if v.Type() == frontmatter.Text {
		return strings.Fields(v.Node.Value)
	}
	for _, item := range v.Items() {
		if item.Type() == frontmatter.Text {
			all = append(all, item.Node.Value)
		}
	}
	return all
}

// globsOf flattens inner lists.
func globsOf(v frontmatter.Value) (globs []string) {
	if v.Type() == frontmatter.Text {
		return trigger.SplitGlobs(v.Node.Value)
	}
	for _, item := range v.Items() {
		globs = append(globs, globsOf(item)...)
	}
	return globs
}

// conditions returns the globs of paths, or nil if they leave the file unconditional.
func conditions(fields frontmatter.Value) []string {
	globs := globsOf(fields.Get("paths"))
	if !slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimSuffix(glob, "/**")
		return glob != "**" && glob != ""
	}) {
		return nil
	}
	return globs
}
