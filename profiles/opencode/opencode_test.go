package opencode_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/profiles/opencode"
	"github.com/skillcue/skillcue/skill"
)

func open(t *testing.T, files map[string]string, opts skillcue.Options) *skillcue.Skills {
	t.Helper()
	root := t.TempDir()
	tree := fstest.MapFS{"repo/.git/HEAD": {Data: []byte("ref: refs/heads/main\n")}, "home/.keep": {}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	opts.Profile = skillcue.Profile(opencode.Profile())
	opts.Workdir, opts.Home = filepath.Join(root, "repo"), filepath.Join(root, "home")
	opts.Getenv = func(name string) string {
		return map[string]string{"XDG_CONFIG_HOME": filepath.Join(root, "xdg")}[name]
	}
	skills, err := skillcue.Open(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return skills
}

func TestOnlyTheUsersSettingsReachOutsideTheProject(t *testing.T) {
	const settings = `{"instructions": ["~/notes/*", "../up.md"], "skills": {"paths": ["~/kit"]}}`
	for file, isRead := range map[string]bool{"repo/opencode.json": false, "xdg/opencode/opencode.json": true} {
		skills := open(t, map[string]string{
			file: settings, "home/notes/a.md": "NOTE", "up.md": "ABOVE",
			"home/kit/a/SKILL.md": "---\nname: a\ndescription: KIT\n---\n",
		}, skillcue.Options{})
		prompt, err := skills.NewConversation().System(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]bool{"NOTE": isRead, "KIT": isRead, "ABOVE": false} {
			if strings.Contains(prompt.Text, text) != want {
				t.Errorf("with %s, %s in the prompt is not %t:\n%s", file, text, want, prompt.Text)
			}
		}
	}
}

func TestWhatOpencodeLosesIsReported(t *testing.T) {
	const at, head = "repo/.opencode/skills/a/SKILL.md", "---\nname: a\ndescription: D.\n---\n"
	tooWide := `{"instructions": ["` + strings.Repeat("{a,b}", 20) + `"]}`
	for _, tc := range []struct {
		file, text string
		code       skill.Code
	}{
		{"repo/opencode.json", "{oops", skill.CodeInvalidSettings},
		{"repo/opencode.json", tooWide, skill.CodeOverLimit},
		{at, "---\nname: a\n---\n", skill.CodeDescriptionCut},
		{at, "---\ndescription: D.\n---\n", skill.CodeInvalidField},
		{at, head + strings.Repeat("x\n", 2000), skill.CodeOverLimit},
	} {
		found := open(t, map[string]string{tc.file: tc.text}, skillcue.Options{}).Loaded().Diagnostics
		if !slices.ContainsFunc(found, func(d skill.Diagnostic) bool { return d.Code == tc.code }) {
			t.Errorf("%.40q gives %v, want %s", tc.text, found, tc.code)
		}
	}
}

func TestAnArgumentIsNeverShellText(t *testing.T) {
	files := map[string]string{"repo/.opencode/commands/say.md": "$1 !`printf %s $2`"}
	conv := open(t, files, skillcue.Options{AllowCommands: true}).NewConversation()
	call := skillcue.Call{Name: "say", By: skillcue.ByUser, Args: "'!`echo a`' '$(echo b)'"}
	got, err := conv.Invoke(t.Context(), call)
	if want := "!`echo a` $(echo b)"; err != nil || got.Body != want {
		t.Errorf("got %q and %v, want %q", got.Body, err, want)
	}
}
