package codex_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/profiles/codex"
)

const ship = "---\nname: ship\ndescription: Publishes.\n---\nTag it.\n"

func open(t *testing.T, files map[string]string, env map[string]string) *skillcue.Skills {
	t.Helper()
	root, tree := t.TempDir(), fstest.MapFS{"repo/.git/HEAD": {}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	skills, err := skillcue.Open(t.Context(), skillcue.Options{
		Profile: skillcue.Profile(codex.Profile()),
		Workdir: filepath.Join(root, "repo"), Home: filepath.Join(root, "home"),
		Getenv: func(name string) string { return strings.ReplaceAll(env[name], "ROOT", root) },
	})
	if err != nil {
		t.Fatal(err)
	}
	return skills
}

func TestEachSurprisingLossIsReported(t *testing.T) {
	const at = "repo/.agents/skills/ship/"
	for want, files := range map[string]map[string]string{
		"no skill's description":  {at + "SKILL.md": ship},
		"$ship fires neither":     {at + "SKILL.md": ship, "home/.agents/skills/ship/SKILL.md": ship},
		"byte order mark":         {at + "SKILL.md": "\uFEFF" + ship},
		"drops the last 2 bytes":  {"repo/AGENTS.md": strings.Repeat("a", 32770)},
		"that is AGENTS.override": {"repo/AGENTS.md": "a", "repo/AGENTS.override.md": "b"},
		"Codex ignores all of it": {
			at + "SKILL.md": ship, at + "agents/openai.yaml": "policy:\n  allow_implicit_invocation: no\n",
		},
		"may still choose":     {at + "SKILL.md": "---\ndescription: D.\ndisable-model-invocation: true\n---\n"},
		"environment variable": {"repo/.agents/skills/path/SKILL.md": "---\ndescription: D.\n---\n"},
		"a project's [[skills": {"repo/.codex/config.toml": "[[skills.config]]\nname = 'a'\nenabled = false\n"},
		"Codex does not start": {"home/.codex/config.toml": "model = \n"},
		"not load the plugin kit@x": {
			"home/.codex/config.toml":                                "[plugins.'kit@x']\n",
			"home/.codex/plugins/cache/x/kit/1/skills/ship/SKILL.md": ship,
		},
	} {
		skills := open(t, files, nil)
		prompt, err := skills.NewConversation().System(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		said := ""
		for _, d := range append(prompt.Diagnostics, skills.Loaded().Diagnostics...) {
			said += d.Message + "\n"
		}
		if !strings.Contains(said, want) {
			t.Errorf("no diagnostic has %q:\n%s", want, said)
		}
	}
}

func TestCodexHomeMovesTheSettingsAndTheSkills(t *testing.T) {
	skills := open(t, map[string]string{
		"other/skills/ship/SKILL.md": ship, "other/config.toml": "features.omit_skill_descriptions = false\n",
	}, map[string]string{"CODEX_HOME": "ROOT/other"})
	prompt, err := skills.NewConversation().System(t.Context())
	if err != nil || !strings.Contains(prompt.Text, "- ship: Publishes. (file: r0/ship/SKILL.md)") {
		t.Errorf("got %q, %v", prompt.Text, err)
	}
}

func TestTheSettingsOfAnUntrustedProjectAreIgnored(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	repo, home := filepath.Join(root, "repo"), filepath.Join(root, "home")
	marked := func(trust string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("[projects.'" + repo + "']\ntrust_level = '" + trust + "'\n")}
	}
	err = os.CopyFS(root, fstest.MapFS{
		"repo/.git/HEAD":                    {},
		"repo/.codex/config.toml":           {Data: []byte("features.omit_skill_descriptions = false\n")},
		"home/.agents/skills/ship/SKILL.md": {Data: []byte(ship)},
		"home/trusted/config.toml":          marked("trusted"),
		"home/untrusted/config.toml":        marked("untrusted"),
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		codexHome          string
		untrusted, applies bool
	}{{"trusted", false, true}, {"untrusted", false, false}, {"trusted", true, true}, {"unjudged", true, false}} {
		env := map[string]string{"CODEX_HOME": filepath.Join(home, c.codexHome)}
		skills, err := skillcue.Open(t.Context(), skillcue.Options{
			Profile: skillcue.Profile(codex.Profile()), Workdir: repo, Home: home, Untrusted: c.untrusted,
			Getenv: func(name string) string { return env[name] },
		})
		if err != nil {
			t.Fatal(err)
		}
		prompt, err := skills.NewConversation().System(t.Context())
		isDescribed := strings.Contains(prompt.Text, "Publishes.")
		if err != nil || !strings.Contains(prompt.Text, "- ship") || isDescribed != c.applies {
			t.Errorf("%+v: got %q, %v", c, prompt.Text, err)
		}
	}
}

func TestExplainKnowsTheDollar(t *testing.T) {
	skills := open(t, map[string]string{"repo/.agents/skills/ship/SKILL.md": ship}, nil)
	wants := map[string]string{
		"now $ship": "invoked", "/ship": "near-miss", "$Ship": "near-miss", "ship": "model-decides",
	}
	for message, want := range wants {
		found, err := skills.NewConversation().Explain(t.Context(), skillcue.Question{Message: message})
		if err != nil || len(found) != 1 || string(found[0].Reason) != want {
			t.Errorf("%q: got %+v, %v; want %s", message, found, err, want)
		}
	}
}
