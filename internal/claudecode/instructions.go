package claudecode

import (
	"regexp"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/markdown"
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
	FollowImports(f, func(imported *parse.File) { readText(imported) })
}

func readText(f *parse.File) (fields frontmatter.Value, ok bool) {
	fields, ok = readFrontMatter(f)
	f.Skill.Body = dropBlockComments(f.Skill.Body)
	if text.Trim(f.Skill.Body) == "" {
		f.SetAside(skill.NotRead, "the file is empty")
	}
	return fields, ok
}

var blockComment = regexp.MustCompile(`(?m)^ {0,3}<!--(?s:.*?)-->(?:[ \t]*\r?\n)?`)

func dropBlockComments(body string) string {
	if !strings.Contains(body, "<!--") {
		return body
	}
	var b strings.Builder
	from := 0
	for _, m := range outsideCode(blockComment, body, true) {
		b.WriteString(body[from:m[0]])
		from = m[1]
	}
	return b.String() + body[from:]
}

// outsideCode returns the matches of expr that start outside code, or only outside fences.
func outsideCode(expr *regexp.Regexp, src string, fencesOnly bool) [][]int {
	var kept [][]int
	regions := markdown.Code(src)
	for _, m := range expr.FindAllStringSubmatchIndex(src, -1) {
		at := m[len(m)-2]
		for len(regions) > 0 && regions[0].End <= at {
			regions = regions[1:]
		}
		if len(regions) == 0 || at < regions[0].Start || fencesOnly && !regions[0].Fence {
			kept = append(kept, m)
		}
	}
	return kept
}
