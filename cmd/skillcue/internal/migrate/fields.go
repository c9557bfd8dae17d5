package migrate

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// A field is a top-level key with its lines, up to the next key.
type field struct {
	frontmatter.Entry
	indent string
	lines  string // without the comments and blank lines at its end
	after  string // those
}

// rewriteFields returns a block of front matter, with LF line ends, that OpenHands
// reads as want. A key that it already reads so keeps its text, and every comment stays.
func rewriteFields(block string, want *skill.Skill, limits frontmatter.Limits) (out string, changes []string) {
	entries, _, _ := frontmatter.Entries(block, limits) // the loader has checked the limits
	lines := slices.Collect(strings.Lines(block))
	fields, ok := cutFields(lines, entries)
	if !ok {
		return block, nil
	}
	_, err := frontmatter.Parse(block, limits)
	wholeIsValid := err == nil

	var b strings.Builder
	var removed, rewritten []string
	b.WriteString(strings.Join(lines[:entries[0].Line-1], ""))
	for i, f := range fields {
		form := formOf(f.Entry, want)
		isLater := func(other field) bool { return formOf(other.Entry, want).key == form.key }
		var written string
		switch folded := skill.FoldKey(f.Key); {
		case legacy.IsV0Field(folded) && (folded != "agent" || want.Agent == ""):
			written, removed = f.comments(""), append(removed, f.Key)
		case slices.ContainsFunc(fields[i+1:], isLater):
			written = f.commentedOut()
		default:
			written = f.written(form, wholeIsValid, limits)
		}
		if written != f.lines && !slices.Contains(removed, f.Key) && !slices.Contains(rewritten, form.key) {
			rewritten = append(rewritten, form.key)
		}
		b.WriteString(written + f.after)
	}
	if len(removed) > 0 {
		changes = append(changes, "removed "+strings.Join(removed, ", "))
	}
	if len(rewritten) > 0 {
		changes = append(changes, "rewrote "+strings.Join(rewritten, ", "))
	}
	return b.String(), changes
}

// cutFields fails where keys do not each start a line, as in a flow mapping.
func cutFields(lines []string, entries []frontmatter.Entry) (fields []field, ok bool) {
	for i, entry := range entries {
		start, end := entry.Line-1, len(lines)
		if i+1 < len(entries) {
			end = entries[i+1].Line - 1
		}
		isInOrder := 0 <= start && start < end && end <= len(lines)
		if !isInOrder || !strings.HasPrefix(strings.TrimLeft(lines[start], " \t\"'"), entry.Key) {
			return nil, false
		}
		depth, last := frontmatter.Start(lines[start]), end
		for ; last > start+1; last-- {
			line := lines[last-1]
			if trimmed := text.Trim(line); trimmed != "" && (trimmed[0] != '#' || frontmatter.Start(line) > depth) {
				break
			}
		}
		fields = append(fields, field{
			Entry: entry, indent: strings.ReplaceAll(lines[start][:depth], "\t", ""),
			lines: strings.Join(lines[start:last], ""), after: strings.Join(lines[last:end], ""),
		})
	}
	return fields, len(fields) > 0
}

// written returns the field's lines as they are, else with the key respelt, else written anew.
func (f field) written(form form, wholeIsValid bool, limits frontmatter.Limits) string {
	respelt := strings.Replace(f.lines, f.Key, form.key, 1)
	root, err := frontmatter.Parse(respelt, limits)
	value := frontmatter.Value{Node: root, Schema: frontmatter.YAML11}.Get(form.key)
	if err != nil && wholeIsValid {
		value.Node = f.Node // it holds an alias to another key's value
	}
	if value.Node != nil && frontmatter.CheckSafe(value.Node) == nil && form.accepts(value) {
		return respelt
	}
	fresh := f.indent + form.key + ":" + strings.ReplaceAll(form.value, "\n", "\n"+f.indent) + "\n"
	kept := f.comments(form.value) + fresh
	for _, w := range word().FindAllString(f.Typed[:max(len(f.Typed)-len(f.after), 0)], -1) {
		if !strings.Contains(kept, w) {
			return f.commentedOut() + fresh // the lines hold something that no agent reads
		}
	}
	return kept
}

var word = lazy.Regexp(`[\pL\pN]+`)

// comments returns the field's comments, each on a line, but for those that are part of value.
func (f field) comments(value string) string {
	var b strings.Builder
	for _, comment := range f.CommentsOutside(f.lines, value) {
		b.WriteString(f.indent + comment + "\n")
	}
	return b.String()
}

func (f field) commentedOut() string {
	var b strings.Builder
	for line := range strings.Lines(f.lines) {
		b.WriteString(f.indent + "# " + strings.TrimPrefix(line, f.indent))
	}
	return b.String()
}

// jsonAsYAML writes front matter in JSON with one key a line, or returns "" if it is not JSON.
func jsonAsYAML(object string, limits frontmatter.Limits) string {
	if !json.Valid([]byte(object)) {
		return ""
	}
	root, err := frontmatter.Parse(strings.ReplaceAll(object, "\t", " "), limits)
	if err != nil {
		return ""
	}
	var b strings.Builder
	for _, pair := range frontmatter.Pairs(root) {
		if !plainKey().MatchString(pair.Key) {
			return ""
		}
		value := frontmatter.Value{Node: pair.Value, Schema: frontmatter.YAML12}
		b.WriteString(pair.Key + ": " + string(value.JSON()) + "\n")
	}
	return b.String()
}

var plainKey = lazy.Regexp(`^\pL[\pL\pN_-]*$`)
