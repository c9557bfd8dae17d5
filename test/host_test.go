package test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
)

func TestMaxIntMeansNoLimit(t *testing.T) {
	const most = math.MaxInt
	conv := open(t, files{
		".agents/skills/a/SKILL.md": "---\ntriggers: [go]\n---\nA !`echo ran`",
		".agents/skills/a/f":        "F",
		".agents/skills/r.md":       frontMatter("paths: '*.{c,h}'"),
	},
		skillcue.Options{AllowCommands: true, Limits: skillcue.Limits{
			FileBytes: most, FrontMatterBytes: most, Nesting: most, Skills: most, TotalBytes: most, Depth: most,
			GlobBytes: most, BraceExpansions: most, MessageBytes: most, CommandSeconds: most, CommandBytes: most,
		}}).NewConversation()
	invoked := must(conv.Invoke(t.Context(), skillcue.Call{Name: "a"}))(t)
	equal(t, "texts", []string{invoked.Body, string(must(invoked.Skill.ReadFile("f", most))(t))}, "A ran", "F")
	equal(t, "fired", fired(must(conv.Touch(t.Context(), "a.h"))(t)), "r")
}

func TestAPathSkillInCodeFiresUnderEveryProfile(t *testing.T) {
	for _, profile := range skillcue.Profiles() {
		rule := []skillcue.Skill{{Name: "sql", Body: "B.", Paths: []string{"db/*.sql"}}}
		conv := open(t, nil, skillcue.Options{Profile: profile, Skills: rule}).NewConversation()
		equal(t, profile.Name, fired(must(conv.Touch(t.Context(), "db/a.sql"))(t)), "sql")
	}
}

func TestEveryFolderNoteNamesAnotherMachine(t *testing.T) {
	disk := fstest.MapFS{"a/SKILL.md": {Data: []byte(frontMatter("name: a\ndescription: d"))}}
	remote := skillcue.Source{FS: disk, Path: "/srv/skills", Machine: "box"}
	for _, profile := range skillcue.Profiles() {
		conv := open(t, nil, skillcue.Options{Profile: profile, Sources: []skillcue.Source{remote}}).NewConversation()
		if text := must(conv.Invoke(t.Context(), skillcue.Call{Name: "a"}))(t).Text; !strings.Contains(text, "on box") {
			t.Errorf("%s: %s", profile.Name, text)
		}
	}
}

func TestGlobsOfAWorkspaceWithNoPathStartAtTheProject(t *testing.T) {
	disk := fstest.MapFS{".agents/skills/r.md": {Data: []byte(frontMatter("paths: db/*.sql"))}}
	workspace := skillcue.Source{FS: disk}
	conv := open(t, nil, skillcue.Options{Workspaces: []skillcue.Source{workspace}}).NewConversation()
	equal(t, "outside", fired(must(conv.Touch(t.Context(), "/db/a.sql"))(t)))
	equal(t, "inside", fired(must(conv.Touch(t.Context(), "db/a.sql"))(t)), "r")
}

func TestTheFilesOfARuleCanBeReadInAnyConversation(t *testing.T) {
	conv := open(t, files{
		".agents/skills/sql/SKILL.md": frontMatter("paths: '*.sql'"), ".agents/skills/sql/k.md": "K",
		".agents/skills/own/SKILL.md": frontMatter("disable-model-invocation: true"), ".agents/skills/own/k.md": "K",
	}, skillcue.Options{}).NewConversation()
	equal(t, "text", []string{must(conv.ReadFile(t.Context(), []byte(`{"name": "sql", "path": "k.md"}`)))(t)}, "K")
	input := []byte(`{"name": "own", "path": "k.md"}`)
	if _, err := conv.ReadFile(t.Context(), input); codeOf(err) != inject.NotInvocable {
		t.Errorf("a skill for the user alone: %v", err)
	}
}

func TestAForkRollsBackToItsOwnSelection(t *testing.T) {
	project := files{".agents/skills/a/SKILL.md": "A", ".agents/skills/b/SKILL.md": "B"}
	conv := open(t, project, skillcue.Options{}).NewConversation()
	must(conv.Select(t.Context(), skillcue.Selection{IDs: []skillcue.ID{"workspace-1/a"}}))(t)
	fork := conv.Fork()
	fork.Rollback(skillcue.Checkpoint{})
	equal(t, "selection", fork.Selection().IDs, "workspace-1/a")
}

func TestTheObserverHearsOfACutOnce(t *testing.T) {
	var cut []string
	long := frontMatter("description: " + strings.Repeat("long ", 100))
	conv := open(t, files{".agents/skills/a/SKILL.md": long}, skillcue.Options{
		Catalog: skillcue.CatalogOptions{Size: 200}, Observe: func(e skillcue.Event) { cut = append(cut, e.Name) },
	}).NewConversation()
	for range 2 {
		if prompt := must(conv.System(t.Context()))(t); len(prompt.Diagnostics) != 1 {
			t.Errorf("diagnostics: %v", prompt.Diagnostics)
		}
	}
	equal(t, "events", cut, "a", "") // the second is the prompt itself
}

func TestCacheRiskDefaultsToTheLastRequestsModel(t *testing.T) {
	conv := open(t, files{".agents/skills/a/SKILL.md": "A"}, skillcue.Options{Model: "one"}).NewConversation()
	conv.Sent("two")
	breaks := func(model string) bool { return conv.CacheRisk(skillcue.Selection{IDs: []skillcue.ID{}}, model).Breaks }
	equal(t, "breaks", []bool{breaks(""), breaks("two"), breaks("one")}, true, true, false)
}

func TestAProfileOfOnesOwnNeedsAName(t *testing.T) {
	profile := skillcue.Mework()
	profile.Name = ""
	if _, err := skillcue.Open(t.Context(), skillcue.Options{Profile: profile}); err == nil {
		t.Error("it was taken for the default")
	}
}

func TestTheFractionInClaudeCodesRemedyIsEnough(t *testing.T) {
	var library []skillcue.Skill
	for i := range 12 {
		description := strings.Repeat("word ", 100)
		library = append(library, skillcue.Skill{Name: fmt.Sprint("s", i), Body: "x", Description: description})
	}
	losses := func(fraction float64) []skillcue.Diagnostic {
		skills := must(skillcue.Open(t.Context(), skillcue.Options{
			Profile: skillcue.ClaudeCode(), OnlySources: true, Skills: library,
			Catalog: inject.CatalogOptions{Fraction: fraction, Reserved: 6450},
		}))(t)
		return must(skills.NewConversation().System(t.Context()))(t).Diagnostics
	}
	found := losses(0)
	if len(found) == 0 || !strings.Contains(found[0].Remedy, "skillListingBudgetFraction to 0.016 ") {
		t.Fatalf("got %v; want a remedy that names 0.016", found)
	}
	if below, at := losses(0.015), losses(0.016); len(below) == 0 || len(at) > 0 {
		t.Errorf("%d descriptions are lost at 0.015, and %d at 0.016; want some and none", len(below), len(at))
	}
}
