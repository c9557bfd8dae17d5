package loader

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Forgiving reads every tool's files as their authors meant them: key by key,
// taking the text as typed wherever it is not the YAML that the key needs.
type Forgiving struct{}

func (Forgiving) read(s *scan, e *entry, data []byte) {
	decoded, err := text.Decode(data)
	if err != nil || !utf8.ValidString(decoded) || strings.Contains(decoded, "\x00") {
		_, line := badEncoding(data)
		if utf8.Valid(data) {
			line = 1
		}
		e.fail(costsFile, skill.CodeEncoding, line, saveAsUTF8, "the file is neither UTF-8 text nor UTF-16 with a byte order mark")
		return
	}
	e.text = text.LF(decoded)
	if e.skill.Format == skill.Instructions {
		e.readInstructions()
		e.skill.Vendors = legacy.Vendors(e.skill.Name)
		return
	}
	r := &forgivingFields{entry: e, byKey: map[string]frontmatter.Entry{}}
	if r.split(s) {
		r.read()
	}
}

type forgivingFields struct {
	*entry
	byKey   map[string]frontmatter.Entry // by folded key, with lines of the file
	suspect bool                         // the front matter is damaged, so the file is never always-on
}

// split finds the front matter and the body.
func (r *forgivingFields) split(s *scan) bool {
	src, start := r.text, frontmatter.Start(r.text)
	block, above := frontmatter.Split(src, start, frontmatter.Loose, frontmatter.Dashes), ""
	if !block.Found {
		block = frontmatter.Split(src, start, frontmatter.Loose, frontmatter.Loose)
	}
	if object := frontmatter.Split(src, start, frontmatter.Exactly("{"), frontmatter.Exactly("}")); object.Found {
		block = object
		block.Text = "{" + block.Text + "}"
	}
	opening := firstLine(src[start:])
	if !block.Found && !frontmatter.Loose(opening) {
		if misplaced, at := frontmatter.Misplaced(src); misplaced.Found && hasSkillKey(misplaced.Text) {
			block, above, r.suspect = misplaced, text.Trim(src[:at])+"\n\n", true
			r.warn(skill.CodeFrontMatter, block.Line-1, "move the front matter to the very top",
				"there is text above the front matter, so other agents will not see it, and the file is never always-on")
		}
	}
	entries, prose, err := frontmatter.Entries(block.Text, s.yamlLimits())
	if r.failIfOverLimit(err, s.Limits) {
		return false
	}
	switch {
	case prose >= 0 && len(entries) == 0: // prose between two rules
		block = frontmatter.Block{}
	case above == "" && frontmatter.Loose(opening) && (!block.Found || prose >= 0 && !hasSkillKey(block.Text[prose:])):
		block = unclosed(src, start+len(opening))
		if entries, _, err = frontmatter.Entries(block.Text, s.yamlLimits()); r.failIfOverLimit(err, s.Limits) {
			return false
		}
		if r.suspect = len(entries) > 0; !r.suspect {
			block = frontmatter.Block{}
			break
		}
		r.warn(skill.CodeFrontMatter, block.Line-1, closeRemedy,
			"the front matter is never closed; it was read up to the first blank line, and the file is never always-on")
	case prose >= 0:
		r.warn(skill.CodeFrontMatter, block.Line+text.Line(block.Text, prose)-1, "indent it under a key, or move it to the body",
			"this line of the front matter belongs to no key")
	}
	r.setBody(src, block.BodyAt)
	r.skill.Body = text.Trim(above + r.skill.Body)
	for _, entry := range entries {
		entry.Line += block.Line - 1
		r.record(entry)
	}
	return true
}

// unclosed takes the first paragraph after offset at for the front matter.
func unclosed(src string, at int) frontmatter.Block {
	line := text.Line(src, at) + 1
	at = min(at+1, len(src))
	end := len(src)
	from := at + frontmatter.Start(src[at:])
	if gap := strings.Index(src[from:], "\n\n"); gap >= 0 {
		end = from + gap + 1
	}
	// With no blank line, the body starts at the first line that cannot be front matter.
	offset := at
	for l := range strings.Lines(src[at:end]) {
		if chunks, _ := frontmatter.Chunks(l); len(chunks) == 0 && !strings.ContainsAny(l[:1], " \t\n-") {
			break
		}
		offset += len(l)
	}
	return frontmatter.Block{Found: true, Text: src[at:offset], Line: line, BodyAt: offset}
}

func (r *forgivingFields) record(entry frontmatter.Entry) {
	r.skill.Fields = append(r.skill.Fields, skill.Field{Key: entry.Key, Line: entry.Line})
	key := skill.FoldKey(entry.Key)
	if earlier, ok := r.byKey[key]; ok && isSkillKey(key) && earlier.Typed != "" && text.Trim(earlier.Typed) != text.Trim(entry.Typed) {
		r.warn(skill.CodeIgnoredKey, earlier.Line, "keep one of them", "%q is set again on line %d, and the last one counts", earlier.Key, entry.Line)
	}
	r.byKey[key] = entry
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
		r.warn(skill.CodeInvalidField, entry.Line, "write true or false", "%s is %q, which is not a boolean; it is taken as false", entry.Key, entry.Text())
		return false
	}
	return otherwise
}

