package test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

func frontMatter(keys string) string { return "---\n" + keys + "\n---\nBody." }

// Each limit lets input at the limit load, refuses the next size with the option
// that raises it, and costs no other file.
func TestLoadLimits(t *testing.T) {
	one := func(content string) files { return files{"z.md": content} }
	many := func(n int) files {
		content := files{}
		for i := range n - 1 { // beside a.md
			content[fmt.Sprintf("z%d.md", i)] = "B"
		}
		return content
	}
	for _, c := range []struct {
		option string
		limit  int
		lower  bool // the default is too large to try, so the test sets this limit
		input  func(n int) files
	}{
		{"file-bytes", 4 << 20, false, func(n int) files { return one(strings.Repeat("x", n)) }},
		{"front-matter-bytes", 256 << 10, false, func(n int) files {
			return one(frontMatter("k: " + strings.Repeat("x", n-len("k: \n"))))
		}},
		{"nesting", 64, false, func(n int) files {
			return one(frontMatter("k: " + strings.Repeat("[", n-1) + strings.Repeat("]", n-1)))
		}},
		{"depth", 16, false, func(n int) files { return files{strings.Repeat("z/", n) + "SKILL.md": "B"} }},
		{"glob-bytes", 1024, false, func(n int) files { return one(frontMatter("paths: " + strings.Repeat("x", n))) }},
		{"brace-expansions", 1024, false, func(n int) files {
			alternatives := "{" + strings.Repeat("{a,b}", 10) + strings.Repeat(",c", n-1024) + "}"
			return one(frontMatter("paths: ['" + alternatives + "']"))
		}},
		{"skills", 70, true, many},
		{"total-bytes", 70, true, many},
	} {
		t.Run(c.option, func(t *testing.T) {
			load := func(size, limit int) skillcue.Inventory {
				source := fstest.MapFS{"a.md": {Data: []byte("A")}}
				for name, data := range c.input(size) {
					source[name] = &fstest.MapFile{Data: []byte(data)}
				}
				opts := skillcue.Options{OnlySources: true, Sources: []skillcue.Source{{FS: source}}}
				if c.lower || limit != c.limit {
					if err := opts.Limits.Set(fmt.Sprint(c.option, "=", limit)); err != nil {
						t.Fatal(err)
					}
				}
				return must(skillcue.Open(t.Context(), opts))(t).Loaded()
			}
			if inv := load(c.limit, c.limit); len(inv.Diagnostics) > 0 {
				t.Errorf("at the limit: %.300v", inv.Diagnostics)
			}
			inv := load(c.limit+1, c.limit)
			d, ok := find(inv.Diagnostics, skill.CodeOverLimit)
			if !ok || !strings.Contains(d.Remedy, "--limit "+c.option) {
				t.Errorf("past the limit: %.300v", inv.Diagnostics)
			}
			if len(inv.Skills) == 0 || inv.Skills[0].Name != "a" {
				t.Error("the other file did not load")
			}
			if inv := load(c.limit+1, 2*c.limit); len(inv.Diagnostics) > 0 {
				t.Errorf("with the limit raised: %.300v", inv.Diagnostics)
			}
		})
	}
}

func TestDefaultLimits(t *testing.T) {
	l := skillcue.Limits{}.WithDefaults()
	equal(t, "defaults", []int{l.Skills, l.TotalBytes, l.MessageBytes, l.CommandSeconds, l.CommandBytes},
		100_000, 1<<30, 64<<20, 10, 50<<10)
}

func TestMeworkFileLimit(t *testing.T) {
	inv := open(t, files{
		".mework/skills/at/SKILL.md":   strings.Repeat("x", 256<<10),
		".mework/skills/past/SKILL.md": strings.Repeat("x", 256<<10+1),
	}, skillcue.Options{Profile: skillcue.Mework()}).Loaded()
	if inv.Skills[0].Unavailable != "" || !strings.Contains(inv.Skills[1].Unavailable, "262144") {
		t.Errorf("reasons: %q, %q", inv.Skills[0].Unavailable, inv.Skills[1].Unavailable)
	}
}

func TestHostileFrontMatterIsRefusedInEveryProfile(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]"
	for i := 1; i < 20; i++ {
		bomb += fmt.Sprintf("\na%d: &a%[1]d [%s]", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, keys := range map[string]string{
		"alias bomb":   bomb,
		"alias cycle":  "metadata: &a [*a]",
		"merge cycle":  "metadata: &a {<<: *a}",
		"deep nesting": "k: " + strings.Repeat("[", 100_000),
	} {
		for _, profile := range []skillcue.Profile{skillcue.Universal(), skillcue.OpenHands(), skillcue.ClaudeCode()} {
			inv := open(t, nil, skillcue.Options{Profile: profile, Sources: []skillcue.Source{{FS: fstest.MapFS{
				"bad/SKILL.md": {Data: []byte(frontMatter(keys))}, "good/SKILL.md": {Data: []byte("Fine.")},
			}}}}).Loaded()
			equal(t, profile.Name+", "+name, names(inv.Skills), "good")
			if _, ok := find(inv.Diagnostics, skill.CodeOverLimit); !ok {
				t.Errorf("%s, %s: %v", profile.Name, name, inv.Diagnostics)
			}
		}
	}
}

func TestMessageLimit(t *testing.T) {
	conv := open(t, files{
		".agents/skills/box.md": dockerSkill, ".agents/skills/echo.md": strings.Repeat("$ARGUMENTS", 200_000),
	},
		skillcue.Options{Limits: skillcue.Limits{MessageBytes: 100}}).NewConversation()
	message := "docker" + strings.Repeat(" ", 94)
	if _, err := conv.Message(t.Context(), message+" "); codeOf(err) != inject.OverLimit {
		t.Errorf("past the limit: %v", err)
	}
	equal(t, "at the limit", fired(must(conv.Message(t.Context(), message))(t)), "box")
	if _, err := conv.Invoke(t.Context(), skillcue.Call{Name: "echo", Args: message}); codeOf(err) != inject.OverLimit {
		t.Errorf("a body that multiplies its arguments: %v", err)
	}
}
