package copilot

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

var (
	validName = lazy.Regexp(`^[A-Za-z0-9][\w.:-]{0,63}$`)
	spaces    = lazy.Regexp(` +`)
)

// decode returns the text of a skill's file, and its front matter.
func split(decoded string) (string, frontmatter.Block) {
	src := strings.ReplaceAll(decoded, "\r\n", "\n")
	return src, frontmatter.Split(src, 0, isFence, isFence)
}

func isFence(line string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == "---" }

// bodyAt returns the offset of the first line after the block that is not blank.
func bodyAt(src string, block frontmatter.Block) int {
	rest := src[block.BodyAt:]
	return block.BodyAt + strings.LastIndexByte(rest[:frontmatter.Start(rest)], '\n') + 1
}

// readSkill reads a skill or a command. Any fault drops it.
func readSkill(f *parse.File) {
	s := &f.Skill
	if s.Format == skill.Command && strings.Contains(f.Rel, "/") {
		f.PassOver("move it to the top of .claude/commands", "Copilot reads no command in a sub-folder")
	}
	if o := f.Origin; o.Root.Path() == o.Home && fspath.Within(filepath.Join(o.Home, ".claude"), s.Source) {
		f.SetAside(skill.NotRead, "Copilot reads nothing in ~/.claude")
	}
	if !f.Loads() {
		return
	}
	src, block := split(reading.UTF8(f))
	at := bodyAt(src, block)
	f.Text, s.Kind, s.Body, s.BodyLine = src, skill.OnDemand, src[at:], text.Line(src, at)
	s.Description = firstLines(s.Body)
	switch {
	case block.Found:
		readFields(f, block)
	case !utf8.Valid(f.Data):
		reason, line := reading.BadEncoding(f.Data)
		f.Fail(parse.ThisFile, skill.CodeEncoding, line, reading.SaveAsUTF8, "%s, so Copilot drops it", reason)
	case s.Format != skill.Command || isFence(reading.FirstLine(src)):
		f.Fail(parse.ThisFile, skill.CodeFrontMatter, 1, reading.FenceRemedy,
			"Copilot drops a skill that does not start with closed front matter")
	}
	s.Name = spaces().ReplaceAllString(strings.TrimSpace(s.Name), "-")
	if !validName().MatchString(s.Name) {
		f.Fail(parse.ThisFile, skill.CodeInvalidName, s.Line("name"), "rename it",
			`Copilot drops a skill unless its name has 1 to 64 ASCII letters, digits, "_", ".", ":" or "-", `+
				`and starts with a letter or a digit`)
	}
	if isBuiltin(s.Name) && !s.DisableUserInvocation {
		f.Warn(skill.CodeShadowed, s.Line("name"), "rename it",
			"/%s is a built-in command of Copilot, so a message that starts with it does not invoke the skill", s.Name)
	}
}

// firstLines is the description of a skill that declares none.
func firstLines(body string) string {
	var lines []string
	for line := range strings.Lines(body) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			lines = append(lines, trimmed)
		}
		if len(lines) == 3 {
			break
		}
	}
	return text.HeadUnits(strings.Join(lines, " "), legacy.MaxDescription)
}

// A typedKey is a key that Copilot reads, and the types that its value may have.
type typedKey struct {
	name   string
	types  []frontmatter.Type
	remedy string
}

const quoteIt, writeBool = "put the value in quotes", "write true or false, without quotes"

var typedKeys = []typedKey{
	{"name", []frontmatter.Type{frontmatter.Text}, quoteIt},
	{"description", []frontmatter.Type{frontmatter.Text}, quoteIt},
	{"disable-model-invocation", []frontmatter.Type{frontmatter.Bool}, writeBool},
	{"user-invocable", []frontmatter.Type{frontmatter.Bool}, writeBool},
	{"argument-hint", []frontmatter.Type{frontmatter.Text, frontmatter.Null}, quoteIt},
	{"allowed-tools", []frontmatter.Type{frontmatter.Text, frontmatter.List}, "write a line or a list of tools' names"},
}

func readFields(f *parse.File, block frontmatter.Block) {
	src := block.Text
	// Copilot leaves out the last newline, which shows only in a block scalar. Other text
	// stays as it is, so that the profiles of a comparison share one parse of it.
	if strings.ContainsAny(src, "|>") {
		src = strings.TrimSuffix(src, "\n")
	}
	root, err := frontmatter.ParseStrictly(src, reading.YAMLLimits(f))
	if err == nil {
		err = frontmatter.CheckNoSurrogates(src, reading.YAMLLimits(f))
	}
	if err != nil && !reading.FailIfOverLimit(f, err) {
		f.Fail(parse.ThisFile, skill.CodeInvalidYAML, reading.SyntaxLine(block, err), reading.YAMLRemedy(err),
			"Copilot drops the skill, since its front matter is not valid: %v", err)
	}
	if err != nil {
		return
	}
	reading.RecordFields(f, block, root)
	s, fields := &f.Skill, frontmatter.Value{Node: root, Schema: frontmatter.YAML12}
	values := map[string]string{}
	var read []string
	for _, key := range typedKeys {
		read = append(read, key.name)
		v := fields.Get(key.name)
		isOdd := func(item frontmatter.Value) bool { return item.Type() != frontmatter.Text }
		switch {
		case v.Type() == frontmatter.Absent:
		case !slices.Contains(key.types, v.Type()) || slices.ContainsFunc(v.Items(), isOdd):
			f.Fail(parse.ThisFile, skill.CodeInvalidField, s.Line(key.name), key.remedy,
				"Copilot drops the skill, since YAML takes its %s for %s", key.name, v.Type())
		case !v.Missing():
			values[key.name] = v.Node.Value
		}
	}
	if name, ok := values["name"]; ok {
		s.Name, s.DeclaredName = name, name
	}
	if description, ok := values["description"]; ok {
		s.Description = description
	}
	if length := text.Units(s.Description); length > legacy.MaxDescription {
		f.Fail(parse.ThisFile, skill.CodeInvalidField, s.Line("description"), "shorten it",
			"Copilot drops a skill whose description is over %d characters, and this one has %d",
			legacy.MaxDescription, length)
	}
	s.DisableModelInvocation = strings.EqualFold(values["disable-model-invocation"], "true")
	s.DisableUserInvocation = strings.EqualFold(values["user-invocable"], "false")
	s.ArgumentHint, s.AllowedTools = values["argument-hint"], reading.Tools(fields.Get("allowed-tools"))
	reading.HintAtKeys(f, read...)
}
