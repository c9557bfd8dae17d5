package gemini

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// maxResultBytes is where Gemini cuts a tool's result.
const maxResultBytes = 64 << 10

// readSkill takes the name and the description from YAML, and else line by line.
func readSkill(f *parse.File) {
	if !f.Loads() {
		return
	}
	f.Text = decode(f)
	block := frontmatter.Split(f.Text, 0, frontmatter.Unindented, frontmatter.Unindented)
	if !block.Found {
		f.Fail(parse.ThisFile, skill.CodeFrontMatter, 1, reading.FenceRemedy,
			"Gemini drops a skill that does not start with closed front matter")
		return
	}
	root, err := frontmatter.ParseStrictly(block.Text, reading.YAMLLimits(f))
	if err == nil && root != nil {
		err = frontmatter.CheckSafe(root)
	}
	if reading.FailIfOverLimit(f, err) {
		return
	}
	s := &f.Skill
	fields := frontmatter.Value{Node: root, Schema: frontmatter.YAML12}
	name, description := fields.Get("name"), fields.Get("description")
	if err == nil && isText(name) && isText(description) {
		reading.RecordFields(f, block, root)
		s.DeclaredName, s.Description = name.Node.Value, description.Node.Value
	} else {
		readByLine(f, block, err)
	}
	if !f.Loads() {
		return
	}
	s.Kind, s.Name = skill.OnDemand, strings.Map(replaceReserved, s.DeclaredName)
	reading.SetBody(f, f.Text, block.BodyAt)
	reading.HintAtKeys(f, "name", "description")
	if len(s.Body) > maxResultBytes {
		f.Warn(skill.CodeOverLimit, 0, "move the rest into bundled files",
			"Gemini cuts an activated skill at %d bytes", maxResultBytes)
	}
}

// decode goes by the byte order mark. That of UTF-32 starts like that of UTF-16.
func decode(f *parse.File) string {
	startsWith := func(mark string) bool { return bytes.HasPrefix(f.Data, []byte(mark)) }
	var wide encoding.Encoding
	switch {
	case startsWith("\xff\xfe\x00\x00"), startsWith("\x00\x00\xfe\xff"):
		wide = utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case startsWith("\xff\xfe"), startsWith("\xfe\xff"):
		wide = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return reading.UTF8(f)
	}
	decoded, _ := wide.NewDecoder().Bytes(f.Data) // these decoders replace what is invalid
	return string(decoded)
}

// isText is YAML 1.2, with the dates of YAML 1.1.
func isText(v frontmatter.Value) bool {
	isDate := frontmatter.Value{Node: v.Node, Schema: frontmatter.YAML11}.Type() == frontmatter.Date
	return v.Type() == frontmatter.Text && !isDate
}

func replaceReserved(r rune) rune {
	if strings.ContainsRune(`:\/<>*?"|`, r) {
		return '-'
	}
	return r
}

var (
	ownKey = lazy.Regexp(`(?i)^\s*(name|description)\s*:(.*)$`)
	anyKey = lazy.Regexp(`^\s*[\w-]+\s*:`)
)

// readByLine is Gemini's second try, in which the last of each key wins at any indent.
func readByLine(f *parse.File, block frontmatter.Block, yamlErr error) {
	reading.RecordChunks(f, block)
	values := map[string]string{}
	lines := strings.Split(strings.ReplaceAll(block.Text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		m := ownKey().FindStringSubmatch(line)
		if m == nil {
			continue
		}
		key, value := strings.ToLower(m[1]), strings.TrimSpace(m[2])
		if key == "description" {
			value = joinLines(value, indentOf(line), lines[i+1:])
		}
		if _, repeated := values[key]; repeated {
			f.Warn(skill.CodeInvalidYAML, block.Line+i, reading.QuoteRemedy,
				"Gemini cannot use the front matter as YAML, and so takes this line for the skill's %s", key)
		}
		values[key] = frontmatter.Unquote(value)
	}
	for _, key := range []string{"name", "description"} {
		if _, ok := values[key]; !ok {
			f.Fail(parse.ThisFile, skill.CodeInvalidField, 1, "add the key "+key,
				"Gemini drops a skill with no %s", key)
		}
	}
	f.Skill.DeclaredName, f.Skill.Description = values["name"], values["description"]
	if yamlErr != nil && len(f.Notes) == 0 {
		f.Notes = append(f.Notes, skill.Diagnostic{
			Path: f.Skill.Source, Line: reading.SyntaxLine(block, yamlErr), Code: skill.CodeInvalidYAML,
			Severity: skill.Info, Remedy: reading.YAMLRemedy(yamlErr),
			Message: fmt.Sprintf("the front matter is not valid YAML (%v), so Gemini reads it line by line", yamlErr),
		})
	}
}

func joinLines(first string, indent int, rest []string) string {
	parts := []string{first}
	if slices.Contains([]string{"", ">", ">+", ">-", "|", "|+", "|-"}, first) {
		parts = nil
	}
	for _, line := range rest {
		trimmed := strings.TrimSpace(line)
		isNextKey := ownKey().MatchString(line) || anyKey().MatchString(line) && indentOf(line) <= indent
		if trimmed == "" || trimmed[0] == '#' || isNextKey {
			break
		}
		parts = append(parts, trimmed)
	}
	return strings.Join(parts, " ")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
