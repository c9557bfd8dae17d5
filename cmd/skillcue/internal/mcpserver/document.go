package mcpserver

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
)

// document returns the SKILL.md to serve, and the front matter of those very
// bytes: the file itself if it is a valid Agent Skill, or else one written from
// what the profile made of it.
func (b *bundle) document() (data []byte, head json.RawMessage, err error) {
	if data, err := b.skill.ReadFile(filepath.Base(b.skill.Source), b.limits.FileBytes); err == nil {
		limits := frontmatter.Limits{Bytes: b.limits.FrontMatterBytes, Nesting: b.limits.Nesting}
		if head, ok := validHead(data, b.name, limits); ok {
			return data, head, nil
		}
	}
	return generate(b.skill, b.name)
}

// validHead returns the front matter of data, if data is a valid Agent Skill
// called name. Keys that the format does not define are allowed.
func validHead(data []byte, name string, limits frontmatter.Limits) (json.RawMessage, bool) {
	fence := func(line string) bool { return strings.TrimRight(line, " \t\r") == "---" }
	block := frontmatter.Split(string(data), 0, fence, fence)
	if !block.Found || !utf8.Valid(data) {
		return nil, false
	}
	root, err := frontmatter.Parse(block.Text, limits)
	// Decoding finds what a strict reader refuses, such as a repeated key.
	if err != nil || root == nil || frontmatter.CheckSafe(root) != nil || root.Decode(new(map[string]any)) != nil {
		return nil, false
	}
	head := frontmatter.Value{Node: root, Schema: frontmatter.YAML12}
	isText := func(v frontmatter.Value) bool { return v.Type() == frontmatter.Text }
	isFilled := func(v frontmatter.Value, limit int) bool {
		return isText(v) && text.Trim(v.Node.Value) != "" && utf8.RuneCountInString(v.Node.Value) <= limit
	}
	isNamed := isText(head.Get("name")) && head.Get("name").Node.Value == name
	ok := isNamed && isFilled(head.Get("description"), legacy.MaxDescription)
	for _, pair := range frontmatter.Pairs(root) {
		switch v := (frontmatter.Value{Node: pair.Value, Schema: head.Schema}); pair.Key {
		case "license", "allowed-tools":
			ok = ok && isText(v)
		case "compatibility":
			ok = ok && isFilled(v, legacy.MaxCompatibility)
		case "metadata":
			ok = ok && v.Type() == frontmatter.Mapping
			for _, p := range frontmatter.Pairs(v.Node) {
				ok = ok && isText(frontmatter.Value{Node: p.Value, Schema: head.Schema})
			}
		}
	}
	return head.JSON(), ok
}
