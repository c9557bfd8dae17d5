// Package reading holds what the agents' readers share: common fields, and the
// hints that they give where an agent would stay silent.
package reading

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// BOM is the byte order mark, decoded.
const BOM = "\uFEFF"

// Remedies that several readers give.
const (
	NoBOMRemedy   = "save the file as UTF-8 without a byte order mark"
	FenceRemedy   = "make three dashes the very first line, and close it with three more"
	SaveAsUTF8    = "save it as UTF-8"
	CloseRemedy   = "add a line of three dashes after its last key"
	QuoteRemedy   = `put quotes around a value that holds ": " or starts with a sign, and indent with spaces`
	OutsideRemedy = "copy it into the project, or pass --allow-outside-links (Options.AllowOutsideLinks)"
)

// BadEncoding says why data is not UTF-8, and at which line.
func BadEncoding(data []byte) (reason string, line int) {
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

// IsSkillKey reports whether a key shows that its block was meant as front matter.
func IsSkillKey(key string) bool {
	meant := legacy.KeyMeant(key)
	return meant.Decides || meant.Name == "name" || meant.Name == "description" || meant.Name == "alwaysApply"
}

// HasSkillKey reports whether a block has a key for which [IsSkillKey] holds.
func HasSkillKey(block string) bool {
	chunks, _ := frontmatter.Chunks(block)
	return slices.ContainsFunc(chunks, func(c frontmatter.Entry) bool { return IsSkillKey(c.Key) })
}

// HintAtFence explains why text that looks like front matter was not taken for it.
func HintAtFence(f *parse.File, src string) {
	const consequence = ", so the agent reads it as part of the body and its keys do nothing"
	start := frontmatter.Start(src)
	opening := FirstLine(src[start:])
	if rest, ok := strings.CutPrefix(src, BOM); ok && frontmatter.Loose(FirstLine(rest[frontmatter.Start(rest):])) {
		f.Warn(skill.CodeFrontMatter, 1, NoBOMRemedy, "a byte order mark hides the front matter"+consequence)
	} else if at, key := frontmatter.Misplaced(src); at > 0 && IsSkillKey(key) {
		f.Warn(skill.CodeFrontMatter, text.Line(src, at), FenceRemedy,
			"the front matter does not start the file as the agent expects"+consequence)
	} else if frontmatter.Loose(opening) && HasSkillKey(src[start+len(opening):]) {
		f.Warn(skill.CodeFrontMatter, text.Line(src, start), CloseRemedy,
			"the front matter is never closed"+consequence)
	}
}

// RecordFields notes where the keys of a YAML block stand.
func RecordFields(f *parse.File, block frontmatter.Block, root *yaml.Node) {
	for _, pair := range frontmatter.Pairs(root) {
		f.Skill.Fields = append(f.Skill.Fields, skill.Field{Key: pair.Key, Line: block.Line + pair.Line - 1})
		if pair.Key == "description" && pair.Value.Style == 0 && pair.Value.LineComment != "" {
			f.Warn(skill.CodeDescriptionCut, block.Line+pair.Line-1, "put the description in quotes",
				"YAML takes %q for a comment, so the description ends before it", pair.Value.LineComment)
		}
	}
}

// HintAtKeys reports the keys that were meant to act and do not. read is the keys
// that the agent reads.
func HintAtKeys(f *parse.File, read ...string) {
	hintAtQuotes(f, "triggers", f.Skill.Triggers)
	hintAtQuotes(f, "paths", f.Skill.Paths)
	has := map[string]bool{}
	for _, field := range f.Skill.Fields {
		has[field.Key] = true
	}
	for _, field := range f.Skill.Fields {
		if slices.Contains(read, field.Key) {
			continue
		}
		meant := ""
		if key := legacy.KeyMeant(field.Key); key.Decides {
			meant = key.Name
		}
		folded := skill.FoldKey(field.Key)
		if at := slices.IndexFunc(read, func(key string) bool { return skill.FoldKey(key) == folded }); at >= 0 {
			meant = read[at]
		}
		switch slip := MisspeltKey(field.Key); {
		case legacy.KeyMeant(slip).Decides && slices.Contains(read, slip) && !has[slip]:
			f.Warn(skill.CodeMisspeltKey, field.Line, "correct the spelling",
				"the key %q does nothing; did you mean %q?", skill.About(field.Key), slip)
		case meant == "":
		case !slices.Contains(read, meant):
			f.Notes = append(f.Notes, skill.Diagnostic{
				Path: f.Skill.Source, Line: field.Line, Code: skill.CodeIgnoredKey, Severity: skill.Info,
				Message: fmt.Sprintf("this agent does not read %q here", field.Key), Subject: field.Key,
			})
		case !has[meant]:
			f.Warn(skill.CodeIgnoredKey, field.Line, "write "+meant, "the key %q does nothing", skill.About(field.Key))
		}
	}
}

// hintAtQuotes reports a trigger or a glob that kept the curly quotes it was typed in.
func hintAtQuotes(f *parse.File, key string, values []string) {
	isCurly := func(v string) bool { return strings.HasPrefix(v, "“") || strings.HasPrefix(v, "‘") }
	if at := slices.IndexFunc(values, isCurly); at >= 0 {
		f.Warn(skill.CodeInvalidField, f.Skill.Line(key), "type straight quotes",
			"YAML keeps curly quotes as text, so %.80q matches only with them", skill.About(values[at]))
	}
}

// NoteReplacement says that a skill takes the place of the agent's bundled one of its name.
func NoteReplacement(f *parse.File, agent string) {
	f.Notes = append(f.Notes, skill.Diagnostic{
		Path: f.Skill.Source, Line: f.Skill.Line("name"), Code: skill.CodeReplacesBundled, Severity: skill.Info,
		Remedy: "rename it, unless that is meant",
	}.Saying("it takes the place of %s's own skill %q", agent, skill.About(f.Skill.Name)))
}
