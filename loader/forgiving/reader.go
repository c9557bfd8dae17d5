// Package forgiving reads every tool's files as their authors meant them. It is the reader of the
// universal profile, and of loader.Forgiving.
package forgiving

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Read reads every tool's files as their authors meant them: key by key,
// taking the text as typed wherever it is not the YAML that the key needs.
func Read(f *parse.File) { ReadAs(f, skill.Always) }

// ReadAs is Read, given the kind of a plain file that declares no trigger.
func ReadAs(f *parse.File, resting skill.Kind) {
	switch {
	case !f.Loads() || !decode(f):
	case len(f.Notes) > 0 && f.Notes[0].Code == skill.CodeLinkAsText:
		f.PassOver(f.Notes[0].Remedy, "%s", f.Notes[0].Message)
	case f.Skill.Format == skill.Instructions:
		readInstructions(f)
	default:
		r := &forgivingFields{File: f, byKey: map[string]frontmatter.Entry{}, resting: resting}
		if r.split() {
			r.read()
		}
	}
}

// DeclaresSkill reports whether a file starts with front matter that has a skill's keys.
func DeclaresSkill(data []byte) bool {
	src, _ := text.Decode(data) // what cannot be decoded declares nothing
	src = text.LF(src)
	block := frontmatter.Split(src, frontmatter.Start(src), frontmatter.Loose, frontmatter.Loose)
	return reading.HasSkillKey(block.Text)
}

func readInstructions(f *parse.File) {
	reading.Instructions(f)
	f.Skill.Vendors = reading.VendorsOf(f.Rel)
	switch path.Base(f.Rel) {
	case "AGENTS.override.md":
		f.Skill.Name = "agents"
	case "CLAUDE.local.md":
		f.Skill.Name = "claude.local"
	}
	reading.FollowImports(f, false, func(imported *parse.File) {
		decode(imported)
		imported.Skill.Body = imported.Text
	})
}

// decode sets the text, and reports whether the file is text.
func decode(f *parse.File) bool {
	decoded, err := text.Decode(f.Data)
	if err != nil || !utf8.ValidString(decoded) || strings.Contains(decoded, "\x00") {
		_, line := reading.BadEncoding(f.Data)
		if utf8.Valid(f.Data) {
			line = 1
		}
		f.Fail(parse.ThisFile, skill.CodeEncoding, line, reading.SaveAsUTF8,
			"the file is neither UTF-8 text nor UTF-16 with a byte order mark")
		return false
	}
	f.Text = text.LF(decoded)
	return true
}

type forgivingFields struct {
	*parse.File
	byKey   map[string]frontmatter.Entry // by folded key, with lines of the file
	resting skill.Kind
	suspect bool // the front matter is damaged, so the file is never always-on
}

func (r *forgivingFields) value(key string) frontmatter.Value {
	return frontmatter.Value{Node: r.byKey[key].Node, Schema: frontmatter.YAML12}
}

func (r *forgivingFields) flag(key string, otherwise bool) bool {
	entry := r.byKey[key]
	switch word := strings.ToLower(entry.Text()); word {
	case "":
	case "true", "yes", "on", "1", "y", "t":
		return true
	case "false", "no", "off", "0", "n", "f":
		return false
	default:
		r.Warn(skill.CodeInvalidField, entry.Line, "write true or false",
			"%s is %q, which is not a boolean; it is taken as false", entry.Key, entry.Text())
		return false
	}
	return otherwise
}

