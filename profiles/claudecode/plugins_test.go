package claudecode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
)

func TestAPluginLoadsOnlyInTheProjectThatItIsInstalledFor(t *testing.T) {
	root := t.TempDir()
	file := func(format string, args ...any) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, format, args...)}
	}
	err := os.CopyFS(root, fstest.MapFS{
		"home/.claude/settings.json": file(`{"enabledPlugins": {"kit@acme": true}}`),
		"home/.claude/plugins/installed_plugins.json": file(
			`{"version": 2, "plugins": {"kit@acme": [{"scope": "project", "projectPath": %q, "installPath": %q}]}}`,
			filepath.Join(root, "ours"), filepath.Join(root, "home/kit")),
		"home/.claude/plugins/known_marketplaces.json": file(
			`{"acme": {"source": {"source": "github"}, "installLocation": %q}}`, filepath.Join(root, "home/acme")),
		"home/acme/.claude-plugin/marketplace.json": file(`{"plugins": [{"name": "kit", "source": "./kit"}]}`),
		"home/kit/.claude-plugin/plugin.json":       file(`{"name": "kit"}`),
		"home/kit/skills/ship/SKILL.md":             file("---\ndescription: Ships.\n---\nTag it.\n"),
		"ours/.git/HEAD":                            {},
		"other/.git/HEAD":                           {},
	})
	if err != nil {
		t.Fatal(err)
	}
	for project, want := range map[string]int{"ours": 1, "other": 0} {
		skills, err := skillcue.Open(t.Context(), skillcue.Options{
			Profile: skillcue.ClaudeCode(), Workdir: filepath.Join(root, project), Home: filepath.Join(root, "home"),
		})
		if err != nil {
			t.Fatal(err)
		}
		if loaded := skills.Loaded(); len(loaded.Skills) != want {
			t.Errorf("%s: got %d skills, want %d: %v", project, len(loaded.Skills), want, loaded.Diagnostics)
		}
	}
}
