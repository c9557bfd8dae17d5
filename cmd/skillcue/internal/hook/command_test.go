package hook

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestALineRunsTheProgramOrEndsInSilence(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for the program is a script")
	}
	bin := t.TempDir()
	const script = "#!/bin/sh\necho \"$*\" $(wc -c)\nexit 1\n"
	if err := os.WriteFile(filepath.Join(bin, "present"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	payload := strings.Repeat("x", 300_000) // more than a pipe holds
	for shell, own := range map[string]guard{"sh": forSh, "bash": forSh, "pwsh": forPowerShell} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			for _, g := range []guard{own, forBoth} {
				for _, tc := range []struct {
					call, want  string
					mustSucceed bool
					code        int
				}{
					{call: "absent hook a"},
					{call: "present hook a", want: "hook a 300000\n", code: 1},
					{call: "present hook a", want: "hook a 300000\n", mustSucceed: true},
				} {
					line := g.line(tc.call, subscription{mustSucceed: tc.mustSucceed})
					cmd := exec.CommandContext(t.Context(), shell, "-c", line)
					in := strings.NewReader(payload)
					cmd.Stdin = in
					out, _ := cmd.CombinedOutput()
					if code := cmd.ProcessState.ExitCode(); string(out) != tc.want || code != tc.code || in.Len() > 0 {
						t.Errorf("%s\nprinted %q, exited %d and left %d bytes unread", line, out, code, in.Len())
					}
				}
			}
		})
	}
}

func TestAnEarlierInstallBecomesANewOne(t *testing.T) {
	for _, h := range Hosts() {
		t.Run(h.Name, func(t *testing.T) {
			released, err := os.ReadFile(filepath.Join("testdata", "installed-69f8579", h.Name+".json"))
			if err != nil {
				t.Fatal(err)
			}
			fresh, err1 := h.editText("", h.install)
			upgraded, err2 := h.editText(string(released), h.install)
			if err := errors.Join(err1, err2); err != nil || upgraded != fresh {
				t.Errorf("got\n%s\nwant\n%s\n%v", upgraded, fresh, err)
			}
			for _, src := range []string{string(released), upgraded} {
				if got, err := h.editText(src, h.uninstall); got != h.settings.empty {
					t.Errorf("uninstall left %s (%v)", got, err)
				}
			}
		})
	}
}

func TestAnUpgradeKeepsWhatIsTheUsers(t *testing.T) {
	const call = `"/my tools/skillcue" hook claude-code --skills x`
	ours := `{"command":` + quote(call) + `,"timeout":5}`
	src := `{"hooks":{"SessionStart":[{"hooks":[` + ours + `]}],"Stop":[{"hooks":[` + ours + `]}],` +
		`"PostToolUse":[{"matcher":"Edit","hooks":[` + ours + `,{"command":"gofmt"}]}]}}`
	line := quote(forBoth.line(call, subscription{}))
	added := `"hooks":[{"type":"command","command":` + line + `}]}`
	want := `{"hooks":{"SessionStart":[{"hooks":[{"command":` + line + `,"timeout":5}]}],` +
		`"PostToolUse":[{"matcher":"Edit","hooks":[{"command":"gofmt"}]},` +
		`{"matcher":"` + claudeCode().Tools.Matcher() + `",` + added + `],"UserPromptSubmit":[{` + added + `],` +
		`"PreToolUse":[{"hooks":[{"type":"command","command":` +
		quote(forBoth.line(call, subscription{mustSucceed: true})) + `}]}]}}`
	got := edited(t, src, install)
	if got != want || !json.Valid([]byte(got)) || !strings.Contains(got, `command -v \"/my tools/skillcue\" >`) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