func (r *forgivingFields) read() {
	s, get := &r.Skill, func(key string) string { return r.byKey[key].Text() }
	s.DeclaredName = get("name")
	if s.Format == skill.AgentSkill || s.Format == skill.Plain {
		s.Name = cmp.Or(s.DeclaredName, s.Name)
	} else if s.DeclaredName != s.Name {
		s.Title = s.DeclaredName
	}
	s.Description, s.WhenToUse = r.byKey["description"].Prose(), r.byKey["whentouse"].Prose()
	s.License, s.Compatibility, s.ArgumentHint = get("license"), get("compatibility"), get("argumenthint")
	s.Context, s.Model = get("context"), get("model")
	if s.Context != "" {
		s.Agent = get("agent")
	}
	s.Triggers = r.byKey["triggers"].List(frontmatter.ChineseCommas)
	s.TriggerExcept = r.byKey["triggerexcept"].List(frontmatter.ChineseCommas)
	for _, key := range []string{"paths", "globs", "applyto"} {
		for _, item := range r.byKey[key].List("") {
			s.Paths = append(s.Paths, splitOutside(item, "{[", "}]")...)
		}
	}
	s.Arguments = reading.ArgumentNames(r.byKey["arguments"].List(" "))
	s.AllowedTools = reading.Tools(r.value("allowedtools"))
	if s.AllowedTools == nil {
		s.AllowedTools = reading.SplitTools(get("allowedtools"))
	}
	s.Metadata = reading.Metadata(r.value("metadata"))
	if servers := r.value("mcptools"); !servers.Missing() {
		s.MCPTools = servers.JSON()
	}
	s.DisableModelInvocation = r.flag("disablemodelinvocation", false)
	s.DisableUserInvocation = !r.flag("userinvocable", true)
	r.readScope()
	r.readInputs()

	r.readPatterns()
	r.readCallPatterns()
	r.readFolder()
	otherwise := skill.OnDemand
	if s.Format == skill.Plain {
		otherwise = r.resting
	}
	switch {
	case s.Format == skill.CursorRule:
		otherwise = legacy.CursorMode(s, r.flag("alwaysapply", false))
		if otherwise == skill.Always && len(s.Triggers)+len(s.TriggerPatterns)+len(s.TriggerBefore) > 0 {
			s.Triggers, s.TriggerPatterns, s.TriggerBefore = nil, nil, nil
			r.Warn(skill.CodeIgnoredKey, s.Line("triggers", "trigger-before"), "remove one of the two keys",
				"triggers do nothing beside alwaysApply: true")
		}
	case s.Format == skill.Command && len(s.Paths) > 0:
		s.Paths = nil
		r.Warn(skill.CodeIgnoredKey, s.PathsLine(), "move the file to .claude/rules if a touch should fire it",
			"globs do nothing in a command")
	}
	r.warnOfSwallowedKeys()
	if r.suspect {
		otherwise = skill.OnDemand
	}
	_, hasInputs := r.byKey["inputs"]
	r.Classify(hasInputs, otherwise)
	r.hintAtNearMisses()
}

func (r *forgivingFields) readScope() {
	entry := r.byKey["triggerscope"]
	switch scope := trigger.Scope(strings.ToLower(entry.Text())); scope {
	case "", trigger.ScopeAll, trigger.ScopeProse:
		r.Skill.TriggerScope = string(scope)
	default:
		r.Warn(skill.CodeInvalidField, entry.Line, "write prose or all",
			"%s is %q, and does nothing", entry.Key, entry.Text())
	}
}

// readInputs takes a list of mappings, a mapping of names to descriptions, or bare names.
func (r *forgivingFields) readInputs() {
	add := func(name, description string) {
		r.Skill.Inputs = append(r.Skill.Inputs, skill.Input{Name: name, Description: description})
	}
	entry := r.byKey["inputs"]
	switch v := r.value("inputs"); v.Type() {
	case frontmatter.List:
		for _, item := range v.Items() {
			field := func(key string) (value string) {
				for _, pair := range frontmatter.Pairs(item.Node) {
					if skill.FoldKey(pair.Key) == key {
						value = frontmatter.Entry{Node: pair.Value}.Text()
					}
				}
				return value
			}
			switch name := cmp.Or(field("name"), frontmatter.Entry{Node: item.Node}.Text()); {
			case name != "":
				add(name, field("description"))
			case !item.Missing():
				r.Warn(skill.CodeInvalidField, entry.Line, "give it a name", "an input has no name, and is left out")
			}
		}
	case frontmatter.Mapping:
		for _, pair := range frontmatter.Pairs(v.Node) {
			add(pair.Key, frontmatter.Entry{Node: pair.Value}.Text())
		}
	default:
		if !strings.Contains(strings.ToLower(entry.Typed), "name:") {
			for _, name := range entry.List("") {
				add(name, "")
			}
			return
		}
		// A description with a colon in it breaks the YAML of the whole list.
		for _, item := range listItem().Split(entry.Typed, -1) {
			fields := map[string]string{}
			for line := range strings.Lines(item) {
				key, value, _ := strings.Cut(text.Trim(line), ":")
				fields[skill.FoldKey(key)] = frontmatter.TrimQuotes(value)
			}
			if fields["name"] != "" {
				add(fields["name"], fields["description"])
			}
		}
	}
}

