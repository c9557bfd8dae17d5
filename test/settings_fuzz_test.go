package test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
)

// settingsFiles are the settings and manifests that some profile reads, from a home folder or a project.
var settingsFiles = []string{
	".claude/settings.json", ".claude/plugins/installed_plugins.json", ".claude/plugins/known_marketplaces.json",
	".codex/config.toml", ".gemini/settings.json", ".gemini/trustedFolders.json",
	".gemini/extensions/kit/gemini-extension.json",
	".gemini/extensions/extension-enablement.json", ".copilot/settings.json", ".cursorignore", ".geminiignore",
	".openhands/skills/installed/.installed.json", ".openhands/plugins/installed/.installed.json",
	".agents/skills/a/agents/openai.yaml",
	".agents/plugins/kit/.claude-plugin/plugin.json", ".agents/plugins/kit/.claude-plugin/marketplace.json",
	".agents/plugins/kit/.plugin/plugin.json", ".agents/skills/.codex-plugin/plugin.json",
}

// No content of a settings file or a manifest makes a load or a conversation fail, or lets
// a project bring in a file from outside.
func FuzzSettingsAndManifests(f *testing.F) {
	for _, seed := range []string{
		`{"name": "kit", "skills": ["./skills", "../../../../outside"], "commands": {"c": {"source": "./c.md"}}}`,
		`{"name": "m", "metadata": {"pluginRoot": "."}, ` +
			`"plugins": [{"name": "kit", "source": "./", "skills": "./skills"}, {"source": "../../../../outside"}]}`,
		`{"enabledPlugins": {"kit@m": true}, "skillListingBudgetFraction": 0.5, "skillListingMaxDescChars": 9, ` +
			`"skillOverrides": {"a": "off"}, "claudeMdExcludes": ["**/a"]}`,
		`{"version": 2, "plugins": {"kit@m": [{"scope": "user", "installPath": "kit"}]}, ` +
			`"extensions": {"kit": {"enabled": true}}}`,
		`{"context": {"fileName": ["AGENTS.md"]}, "contextFileName": "a.md", "skills": {"disabled": ["a"]}, ` +
			`"skillDirectories": ["x"], "disabledSkills": ["a"]}`,
		"project_doc_max_bytes = 5\nmodel_context_window = 100\nproject_doc_fallback_filenames = ['a.md']\n" +
			"[skills]\nmax_context_tokens = 3\n[[skills.config]]\nname = 'a'\nenabled = false\n" +
			"[plugins.'kit@m']\nenabled = true\n",
		"policy:\n  allow_implicit_invocation: false\n", "\xef\xbb\xbf{}", "null",
	} {
		f.Add([]byte(seed))
	}
	root := f.TempDir()
	write := func(tb testing.TB, name string, content []byte) {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			tb.Fatal(err)
		}
	}
	for _, name := range []string{
		"repo/.agents/skills/a", "repo/.claude/skills/a", "repo/.agents/plugins/kit/skills/b", "outside/secret",
	} {
		write(f, name+"/SKILL.md", []byte("---\nname: "+filepath.Base(name)+"\ndescription: Does it.\n---\nBody."))
	}
	write(f, "repo/AGENTS.md", []byte("Be brief."))
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, name := range settingsFiles {
			write(t, "repo/"+name, content)
			if !strings.HasPrefix(name, ".agents/plugins/") { // the user's own plugins may lead anywhere
				write(t, "home/"+name, content)
			}
		}
		for _, profile := range skillcue.Profiles() {
			skills, err := skillcue.Open(t.Context(), skillcue.Options{
				Profile: profile, Workdir: filepath.Join(root, "repo"), Home: filepath.Join(root, "home"),
			})
			if err != nil {
				t.Fatalf("%s: %v", profile.Name, err)
			}
			if _, err := skills.NewConversation().System(t.Context()); err != nil {
				t.Errorf("%s: %v", profile.Name, err)
			}
			isOutside := func(s *skillcue.Skill) bool {
				return strings.HasPrefix(s.Source, filepath.Join(root, "outside"))
			}
			if slices.ContainsFunc(skills.Loaded().Skills, isOutside) {
				t.Errorf("%s read a skill from outside the project", profile.Name)
			}
		}
	})
}
