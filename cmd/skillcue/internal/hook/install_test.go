package hook

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
)

const command = "skillcue hook claude-code"

var (
	install, uninstall = claudeCode().install, claudeCode().uninstall
	settingsFile       = claudeCode().Hook.File
)

var settings = map[string]string{
	"empty":    "{}\n",
	"one line": `{"z":1.50,"a":"\u003c&"}`,
	"tabs":     "{\n\t\"z\" : [1,2],\n\n\t\"a\": {}\n}",
	"windows":  "\uFEFF{\r\n    \"z\": 12345678901234567890\r\n}\r\n",
	"other hooks": `{
  "hooks": {
    "Stop": [],
    "PostToolUse": [
      { "matcher": "Edit", "hooks": [{ "command": "gofmt && skillcue hook claude-code" }] }, 7
    ]
  },
  "model": "x"
}`,
}

func edited(t *testing.T, src string, how func(*document) error) string {
	t.Helper()
	out, err := claudeCode().editText(src, how)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestInstallOnlyInsertsAndUninstallTakesItBack(t *testing.T) {
	for name, src := range settings {
		t.Run(name, func(t *testing.T) {
			installed := edited(t, src, install)
			if n := strings.Count(installed, `\n`+command+`"`); n != 3 || edited(t, installed, install) != installed {
				t.Errorf("want 3 handlers, once; got %d:\n%s", n, installed)
			}
			if name == "windows" && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") ||
				name == "tabs" && strings.Contains(installed, "  ") ||
				name == "one line" && strings.Contains(installed, "\n") {
				t.Errorf("the layout is not the file's own:\n%s", installed)
			}
			if got := edited(t, installed, uninstall); got != src || edited(t, src, uninstall) != src {
				t.Errorf("got back\n%s\nwant\n%s", got, src)
			}
		})
	}
}

func TestEditedHandlersAreOursToo(t *testing.T) {
	const src = `{"hooks":{"SessionStart":[{"hooks":[{"command":"\"/my tools/skillcue\" hook claude-code` +
		` --skills x"}, {"command":"not-skillcue hook claude-code"}]}]}}`
	const want = `{"hooks":{"SessionStart":[{"hooks":[{"command":"not-skillcue hook claude-code"}]}]}}`
	if got := edited(t, src, uninstall); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInstallRefusesWhatItCannotParse(t *testing.T) {
	for src, reason := range map[string]string{
		"{\n// note\n}": "line 2", `{"a":1,}`: "not valid JSON", `{} {}`: "not valid JSON", `[]`: "not a JSON object",
		`{"hooks":[]}`: `"hooks" is not an object`, `{"hooks":{"PostToolUse":{}}}`: "not a list",
		"\xff\xfe{\x00}\x00": "UTF-8",
	} {
		s := newSession(t, files{settingsFile: src})
		_, err := claudeCode().Install(t.Context(), s.root)
		got, _ := os.ReadFile(filepath.Join(s.root, settingsFile))
		if err == nil || !strings.Contains(err.Error(), reason) || string(got) != src {
			t.Errorf("%q became %q with %v; want a refusal with %q", src, got, err, reason)
		}
	}
}

func TestInstallKeepsLinkAndMode(t *testing.T) {
	s := newSession(t, files{"shared.json": "{}", settingsFile: "-> ../shared.json"})
	target := filepath.Join(s.root, "shared.json")
	if err := os.Chmod(target, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := claudeCode().Install(t.Context(), s.root); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(target)
	s.contains(string(got), command)
	if info, _ := os.Stat(target); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is now %v", info.Mode())
	}
}

func TestInstallWritesOnlyInsideTheProject(t *testing.T) {
	for _, tc := range []struct{ link, target, reason string }{
		{settingsFile, "../../outside/settings.json", "not inside the project"},
		{settingsFile, "../../outside/new.json", ""},
		{".claude", "../outside", "not inside the project"},
		{".claude", "../outside/new", ""},
		{".claude", "../project-private", "not inside the project"},
		{settingsFile, "../.git/settings.json", ".git"},
		{".claude", ".git", ".git"},
	} {
		const src = `{"hooks":{"SessionStart":[{"hooks":[{"command":"` + command + `"}]}]}}`
		s := newSession(t, files{
			"outside/settings.json": src, "project-private/other": "", "project/.git/settings.json": src,
			"project/" + tc.link: "-> " + tc.target,
		})
		before, _ := edit.ReadTree(s.root)
		project := filepath.Join(s.root, "project")
		_, err := claudeCode().Install(t.Context(), project)
		if err == nil || !strings.Contains(err.Error(), tc.reason) {
			t.Errorf("%s -> %s: got %v, want a refusal with %q", tc.link, tc.target, err, tc.reason)
		}
		if changed, _ := claudeCode().Uninstall(t.Context(), project); changed {
			t.Errorf("%s -> %s: uninstalled", tc.link, tc.target)
		}
		if after, err := edit.ReadTree(s.root); err != nil || !maps.Equal(before, after) {
			t.Errorf("%s -> %s: files changed (%v)", tc.link, tc.target, err)
		}
	}
}

func FuzzSettings(f *testing.F) {
	for _, src := range settings {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		installed, err := claudeCode().editText(src, install)
		if err != nil {
			return
		}
		for _, out := range []string{installed, edited(t, installed, uninstall)} {
			if !json.Valid([]byte(strings.TrimPrefix(out, "\uFEFF"))) {
				t.Errorf("%q became invalid: %q", src, out)
			}
		}
		if again := edited(t, installed, install); again != installed {
			t.Errorf("a second install changed %q to %q", installed, again)
		}
	})
}
