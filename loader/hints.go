package loader

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// This file holds what the readers say where an agent would stay silent.

const (
	bom        = "\uFEFF"
	saveAsUTF8 = "save it as UTF-8"
)

// badEncoding says why data is not UTF-8, and at which line.
func badEncoding(data []byte) (reason string, line int) {
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		return "the file is UTF-16, not UTF-8", 1
	}
	at := 0
	for at < len(data) {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return "the file is not UTF-8", 1 + bytes.Count(data[:at], []byte("\n"))
}

// actingKeys maps a key that is meant to decide when a skill applies, folded, to
// the key that does so.
var actingKeys = map[string]string{
	"triggers": "triggers", "trigger": "triggers", "keywords": "triggers", "keyword": "triggers", "metadata.triggers": "triggers",
	"paths": "paths", "path": "paths", "globs": "paths", "glob": "paths", "applyto": "paths",
	"inputs": "inputs", "input": "inputs",
	"disablemodelinvocation": "disable-model-invocation",
	"triggerscope":           "trigger-scope",
	"triggerexcept":          "trigger-except",
}

func isSkillKey(key string) bool {
	key = skill.FoldKey(key)
	return actingKeys[key] != "" || key == "name" || key == "description" || key == "alwaysapply"
}

func hasSkillKey(block string) bool {
	chunks, _ := frontmatter.Chunks(block)
	return slices.ContainsFunc(chunks, func(c frontmatter.Entry) bool { return isSkillKey(c.Key) })
}

// hintAtFence explains why text that looks like front matter was not taken for it.
func (e *entry) hintAtFence(src string) {
	const consequence = ", so the agent reads it as part of the body and its keys do nothing"
	if rest, ok := strings.CutPrefix(src, bom); ok && frontmatter.Loose(firstLine(rest[frontmatter.Start(rest):])) {
		e.warn(skill.CodeFrontMatter, 1, "save the file as UTF-8 without a byte order mark", "a byte order mark hides the front matter"+consequence)
	} else if at, key := frontmatter.Misplaced(src); at > 0 && isSkillKey(key) {
		e.warn(skill.CodeFrontMatter, text.Line(src, at), "make three dashes the very first line, and close it with three more",
			"the front matter does not start the file as the agent expects"+consequence)
	} else if start := frontmatter.Start(src); frontmatter.Loose(firstLine(src[start:])) && hasSkillKey(src[start+len(firstLine(src[start:])):]) {
		e.warn(skill.CodeFrontMatter, text.Line(src, start), closeRemedy, "the front matter is never closed"+consequence)
	}
}

const closeRemedy = "add a line of three dashes after its last key"

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

// recordFields notes where the keys of a YAML block stand.
func (e *entry) recordFields(block frontmatter.Block, root *yaml.Node) {
	for _, pair := range frontmatter.Pairs(root) {
		e.skill.Fields = append(e.skill.Fields, skill.Field{Key: pair.Key, Line: block.Line + pair.Line - 1})
		if pair.Key == "description" && pair.Value.Style == 0 && pair.Value.LineComment != "" {
			e.warn(skill.CodeDescriptionCut, block.Line+pair.Line-1, "put the description in quotes",
				"YAML takes %q for a comment, so the description ends before it", pair.Value.LineComment)
		}
	}
}

// hintAtKeys reports the keys that were meant to act and do not, such as those
// that are not among the ones that the agent reads.
func (e *entry) hintAtKeys(read ...string) {
	e.hintAtQuotes("triggers", e.skill.Triggers)
	e.hintAtQuotes("paths", e.skill.Paths)
	has := map[string]bool{}
	for _, f := range e.skill.Fields {
		has[f.Key] = true
	}
	for _, f := range e.skill.Fields {
		if slices.Contains(read, f.Key) {
			continue
		}
		meant := actingKeys[skill.FoldKey(f.Key)]
		if at := slices.IndexFunc(read, func(key string) bool { return skill.FoldKey(key) == skill.FoldKey(f.Key) }); at >= 0 {
			meant = read[at]
		}
		switch {
		case meant == "":
		case !slices.Contains(read, meant):
			e.notes = append(e.notes, e.diagnostic(skill.Info, skill.CodeIgnoredKey, f.Line, "", "this agent does not read %q here", []any{f.Key}))
		case !has[meant]:
			e.warn(skill.CodeIgnoredKey, f.Line, "write "+meant, "the key %q does nothing", f.Key)
		}
	}
}

// hintAtQuotes reports a trigger or a glob that kept the curly quotes it was typed in.
func (e *entry) hintAtQuotes(key string, values []string) {
	if at := slices.IndexFunc(values, func(v string) bool { return strings.HasPrefix(v, "“") || strings.HasPrefix(v, "‘") }); at >= 0 {
		e.warn(skill.CodeInvalidField, e.skill.Line(key), "type straight quotes", "YAML keeps curly quotes as text, so %.80q matches only with them", values[at])
	}
}

// setBody trims the text from offset at, and notes its line.
func (e *entry) setBody(src string, at int) {
	at += frontmatter.Start(src[at:])
	e.skill.Body, e.skill.BodyLine = text.Trim(src[at:]), text.Line(src, at)
}

// splitTools cuts a line of tool names at the commas and spaces outside parentheses.
func splitTools(line string) []string {
	depth := 0
	return strings.FieldsFunc(line, func(r rune) bool {
		switch r {
		case '(':
			depth++
		case ')':
			depth = max(depth-1, 0)
		}
		return depth == 0 && (r == ',' || text.IsSpace(r))
	})
}

// readTools reads allowed-tools, which is a line or a list.
func readTools(v frontmatter.Value) []string {
	if v.Type() == frontmatter.Text {
		return splitTools(v.Node.Value)
	}
	var tools []string
	for _, item := range v.Items() {
		tools = append(tools, item.Node.Value)
	}
	return tools
}

// readMetadata reads a mapping, with any value that is not a scalar as JSON.
func readMetadata(v frontmatter.Value) map[string]string {
	pairs := frontmatter.Pairs(v.Node)
	if len(pairs) == 0 {
		return nil
	}
	metadata := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		if metadata[pair.Key] = pair.Value.Value; pair.Value.Kind != yaml.ScalarNode {
			metadata[pair.Key] = string(frontmatter.Value{Node: pair.Value, Schema: v.Schema}.JSON())
		}
	}
	return metadata
}
