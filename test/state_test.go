package test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

// everyProfile is a project in which each profile finds something of each kind that it has.
func everyProfile() files {
	content := files{
		"CLAUDE.md":                     "Always.",
		"web/CLAUDE.md":                 "Web.",
		"web/.claude/skills/a/SKILL.md": "Nested a.",
		".claude/rules/go.md":           frontMatter("paths: '*.go'"),
		".claude/commands/fix.md":       "Fix it.",
		".agents/skills/box.md":         dockerSkill,
	}
	for _, dir := range []string{".claude", ".agents", ".mework"} {
		content[dir+"/skills/a/SKILL.md"] = "---\ndescription: The first.\n---\nA $ARGUMENTS."
		content[dir+"/skills/b/SKILL.md"] = "---\ndescription: The second.\n---\n" + strings.Repeat("b", 21_000)
	}
	return content
}

func fixedClock() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) }

// step makes the nth kind of call, and returns all that a host would see of it.
func step(t *testing.T, conv *skillcue.Conversation, n int) string {
	ctx := t.Context()
	text := func(r skillcue.Result, err error) string {
		return fmt.Sprint(r.Text, r.Revealed, r.Delivered, r.Restored, err)
	}
	invoke := func(name, args string) string {
		i, err := conv.Invoke(ctx, skillcue.Call{Name: name, Args: args})
		return fmt.Sprint(i.Text, err)
	}
	choose := func(ids ...skill.ID) string { return text(conv.Select(ctx, skillcue.Selection{IDs: ids})) }
	steps := []func() string{
		func() string { p, err := conv.System(ctx); return fmt.Sprint(p.Text, err) },
		func() string { return text(conv.Message(ctx, "docker")) },
		func() string { return text(conv.Touch(ctx, "web/a.go")) },
		func() string { return invoke("a", "x") },
		func() string { return invoke("b", "") },
		func() string { return invoke("web:a", "") },
		func() string { return text(conv.Message(ctx, "/a y")) },
		func() string { return text(conv.Compact(ctx)) },
		func() string { return choose("workspace-1/a") },
		func() string { return choose("workspace-1/b", "workspace-1/a") },
		func() string { return choose([]skill.ID{}...) },
		func() string { return choose() },
		func() string { return text(conv.Select(ctx, skillcue.Selection{Delivery: skillcue.Inline})) },
		func() string { return fmt.Sprint(conv.CacheRisk(skillcue.Selection{IDs: []skill.ID{}}, "")) },
	}
	return steps[n%len(steps)]()
}

func TestARestoredConversationBehavesAsTheOriginal(t *testing.T) {
	for _, profile := range skillcue.Profiles() {
		opts := skillcue.Options{Profile: profile, Now: fixedClock, Catalog: skillcue.CatalogOptions{Size: 200}}
		skills := open(t, everyProfile(), opts)
		for seed := range uint64(25) {
			random := rand.New(rand.NewPCG(seed, 0))
			original, restored := skills.NewConversation(), skills.NewConversation()
			for i := range 15 {
				n := random.IntN(1000)
				restored = must(skills.Restore(must(restored.Save())(t)))(t)
				if want, got := step(t, original, n), step(t, restored, n); got != want {
					t.Fatalf("%s, seed %d, step %d: got %.300q, want %.300q", profile.Name, seed, i, got, want)
				}
			}
		}
	}
}

// The fixture was written by the first release, in another folder. It must open for good.
func TestVersion1StateOpensWhole(t *testing.T) {
	state := must(os.ReadFile("testdata/conversation-v1.json"))(t)
	skills := open(t, everyProfile(), skillcue.Options{Profile: skillcue.ClaudeCode(), Now: fixedClock})
	conv, ctx := must(skills.Restore(state))(t), t.Context()

	equal(t, "selection", conv.Selection().IDs, "workspace-1/a", "workspace-1/b", "workspace-1/fix")
	equal(t, "dropped", conv.CacheRisk(skillcue.Selection{IDs: []skill.ID{}}, "").Dropped, "workspace-1/a")
	if again := must(conv.Touch(ctx, "web/b.go"))(t); again.Text != "" {
		t.Errorf("fired again: %q", again.Text)
	}
	if !must(conv.Invoke(ctx, skillcue.Call{Name: "fix"}))(t).Repeated {
		t.Error("the invoked text was forgotten")
	}
	equal(t, "nested skill", []string{must(conv.Invoke(ctx, skillcue.Call{Name: "web:a"}))(t).Body}, "Nested a.")
	compacted := must(conv.Compact(ctx))(t)
	equal(t, "restored", compacted.Restored, "web:a", "fix")
	equal(t, "delivered", compacted.Delivered, "b", "fix")
	equal(t, "rules", fired(compacted), "web/CLAUDE.md", ".claude/rules/go.md")
}

