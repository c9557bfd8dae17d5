package cursor

import (
	"path"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// noteUnknown says that the prediction for a file is a guess. what completes "... is not known".
func noteUnknown(f *parse.File, line int, what string) {
	f.Notes = append(f.Notes, skill.Diagnostic{
		Path: f.Skill.Source, Line: line, Code: skill.CodeUnknownEffect, Severity: skill.Info,
		Message: what + " is not known, so this is no prediction",
	})
}

func noteUnknownPlace(f *parse.File) {
	o := f.Origin
	switch root := o.Root.Path(); {
	case !fspath.Within(o.Project, root):
		noteUnknown(f, 0, "when Cursor applies a file above the project")
	case f.Rel == "CLAUDE.local.md" || path.Base(o.Below) == ".claude":
		noteUnknown(f, 0, "when Cursor applies "+f.Skill.Name)
	case o.Below == "" && root != o.Project:
		noteUnknown(f, 0, "whether Cursor, started below the project's root, applies it before a touch")
	}
}

func readInstructions(f *parse.File) {
	reading.RawInstructions(f, "Cursor")
	f.Skill.Body = reading.ReplaceBadBytes(f.Text)
	noteUnknownPlace(f)
}

// fields are the keys of a file's front matter as typed, since Cursor's need not be YAML.
type fields map[string]frontmatter.Entry

func (all fields) is(key, value string) bool { return all[key].Text() == value }

// split sets the text and the body, and returns the front matter if it is closed.
func split(f *parse.File) (all fields, found bool) {
	f.Text = reading.UTF8(f)
	block := frontmatter.Split(f.Text, frontmatter.Start(f.Text), frontmatter.Padded, frontmatter.Padded)
	reading.SetBody(f, f.Text, block.BodyAt)
	entries, _, err := frontmatter.Entries(text.LF(block.Text), reading.YAMLLimits(f))
	reading.FailIfOverLimit(f, err)
	all = fields{}
	for _, e := range entries {
		all[e.Key] = e
		f.Skill.Fields = append(f.Skill.Fields, skill.Field{Key: e.Key, Line: block.Line + e.Line - 1})
	}
	f.Skill.Description = all["description"].Text()
	return all, block.Found
}

func readRule(f *parse.File) {
	f.NameByPath()
	if !f.Loads() {
		return
	}
	s := &f.Skill
	all, found := split(f)
	if !found {
		f.Fail(parse.ThisFile, skill.CodeFrontMatter, 1, reading.FenceRemedy,
			"Cursor drops a rule that does not start with closed front matter")
		return
	}
	s.Paths = all["globs"].List("")
	s.Anonymous, s.DisableModelInvocation, s.DisableUserInvocation = false, false, false
	s.Kind = legacy.CursorMode(s, all.is("alwaysApply", "true"))
	if len(s.Paths) > 0 {
		s.Kind = skill.Path
	}
	if s.Kind != skill.OnDemand {
		s.Anonymous, s.DisableModelInvocation = true, true
	}
	name := path.Base(f.Rel)
	s.Aliases = []string{name, strings.TrimSuffix(name, path.Ext(name))}
	reading.HintAtKeys(f, "description", "globs", "alwaysApply")
	noteUnknownPlace(f)
	noteUnknownFields(f, all)
}

func noteUnknownFields(f *parse.File, all fields) {
	s := &f.Skill
	typed := func(key string) string { return strings.TrimSpace(all[key].Typed) }
	if strings.ContainsAny(typed("alwaysApply"), `"'`) {
		noteUnknown(f, s.Line("alwaysApply"), "whether Cursor reads alwaysApply in quotes")
	}
	if s.Kind == skill.OnDemand && frontmatter.IsBlockMark(reading.FirstLine(typed("description"))) {
		noteUnknown(f, s.Line("description"), "whether Cursor reads a description of several lines")
	}
	switch line := s.Line("globs"); {
	case s.Kind != skill.Path:
	case strings.ContainsAny(typed("globs")[:1], `"'[-`):
		noteUnknown(f, line, "whether globs in quotes or in a list match in Cursor")
	case strings.ContainsAny(strings.Join(s.Paths, ""), "{!"):
		noteUnknown(f, line, `what braces and "!" mean in Cursor's globs`)
	case s.Base != f.Origin.Project:
		noteUnknown(f, line, "where Cursor starts the globs of a rule outside the project's root")
	}
}

// readSkill loads a skill whatever its front matter is like.
func readSkill(f *parse.File) {
	if !f.Loads() {
		return
	}
	s := &f.Skill
	all, found := split(f)
	if !found {
		reading.HintAtFence(f, f.Text)
	}
	s.Kind, s.DeclaredName = skill.OnDemand, all["name"].Text()
	s.DisableModelInvocation = all.is("disable-model-invocation", "true")
	s.DisableUserInvocation = all.is("user-invocable", "false")
	s.Paths = all["paths"].List("")
	if len(s.Paths) == 0 {
		s.Paths = all["globs"].List("")
	}
	if len(s.Paths) > 0 {
		s.Kind = skill.Path
	}
	reading.HintAtKeys(f, "name", "description", "paths", "globs", "disable-model-invocation", "user-invocable")
}

func readCommand(f *parse.File) {
	f.Text = reading.UTF8(f)
	reading.SetBody(f, f.Text, 0)
	f.Skill.Kind, f.Skill.DisableModelInvocation = skill.OnDemand, true
}

// globs reads Cursor's globs, which all start at the root.
type globs struct{}

func (globs) ReadGlob(written string) (glob string, inverted bool) {
	glob, negated := strings.CutPrefix(written, "!")
	glob = "/" + reading.ShellGlob(strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"))
	if negated {
		glob = "!" + glob
	}
	return glob, false
}
