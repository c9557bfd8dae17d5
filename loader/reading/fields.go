package reading

import (
	"path"
	"path/filepath"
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

// Instructions makes an always-on skill of the whole text, front matter included.
func Instructions(f *parse.File) {
	if name, ok := legacy.InstructionName(path.Base(f.Rel)); ok {
		f.Skill.Name = name
	}
	f.Skill.Kind, f.Skill.Body = skill.Always, f.Text
	if !f.Origin.ByName && HasSkillKey(frontmatter.Split(f.Text, 0, frontmatter.Dashes, frontmatter.Dashes).Text) {
		f.Warn(skill.CodeIgnoredKey, 1, "rename the file, and set name in its front matter",
			"a file called %s is an instruction file: it is always-on, and its front matter does nothing",
			path.Base(f.Rel))
	}
}

// SetBody trims the text from offset at, and notes its line.
func SetBody(f *parse.File, src string, at int) {
	at += frontmatter.Start(src[at:])
	f.Skill.Body, f.Skill.BodyLine = text.Trim(src[at:]), text.Line(src, at)
}

// FirstLine returns s up to its first newline.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

// SplitTools cuts a line of tool names at the commas and spaces outside parentheses.
func SplitTools(line string) []string {
	return splitOutside(line, '(', ')', func(r rune) bool { return r == ',' || text.IsSpace(r) })
}

// splitOutside is [strings.FieldsFunc], but cuts nothing between brackets.
func splitOutside(line string, opening, closing rune, isSeparator func(rune) bool) []string {
	depth := 0
	return strings.FieldsFunc(line, func(r rune) bool {
		switch r {
		case opening:
			depth++
		case closing:
			depth = max(depth-1, 0)
		}
		return depth == 0 && isSeparator(r)
	})
}

// Tools reads allowed-tools, which is a line or a list.
func Tools(v frontmatter.Value) []string {
	if v.Type() == frontmatter.Text {
		return SplitTools(v.Node.Value)
	}
	var tools []string
	for _, item := range v.Items() {
		tools = append(tools, item.Node.Value)
	}
	return tools
}

// Metadata reads a mapping, with any value that is not a scalar as JSON.
func Metadata(v frontmatter.Value) map[string]string {
	pairs := frontmatter.Pairs(v.Node)
	if len(pairs) == 0 {
		return nil
	}
	metadata := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		metadata[pair.Key] = pair.Value.Value
		if pair.Value.Kind != yaml.ScalarNode {
			metadata[pair.Key] = string(frontmatter.Value{Node: pair.Value, Schema: v.Schema}.JSON())
		}
	}
	return metadata
}

// ArgumentNames drops the names that are numbers, which would clash with $N.
func ArgumentNames(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return strings.Trim(name, "0123456789") == "" })
}

// RestingKind is the kind of a file that declares no trigger of any sort.
func RestingKind(format skill.Format) skill.Kind {
	if format == skill.Plain {
		return skill.Always
	}
	return skill.OnDemand
}

// Depth counts the folders of a slash-separated path, which is "." for none.
func Depth(folder string) int {
	if folder == "." {
		return 0
	}
	return 1 + strings.Count(folder, "/")
}

// IsHidden reports whether some part of a slash-separated path starts with a dot.
func IsHidden(rel string) bool { return rel != "." && strings.Contains("/"+rel, "/.") }

// InModules reports whether a slash-separated path passes through node_modules.
func InModules(rel string) bool { return strings.Contains("/"+rel+"/", "/node_modules/") }

// RawInstructions makes an always-on skill, named by its path, of the text as it is. It
// sets a blank file aside, and warns of one that the agent reads garbled.
func RawInstructions(f *parse.File, agent string) {
	f.NameByPath()
	f.Text = string(f.Data)
	f.Skill.Body = f.Text
	if strings.TrimSpace(strings.TrimPrefix(f.Text, BOM)) == "" {
		f.SetAsideAsEmpty()
	}
	if !utf8.Valid(f.Data) {
		reason, line := BadEncoding(f.Data)
		f.Warn(skill.CodeEncoding, line, SaveAsUTF8, "%s, so %s reads it garbled", reason, agent)
	}
}

// RecordChunks notes where the keys of a block stand, whether or not it is valid YAML, and returns them.
func RecordChunks(f *parse.File, block frontmatter.Block) []frontmatter.Entry {
	chunks, _ := frontmatter.Chunks(block.Text)
	for _, c := range chunks {
		f.Skill.Fields = append(f.Skill.Fields, skill.Field{Key: c.Key, Line: block.Line + c.Line - 1})
	}
	return chunks
}

// SplitGlobs cuts a line at its commas outside braces, and trims the parts.
func SplitGlobs(line string) []string {
	parts := splitOutside(line, '{', '}', func(r rune) bool { return r == ',' })
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return slices.DeleteFunc(parts, func(glob string) bool { return glob == "" })
}

// VendorsOf returns the model families that an instruction file is named for, as CLAUDE.md and CLAUDE.local.md are.
func VendorsOf(file string) []string {
	stem, _, _ := strings.Cut(strings.ToLower(filepath.Base(file)), ".")
	return legacy.Vendors(stem)
}

// StrictKeys returns the keys of a file that is no skill, such as a sub-agent's. Invalid YAML has none.
func StrictKeys(block frontmatter.Block) frontmatter.Value {
	root, err := frontmatter.ParseStrictly(block.Text, DefaultYAMLLimits())
	if err != nil {
		root = nil
	}
	return frontmatter.Value{Node: root, Schema: frontmatter.YAML12}
}

// DefaultYAMLLimits is [YAMLLimits] for a file that is no skill.
func DefaultYAMLLimits() frontmatter.Limits {
	return YAMLLimits(&parse.File{Origin: &parse.Origin{Limits: skill.Limits{}.WithDefaults()}})
}
