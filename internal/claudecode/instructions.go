package claudecode

import (
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/reading"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// ReadInstructions reads instruction files and rules as Claude Code does. Each is
// named by its path, loses its front matter and block comments, and is followed by
// the files that it imports with @path. None can be invoked.
func ReadInstructions(f *parse.File) {
	f.NameByPath()
	fields, ok := readText(f)
	if !ok {
		return
	}
	var read []string
	if f.Skill.Format != skill.Instructions {
		read = []string{"paths"}
		f.Skill.Paths = conditions(fields)
	}
	if len(f.Skill.Paths) > 0 {
		f.Skill.Kind = skill.Path
	}
	reading.HintAtKeys(f, read...)
	reading.FollowImports(f, true, func(imported *parse.File) { readText(imported) })
}

func readText(f *parse.File) (fields frontmatter.Value, ok bool) {
	fields, ok = readFrontMatter(f)
	f.Skill.Body = dropBlockComments(f.Skill.Body)
	if text.Trim(f.Skill.Body) == "" {
		f.SetAside(skill.NotRead, reading.EmptyFile)
	}
	return fields, ok
}

var blockComment = lazy.Regexp(`(?m)^ {0,3}<!--(?s:.*?)-->(?:[ \t]*\r?\n)?`)

func dropBlockComments(body string) string {
	if !strings.Contains(body, "<!--") {
		return body
	}
	var b strings.Builder
	from := 0
	for _, m := range reading.OutsideCode(blockComment(), body, true) {
		b.WriteString(body[from:m[0]])
		from = m[1]
	}
	return b.String() + body[from:]
}
