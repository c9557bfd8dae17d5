package test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/benchdata"
)

// skillTree writes n skills of about 3 kB each, with four keywords apiece.
func skillTree(b *testing.B, n int) string {
	content := files{}
	body := strings.Repeat("Read the change, run the checks, and say what you found.\n", 50)
	for i, keywords := range benchdata.RareKeywords(n) {
		content[fmt.Sprintf(".agents/skills/skill-%d/SKILL.md", i)] = fmt.Sprintf(
			"---\nname: skill-%d\ndescription: Handles job %[1]d from start to end, and reports on it. "+
				"Use when the user asks for that job, or for one like it.\ntriggers:\n- %s\n---\n%s",
			i, strings.Join(keywords, "\n- "), body)
	}
	return tree(b, content)
}

func loading(b *testing.B, name, dir string, want int) benchdata.Side {
	home := b.TempDir()
	return benchdata.Side{Name: name, Run: func() {
		skills := must(skillcue.Open(b.Context(), skillcue.Options{Workdir: dir, Home: home}))(b)
		if n := len(skills.Loaded().Skills); n != want {
			b.Fatalf("%d skills, want %d", n, want)
		}
	}}
}

func BenchmarkRatioLoad(b *testing.B) {
	large, small := skillTree(b, 10_000), skillTree(b, 1000)
	b.Run("against-walk-and-read", func(b *testing.B) {
		benchdata.Ratio(b, loading(b, "open", large, 10_000), benchdata.Side{Name: "read", Run: func() {
			if err := filepath.WalkDir(large, func(path string, d fs.DirEntry, err error) error {
				if err == nil && !d.IsDir() {
					_, err = os.ReadFile(path)
				}
				return err
			}); err != nil {
				b.Fatal(err)
			}
		}})
	})
	b.Run("ten-times-the-files", func(b *testing.B) {
		benchdata.Ratio(b, loading(b, "10000", large, 10_000), loading(b, "1000", small, 1000))
	})
}

func inCode(b *testing.B, n int, build func(i int) skillcue.Skill) *skillcue.Skills {
	var opts skillcue.Options
	for i := range n {
		s := build(i)
		s.Name, s.Body = fmt.Sprint("skill-", i), "Body."
		opts.Skills = append(opts.Skills, s)
	}
	return open(b, nil, opts)
}

var conversationSink *skillcue.Conversation

func BenchmarkRatioNewConversation(b *testing.B) {
	side := func(n int) benchdata.Side {
		keywords := benchdata.RareKeywords(n)
		skills := inCode(b, n, func(i int) skillcue.Skill { return skillcue.Skill{Triggers: keywords[i]} })
		return benchdata.Side{Name: fmt.Sprint(n), Items: 10_000, Run: func() {
			for range 10_000 {
				conversationSink = skills.NewConversation()
			}
		}}
	}
	benchdata.Ratio(b, side(10_000), side(10))
}

// The whole call, with its look at the path's folders and the text of what fires.
func BenchmarkRatioTouch(b *testing.B) {
	paths := benchdata.Paths(500)
	side := func(n int) benchdata.Side {
		globs := benchdata.Globs(n)
		skills := inCode(b, n, func(i int) skillcue.Skill { return skillcue.Skill{Paths: globs[i : i+1]} })
		return benchdata.Side{Name: fmt.Sprint(n), Items: len(paths), Run: func() {
			for _, path := range paths {
				must(skills.NewConversation().Touch(b.Context(), path))(b)
			}
		}}
	}
	benchdata.Ratio(b, side(10_000), side(100))
}

// Each ratio is about 10 if a touch is linear.
func BenchmarkRatioTouchScale(b *testing.B) {
	for _, profile := range []skillcue.Profile{skillcue.Universal(), skillcue.ClaudeCode()} {
		b.Run("ten-times-the-depth/"+profile.Name, func(b *testing.B) {
			rule := files{".claude/rules/go.md": frontMatter("paths: '**/*.go'")}
			skills := open(b, rule, skillcue.Options{Profile: profile})
			side := func(depth int) benchdata.Side {
				path := strings.Repeat("a/", depth) + "a.txt"
				touch := func() { must(skills.NewConversation().Touch(b.Context(), path))(b) }
				return benchdata.Side{Name: fmt.Sprint(depth), Run: touch}
			}
			benchdata.Ratio(b, side(15_000), side(1500))
		})
	}
	b.Run("ten-times-the-touches-and-folders", func(b *testing.B) {
		side := func(n int) benchdata.Side {
			content := files{"src/AGENTS.md": "Source."}
			for i := range n {
				content[fmt.Sprintf("src/p%d/a.go", i)] = ""
			}
			skills := open(b, content, skillcue.Options{})
			return benchdata.Side{Name: fmt.Sprint(n), Run: func() {
				for path := range content {
					must(skills.NewConversation().Touch(b.Context(), path))(b)
				}
			}}
		}
		benchdata.Ratio(b, side(1000), side(100))
	})
}
