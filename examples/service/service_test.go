package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/lint"
)

func described(description, body string) string {
	return "---\nname: refunds\ndescription: " + description + "\ntriggers: [refund]\n---\n" + body
}

type fixture struct {
	*testing.T
	*Service
	events []string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t}
	f.Service = NewService(func(tenant string, e skillcue.Event) {
		if e.Kind == inject.Fired {
			f.events = append(f.events, tenant+" "+e.Name)
		}
	})
	return f
}

func (f *fixture) put(tenant, file, text string) []skillcue.Diagnostic {
	f.Helper()
	found, err := f.Put(f.Context(), tenant, file, text)
	if err != nil {
		f.Fatal(err)
	}
	return found
}

func (f *fixture) turn(tenant, message string) (system, added string) {
	f.Helper()
	system, added, err := f.Turn(f.Context(), tenant, "chat", message)
	if err != nil {
		f.Fatal(err)
	}
	return system, added
}

func TestATenantSeesItsOwnSkillsAlone(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	if err := os.CopyFS(home, fstest.MapFS{".agents/skills/secret.md": {Data: []byte("SERVER")}}); err != nil {
		t.Fatal(err)
	}
	f := newFixture(t)
	f.put("shop", ".agents/skills/refunds/SKILL.md", described("Use for returns.", "SHOP"))
	if system, added := f.turn("bank", "a refund"); system+added != "" {
		t.Errorf("another tenant gets %q", system+added)
	}
	system, added := f.turn("shop", "a refund")
	if !strings.Contains(added, "SHOP") || strings.Contains(system, "SERVER") {
		t.Errorf("the tenant gets %q", system+added)
	}
	if !slices.Equal(f.events, []string{"shop refunds"}) {
		t.Errorf("the events are %q", f.events)
	}
}

func TestAnEditArrivesOnceAndKeepsTheSystemPrompt(t *testing.T) {
	f := newFixture(t)
	f.put("shop", ".agents/skills/refunds/SKILL.md", described("Use for returns.", "OLD"))
	before, _ := f.turn("shop", "a refund")
	f.put("shop", ".agents/skills/refunds/SKILL.md", described("Use for money back.", "NEW"))
	after, added := f.turn("shop", "thanks")
	if after != before || !strings.Contains(added, "NEW") {
		t.Errorf("the system prompt is %q, was %q, and the message gets %q", after, before, added)
	}
	if _, added := f.turn("shop", "another refund"); added != "" || len(f.events) != 1 {
		t.Errorf("the next message gets %q, and the events are %q", added, f.events)
	}
}

func TestPathRulesFireOnSandboxPaths(t *testing.T) {
	f := newFixture(t)
	paths := map[string]string{"shop": "/workspace/db/a.sql", "bank": "db/a.sql"}
	for tenant := range paths {
		f.put(tenant, ".agents/skills/sql.md", "---\npaths: ['db/**']\n---\nRULE of "+tenant)
	}
	for tenant, path := range paths {
		added, err := f.Touch(t.Context(), tenant, "chat", path)
		if err != nil || strings.Count(added, "RULE") != 1 || !strings.Contains(added, "RULE of "+tenant) {
			t.Errorf("%s gets %q, %v", tenant, added, err)
		}
	}
}

func TestAuthorsAreToldOfFaults(t *testing.T) {
	f := newFixture(t)
	found := f.put("shop", ".agents/skills/help.md", "---\ntrigger-patterns: ['(']\n---\nHelp.")
	if len(found) == 0 || found[0].Path != "/workspace/.agents/skills/help.md" {
		t.Errorf("the findings are %v", found)
	}
	if _, err := f.Put(t.Context(), "shop", "../a.md", "Text."); err == nil {
		t.Error("a path outside the project was stored")
	}
}

func TestLintChecksAStoredText(t *testing.T) {
	parsed, _, err := skillcue.Parse(t.Context(), "help.md", "---\ntriggers: [please]\n---\nHelp.")
	if err != nil {
		t.Fatal(err)
	}
	load := skillcue.Options{Workdir: t.TempDir(), NoHome: true, OnlySources: true, Skills: []skillcue.Skill{parsed}}
	report, err := lint.Run(t.Context(), lint.Options{Load: load})
	if found := report.Diagnostics; err != nil || len(found) != 1 || found[0].Code != "trigger-common" {
		t.Errorf("the findings are %v, %v", found, err)
	}
	load.Files = fstest.MapFS{}
	if _, err := lint.Run(t.Context(), lint.Options{Load: load}); err == nil {
		t.Error("lint took a project that is not on disk")
	}
	for _, file := range []string{"../a.md", "a.txt"} {
		if _, _, err := skillcue.Parse(t.Context(), file, "Text."); err == nil || !strings.Contains(err.Error(), file) {
			t.Errorf("%s gives %v", file, err)
		}
	}
}

func TestTheProgramRuns(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil || !strings.Contains(out.String(), "60 days") {
		t.Errorf("got %v after:\n%s", err, &out)
	}
}
