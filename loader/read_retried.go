package loader

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// RetriedYAML reads skills and commands as Claude Code does: YAML gets one
// repair, and if that fails too the skill loads with no fields.
type RetriedYAML struct{}

func (RetriedYAML) read(s *scan, e *entry, data []byte) {
	fields, ok := retriedFrontMatter(s, e, data)
	if !ok {
		return
	}
	sk := &e.skill
	get := func(key string) string { return fields.Get(key).JavaScript() }
	inCommands := e.place.Format == skill.Command
	if sk.DeclaredName = get("name"); !inCommands && sk.DeclaredName != sk.Name {
		sk.Alias, sk.Title = sk.DeclaredName, sk.DeclaredName
	}
	if t := fields.Get("description").Type(); t != frontmatter.List && t != frontmatter.Mapping {
		sk.Description = text.Trim(get("description"))
	}
	if sk.Description == "" {
		sk.Description = cmp.Or(headline(sk.Body), map[bool]string{false: "Skill", true: "Custom command"}[inCommands])
	}
	sk.WhenToUse, sk.ArgumentHint = get("when_to_use"), get("argument-hint")
	sk.Context, sk.Agent, sk.Model, sk.License, sk.Compatibility = get("context"), get("agent"), get("model"), get("license"), get("compatibility")
	sk.AllowedTools, sk.Metadata = readTools(fields.Get("allowed-tools")), readMetadata(fields.Get("metadata"))
	sk.Arguments = argumentNames(texts(fields.Get("arguments"), strings.Fields, func(name string) []string { return []string{name} }))
	sk.DisableModelInvocation = isYes(fields.Get("disable-model-invocation"))
	if v := fields.Get("user-invocable"); v.Type() != frontmatter.Absent {
		sk.DisableUserInvocation = !isYes(v)
	}
	sk.Kind = skill.OnDemand
	read := []string{"name", "description", "when_to_use", "disable-model-invocation", "user-invocable"}
	if !inCommands {
		read = append(read, "paths")
		if sk.Paths = conditions(fields); len(sk.Paths) > 0 {
			sk.Kind = skill.Path
		}
	}
	e.hintAtKeys(read...)
}

func retriedFrontMatter(s *scan, e *entry, data []byte) (fields frontmatter.Value, ok bool) {
	e.text = string(data)
	if !utf8.Valid(data) {
		reason, line := badEncoding(data)
		e.warn(skill.CodeEncoding, line, saveAsUTF8, "%s, so the agent reads it garbled", reason)
		e.text = string([]rune(e.text))
	}
	src := strings.TrimPrefix(e.text, bom)
	block := frontmatter.SplitAnywhere(src)
	fields.Schema = frontmatter.YAML12
	if !block.Found {
		e.skill.Body = e.text
		e.hintAtFence(text.LF(src))
		return fields, true
	}
	e.skill.Body, e.skill.BodyLine = src[block.BodyAt:], text.Line(src, block.BodyAt)
	if last := block.Text[strings.LastIndexByte(block.Text, '\n')+1:]; text.Trim(last) != "" {
		e.warn(skill.CodeFrontMatter, block.Line+strings.Count(block.Text, "\n"), "use fewer dashes there",
			"three dashes inside this line close the front matter, and the rest becomes the body")
	}
	root, err := frontmatter.Parse(block.Text, s.yamlLimits())
	if e.failIfOverLimit(err, s.Limits) {
		return fields, false
	}
	if firstErr := err; err != nil {
		if root, err = frontmatter.Parse(frontmatter.Repair(block.Text, s.yamlLimits()), s.yamlLimits()); err != nil {
			e.notes = append(e.notes, e.diagnostic(skill.Error, skill.CodeInvalidYAML, syntaxLine(block, firstErr), quoteRemedy,
				"the front matter is not valid YAML (%v), so the agent ignores all its keys", []any{firstErr}))
			return fields, true
		}
	}
	fields.Node = root
	e.recordFields(block, root)
	return fields, true
}

var headingMark = regexp.MustCompile(`^#+\s+`)

// headline returns the first line of a body, for a skill with no description.
func headline(body string) string {
	line := text.Trim(firstLine(strings.TrimLeftFunc(strings.TrimPrefix(body, bom), text.IsSpace)))
	if line = headingMark.ReplaceAllString(line, ""); text.Units(line) > 100 {
		return text.HeadUnits(line, 97) + "..."
	}
	return line
}

func isYes(v frontmatter.Value) bool {
	return v.Type() != frontmatter.List && slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(text.Trim(v.JavaScript())))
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