// The fixture was written at 69f8579, with a stable prompt, after "docker" and a call of the skill a.
func TestVersion2StateOpensWhole(t *testing.T) {
	state, ctx := must(os.ReadFile("testdata/conversation-v2.json"))(t), t.Context()
	restore := func(age, box string) *skillcue.Conversation {
		skills := open(t, files{
			"AGENTS.md":                 age + " rule.",
			".agents/skills/box.md":     box,
			".agents/skills/a/SKILL.md": "---\ndescription: " + age + " entry.\nwhen_to_use: " + age + " use.\n---\nA.",
		}, skillcue.Options{StablePrompt: true})
		return must(skills.Restore(state))(t)
	}

	same := restore("Old", dockerSkill)
	if again := must(same.Message(ctx, "docker"))(t); again.Text != "" {
		t.Errorf("nothing was edited, but the model gets %q", again.Text)
	}
	equal(t, "restored", must(same.Compact(ctx))(t).Restored, "a")

	edited := restore("New", dockerSkill+" And its digest.")
	prompt := must(edited.System(ctx))(t).Text
	for _, held := range []string{"Old rule.", "Old entry.", "Old use."} {
		if !strings.Contains(prompt, held) {
			t.Errorf("the stable prompt has lost %q:\n%s", held, prompt)
		}
	}
	equal(t, "edits", must(edited.Message(ctx, "hello"))(t).Delivered, "box", "agents", "a")
}

func TestVersion3StateKeepsItsSubagent(t *testing.T) {
	state := must(os.ReadFile("testdata/conversation-v3.json"))(t)
	skills := open(t, files{"CLAUDE.md": "Top."}, skillcue.Options{Profile: skillcue.ClaudeCode()})
	if prompt := must(must(skills.Restore(state))(t).System(t.Context()))(t).Text; prompt != "" {
		t.Errorf("Explore starts with no instructions, but gets:\n%s", prompt)
	}
}

// The fixture was written at 69f8579, after a touch in web and a reload.
func TestVersion2StateRemembersAReload(t *testing.T) {
	state := must(os.ReadFile("testdata/conversation-v2-reloaded.json"))(t)
	project := files{"GEMINI.md": "New top.", "web/GEMINI.md": "Web.", "web/a.go": ""}
	skills := open(t, project, skillcue.Options{Profile: must(skillcue.ProfileNamed("gemini"))(t)})
	conv := must(skills.Restore(state))(t)
	if prompt := must(conv.System(t.Context()))(t).Text; !strings.Contains(prompt, "Top.") {
		t.Errorf("the held instructions are lost:\n%s", prompt)
	}
	equal(t, "fired again", fired(must(conv.Touch(t.Context(), "web/a.go"))(t)), "web/GEMINI.md")
}

func FuzzRestore(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/conversation-v1.json"))(f))
	f.Add([]byte(`{"version":1,"profile":"claude-code","delivery":"inline","folders":["../x"]}`))
	f.Add([]byte(`{"version":2}`))
	skills := open(f, everyProfile(), skillcue.Options{Profile: skillcue.ClaudeCode(), Now: fixedClock})
	f.Fuzz(func(t *testing.T, state []byte) {
		conv, err := skills.Restore(state)
		if err != nil {
			if codeOf(err) != inject.BadState {
				t.Fatalf("got %v, want the code bad-state", err)
			}
			return
		}
		twin := must(skills.Restore(must(conv.Save())(t)))(t)
		for _, n := range []int{13, 7, 0, 2, 3} {
			if got, want := step(t, twin, n), step(t, conv, n); got != want {
				t.Fatalf("saved again, step %d gives %.200q, not %.200q", n, got, want)
			}
		}
	})
}
