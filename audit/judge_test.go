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
	project := t.TempDir()
	for name, text := range map[string]string{
		".codex/hooks.json": `{"hooks": {"SessionStart": [{"hooks": [
			{"type": "command", "command": "skillcue hook codex"}]}]}}`,
		".claude/rules/short.md": strings.Repeat("Tea.\n", 1800),
		".claude/rules/long.md":  strings.Repeat("茶。\n", 1800), // Codex counts bytes
	} {
		file := filepath.Join(project, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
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