var listItem = lazy.Regexp(`(?m)^\s*- `)

// splitOutside cuts at the commas that no backslash escapes, outside the given brackets.
func splitOutside(item, opening, closing string) (parts []string) {
	start, depth := 0, 0
	for i := 0; i <= len(item); i++ {
		switch {
		case i == len(item) || item[i] == ',' && depth <= 0:
			if part := text.Trim(item[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case item[i] == '\\' && i+1 < len(item):
			i++
		case strings.IndexByte(opening, item[i]) >= 0:
			depth++
		case strings.IndexByte(closing, item[i]) >= 0:
			depth--
		}
	}
	return parts
}

// readPatterns takes a text for one pattern, since a comma may be part of it.
func (r *forgivingFields) readPatterns() {
	entry := r.byKey["triggerpatterns"]
	for _, pattern := range entry.Whole() {
		if _, err := trigger.CheckPattern(pattern); err != nil {
			r.Warn(skill.CodeInvalidPattern, entry.Line, "correct it, and put it in single quotes",
				"the pattern %.80q is left out: %v", skill.About(pattern), err)
			r.suspect = true
		} else if strings.ContainsAny(pattern, "\b\f") {
			r.Warn(skill.CodeInvalidPattern, entry.Line, "put it in single quotes",
				`in double quotes YAML takes \b for a backspace, so the pattern %.80q is left out`,
				skill.About(pattern))
			r.suspect = true
		} else {
			r.Skill.TriggerPatterns = append(r.Skill.TriggerPatterns, pattern)
		}
	}
}

// readCallPatterns keeps the patterns as written. As with globs, the faults are found when they are compiled.
func (r *forgivingFields) readCallPatterns() {
	entry, isDeclared := r.byKey["triggerbefore"]
	for _, item := range entry.Whole() {
		for line := range strings.Lines(item) {
			r.Skill.TriggerBefore = append(r.Skill.TriggerBefore, splitOutside(line, "(", ")")...)
		}
	}
	if isDeclared && r.Skill.TriggerBefore == nil {
		r.suspect = true
		r.Warn(skill.CodeIgnoredKey, entry.Line, "add a pattern, such as 'Bash(git tag *)', or remove the key",
			"%s names no call, and the file is never always-on", entry.Key)
	}
}

var explicitOnly = lazy.Regexp(`(?im)(?:^|[{,])\s*allow_implicit_invocation\s*:\s*["']?(?:false|no|off)\b`)

// readFolder applies what a skill's folder says: its name, and Codex's policy.
func (r *forgivingFields) readFolder() {
	s := &r.Skill
	if s.Format != skill.AgentSkill {
		return
	}
	if folder := path.Base(filepath.ToSlash(r.Node.Join("..").Path())); folder != s.Name {
		s.Aliases = append(s.Aliases, folder)
	}
	if policy := r.Node.Join("../agents/openai.yaml"); reading.Exists(policy) {
		data, _ := policy.ReadFile() // one that cannot be read hides nothing
		s.DisableModelInvocation = s.DisableModelInvocation || explicitOnly().Match(data)
	}
}
