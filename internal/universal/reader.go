// Package universal reads files for the universal profile. It is apart from
// profiles/universal because package loader offers the same reader.
package universal

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/reading"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Read reads every tool's files as their authors meant them: key by key,
// taking the text as typed wherever it is not the YAML that the key needs.
func Read(f *parse.File) {
	data := f.Data
	decoded, err := text.Decode(data)
	if err != nil || !utf8.ValidString(decoded) || strings.Contains(decoded, "\x00") {
		_, line := reading.BadEncoding(data)
		if utf8.Valid(data) {
			line = 1
		}
		f.Fail(parse.ThisFile, skill.CodeEncoding, line, reading.SaveAsUTF8, "the file is neither UTF-8 text nor UTF-16 with a byte order mark")
		return
	}
	f.Text = text.LF(decoded)
	if f.Skill.Format == skill.Instructions {
		reading.Instructions(f)
		f.Skill.Vendors = legacy.Vendors(f.Skill.Name)
		return
	}
	r := &forgivingFields{File: f, byKey: map[string]frontmatter.Entry{}}
	if r.split() {
		r.read()
	}
}

type forgivingFields struct {
	*parse.File
	byKey   map[string]frontmatter.Entry // by folded key, with lines of the file
	suspect bool                         // the front matter is damaged, so the file is never always-on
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
		r.Warn(skill.CodeInvalidField, entry.Line, "write true or false", "%s is %q, which is not a boolean; it is taken as false", entry.Key, entry.Text())
		return false
	}
	return otherwise
}

const chineseCommas = "，、"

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
	s.Triggers, s.TriggerExcept = r.byKey["triggers"].List(chineseCommas), r.byKey["triggerexcept"].List(chineseCommas)
	s.Paths = slices.Concat(r.byKey["paths"].List(""), r.byKey["globs"].List(""), r.byKey["applyto"].List(""))
	s.Arguments = reading.ArgumentNames(r.byKey["arguments"].List(" "))
	s.AllowedTools = reading.Tools(r.value("allowedtools"))
	if s.AllowedTools == nil {
		s.AllowedTools = reading.SplitTools(get("allowedtools"))
	}
	s.Metadata = reading.Metadata(r.value("metadata"))
	if servers := r.value("mcptools"); !servers.Missing() {
		s.MCPTools = servers.JSON()
	}
	s.DisableModelInvocation, s.DisableUserInvocation = r.flag("disablemodelinvocation", false), !r.flag("userinvocable", true)
	r.readScope()
	r.readInputs()

	otherwise := reading.RestingKind(s.Format)
	switch {
	case s.Format == skill.CursorRule:
		otherwise = legacy.CursorMode(s, r.flag("alwaysapply", false))
		if otherwise == skill.Always && len(s.Triggers) > 0 {
			s.Triggers = nil
			r.Warn(skill.CodeIgnoredKey, s.Line("triggers"), "remove one of the two keys", "triggers do nothing beside alwaysApply: true")
		}
	case s.Format == skill.Command && len(s.Paths) > 0:
		s.Paths = nil
		r.Warn(skill.CodeIgnoredKey, s.PathsLine(), "move the file to .claude/rules if a touch should fire it", "globs do nothing in a command")
	}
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
		r.Warn(skill.CodeInvalidField, entry.Line, "write prose or all", "%s is %q, and does nothing", entry.Key, entry.Text())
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
		for _, item := range listItem.Split(entry.Typed, -1) {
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

var (
	listItem       = regexp.MustCompile(`(?m)^\s*- `)
	nestedTriggers = regexp.MustCompile(`(?im)(?:^|[{,])\s*["']?triggers?["']?\s*:`)
	hashTrigger    = regexp.MustCompile(`(?m)(?:\A|^\s*-)[ \t]+#[^\s#]`)
)

func (r *forgivingFields) hintAtNearMisses() {
	s := &r.Skill
	inUse := map[string]bool{"triggers": len(s.Triggers) > 0 || s.Kind == skill.Path, "paths": s.Kind == skill.Path, "inputs": s.Kind == skill.Task}
	for _, key := range legacy.Keys() {
		for _, slip := range key.Slips {
			if entry, ok := r.byKey[slip]; ok && !inUse[key.Name] {
				r.Warn(skill.CodeIgnoredKey, entry.Line, "write "+key.Name+" if it should decide when the skill applies", "the key %q does nothing", entry.Key)
			}
		}
	}
	if metadata := r.byKey["metadata"]; !inUse["triggers"] && nestedTriggers.MatchString(metadata.Typed) {
		r.Warn(skill.CodeIgnoredKey, metadata.Line, "move triggers to the top level if they should fire", "triggers under metadata do nothing")
	}
	for _, key := range []string{"triggerscope", "triggerexcept"} {
		if entry, ok := r.byKey[key]; ok && len(s.Triggers) == 0 {
			r.Warn(skill.CodeIgnoredKey, entry.Line, "", "%s does nothing in a skill with no triggers", entry.Key)
		}
	}
	if entry, ok := r.byKey["triggers"]; ok && hashTrigger.MatchString(entry.Typed) {
		r.Warn(skill.CodeIgnoredKey, entry.Line, "put a keyword that starts with # in quotes", "a trigger that starts with # is a comment, and is left out")
	}
}
