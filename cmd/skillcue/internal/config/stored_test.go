package config

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/skillcue/skillcue/skill"
)

// The fixture has every key of the release that it is named after. Every later release must read it.
func TestAReleasedFileOpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/69f8579.yaml")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{Name: {Data: stored}, "team/skills/a": {}, "team/kit/a": {}}); err != nil {
		t.Fatal(err)
	}
	got, err := Find(root)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Dir(got.Path)
	want := File{
		Path: got.Path, Profile: "claude-code", Agents: []string{"claude-code", "codex"},
		Skills: []string{filepath.Join(dir, "team/skills")}, Plugins: []string{filepath.Join(dir, "team/kit")},
		Disabled: []string{"legacy-deploy"}, TriggerScope: "prose", ContextTokens: 100000, Budget: "2%",
		Lint: Lint{
			Strict: true, Spec: true, Enable: []skill.Code{"body-long"}, Disable: []skill.Code{"trigger-shared"},
			Files: map[string][]skill.Code{"testdata/**": {"all"}},
		},
		Replay: Replay{
			Inputs: []string{"evals/labels.jsonl"}, MinPrecision: new(0.9), MinRecall: new(0.8),
			MaxTokenGrowth: "10", AllowUnmeasured: true,
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if _, err := got.LintExceptions(); err != nil {
		t.Error(err)
	}
}