const chineseCommas = "，、"

func (r *forgivingFields) read() {
	s, get := &r.skill, func(key string) string { return r.byKey[key].Text() }
	if s.DeclaredName = get("name"); s.Format == skill.AgentSkill || s.Format == skill.Plain {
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
	s.Arguments = argumentNames(r.byKey["arguments"].List(" "))
	if s.AllowedTools = readTools(r.value("allowedtools")); s.AllowedTools == nil {
		s.AllowedTools = splitTools(get("allowedtools"))
	}
	s.Metadata = readMetadata(r.value("metadata"))
	if servers := r.value("mcptools"); !servers.Missing() {
		s.MCPTools = servers.JSON()
	}
	s.DisableModelInvocation, s.DisableUserInvocation = r.flag("disablemodelinvocation", false), !r.flag("userinvocable", true)
	r.readScope()
	r.readInputs()

	otherwise := restingKind(s.Format)
	if s.Format == skill.CursorRule {
		otherwise = legacy.CursorMode(s, r.flag("alwaysapply", false))
	}
	if r.suspect {
		otherwise = skill.OnDemand
	}
	_, hasInputs := r.byKey["inputs"]
	r.classify(hasInputs, otherwise)
	r.hintAtNearMisses()
}

func (r *forgivingFields) readScope() {
	entry := r.byKey["triggerscope"]
	switch scope := trigger.Scope(strings.ToLower(entry.Text())); scope {
	case "", trigger.ScopeAll, trigger.ScopeProse:
		r.skill.TriggerScope = string(scope)
	default:
		r.warn(skill.CodeInvalidField, entry.Line, "write prose or all", "%s is %q, and does nothing", entry.Key, entry.Text())
	}
}

// readInputs takes a list of mappings, a mapping of names to descriptions, or bare names.
func (r *forgivingFields) readInputs() {
	add := func(name, description string) {
		r.skill.Inputs = append(r.skill.Inputs, skill.Input{Name: name, Description: description})
	}
	entry := r.byKey["inputs"]
	switch v := r.value("inputs"); v.Type() {
	case frontmatter.List:
		for _, item := range v.Items() {
			field := func(key string) string { return frontmatter.Entry{Node: item.Get(key).Node}.Text() }
			switch name := cmp.Or(field("name"), frontmatter.Entry{Node: item.Node}.Text()); {
			case name != "":
				add(name, field("description"))
			case !item.Missing():
				r.warn(skill.CodeInvalidField, entry.Line, "give it a name", "an input has no name, and is left out")
			}
		}
	case frontmatter.Mapping:
		for _, pair := range frontmatter.Pairs(v.Node) {
			add(pair.Key, frontmatter.Entry{Node: pair.Value}.Text())
		}
	default:
		if !strings.Contains(entry.Typed, "name:") {
			for _, name := range entry.List("") {
				add(name, "")
			}
			return
		}
		// A description with a colon in it breaks the YAML of the whole list.
		for line := range strings.Lines(entry.Typed) {
			key, value, _ := strings.Cut(strings.TrimLeft(line, " \t-"), ":")
			if value = frontmatter.TrimQuotes(value); key == "name" {
				add(value, "")
			} else if n := len(r.skill.Inputs); key == "description" && n > 0 {
				r.skill.Inputs[n-1].Description = value
			}
		}
	}
}

func (r *forgivingFields) hintAtNearMisses() {
	s := &r.skill
	inUse := map[string]bool{"triggers": len(s.Triggers) > 0 || s.Kind == skill.Path, "paths": s.Kind == skill.Path, "inputs": s.Kind == skill.Task}
	for _, key := range []string{"trigger", "keywords", "keyword", "path", "glob", "input"} {
		if entry, ok := r.byKey[key]; ok && !inUse[actingKeys[key]] {
			r.warn(skill.CodeIgnoredKey, entry.Line, "write "+actingKeys[key]+" if it should decide when the skill applies", "the key %q does nothing", entry.Key)
		}
	}
	if metadata := r.byKey["metadata"]; !inUse["triggers"] && hasTriggers(metadata.Node) {
		r.warn(skill.CodeIgnoredKey, metadata.Line, "move triggers to the top level if they should fire", "triggers under metadata do nothing")
	}
	for _, key := range []string{"triggerscope", "triggerexcept"} {
		if entry, ok := r.byKey[key]; ok && len(s.Triggers) == 0 {
			r.warn(skill.CodeIgnoredKey, entry.Line, "", "%s does nothing in a skill with no triggers", entry.Key)
		}
	}
	if entry, ok := r.byKey["triggers"]; ok && s.Kind == skill.Always && strings.Contains(entry.Typed, "#") {
		r.warn(skill.CodeIgnoredKey, entry.Line, "put a keyword that starts with # in quotes", "every trigger is a comment, so the file is always-on")
	}
}

func hasTriggers(metadata *yaml.Node) bool {
	return slices.ContainsFunc(frontmatter.Pairs(metadata), func(p frontmatter.Pair) bool {
		return strings.HasPrefix(skill.FoldKey(p.Key), "trigger")
	})
}

// argumentNames drops the names that are numbers, which would clash with $N.
func argumentNames(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return strings.Trim(name, "0123456789") == "" })
}
