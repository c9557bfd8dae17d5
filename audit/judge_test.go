package audit_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
)

func TestAHookGetsNoCreditForWhatItCanOnlyPointTo(t *testing.T) {
	project := writeProject(t, map[string]string{
		".codex/hooks.json": `{"hooks": {"SessionStart": [{"hooks": [
			{"type": "command", "command": "skillcue hook codex"}]}]}}`,
		".claude/rules/short.md": strings.Repeat("Tea.\n", 1800),
		".claude/rules/long.md":  strings.Repeat("茶。\n", 1800), // Codex counts bytes
	})
	codex, _ := skillcue.ProfileNamed("codex")
	audits, _, err := audit.Project(t.Context(), skillcue.Options{Workdir: project, NoHome: true}, codex)
	if err != nil {
		t.Fatal(err)
	}
	sound := map[string]bool{}
	for _, d := range audits[0].Deliveries {
		sound[filepath.Base(d.Source)] = d.IsSound()
	}
	if len(sound) != 2 || !sound["short.md"] || sound["long.md"] {
		t.Errorf("got %v; want only short.md to be sound", sound)
	}
}

func TestAHookIsNeitherCreditedNorAdvisedForWhatItOmits(t *testing.T) {
	rule := func(word string) string { return strings.Repeat(word+".\n", 1200) }
	for _, settings := range []string{"{}", `{"hooks": {"sessionStart": [{"bash": "skillcue hook copilot"}]}}`} {
		project := writeProject(t, map[string]string{
			".github/hooks/skillcue.json": settings,
			// Each fits in a reply alone.
			".cursor/rules/first.mdc":  "---\nalwaysApply: true\n---\n" + rule("Tea"),
			".cursor/rules/second.mdc": "---\nalwaysApply: true\n---\n" + rule("Milk"),
			// An unknown /NAME never reaches Copilot's hook.
			"sub/.agents/skills/ship/SKILL.md": "---\ndescription: d\ndisable-model-invocation: true\n---\nShip.",
		})
		copilot, _ := skillcue.ProfileNamed("copilot")
		audits, _, err := audit.Project(t.Context(), skillcue.Options{Workdir: project, NoHome: true}, copilot)
		if err != nil || len(audits[0].Deliveries) != 3 {
			t.Fatal(audits, err)
		}
		for _, d := range audits[0].Deliveries {
			isSent := filepath.Base(d.Source) == "first.mdc"
			isAdvised := d.Remedy.Offers(audit.InstallHook) || d.HookRemedy("copilot").Offers(audit.InstallHook)
			if d.ByHook != (isSent && audits[0].Hook) || isAdvised != isSent {
				t.Errorf("with %s, %s: by hook %t, %s", settings, d.Source, d.ByHook, d.Remedy)
			}
		}
	}
}

func writeProject(t *testing.T, files map[string]string) string {
	t.Helper()
	project := t.TempDir()
	for name, text := range files {
		file := filepath.Join(project, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	return project
}
