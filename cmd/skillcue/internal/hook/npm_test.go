package hook

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// npmTree makes a repository in repo, and a link that prints its place in each of the folders.
func npmTree(t *testing.T, folders ...string) (top string) {
	t.Helper()
	top = t.TempDir()
	files := map[string]string{"repo/.git/HEAD": "ref: refs/heads/main\n", "repo/a/b/file": ""}
	for _, folder := range folders {
		files[folder+"/.bin/"+npmLink] = "#!/bin/sh\necho " + folder + "\n"
	}
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(top, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func TestOnlyAProjectsOwnPackageGivesAPath(t *testing.T) {
	const link = "node_modules/.bin/" + npmLink
	for _, tc := range []struct{ dir, modules, want string }{
		{"repo", "repo/node_modules", link},
		{"repo/a/b", "repo/node_modules", link},
		{"repo", "repo/web/node_modules", "web/" + link},
		{"repo", "repo/node_modules/.pnpm/node_modules", "node_modules/.pnpm/" + link},
		{"repo", "repo/a;b/node_modules", ""},
		{"repo", "node_modules", ""},
		{"repo", "cache/node_modules", ""},
		{"repo", "repo/bin", ""},
	} {
		top := npmTree(t, tc.modules)
		executable := filepath.Join(top, tc.modules, "@skillcue", "linux-x64", "skillcue")
		if got := NPMProgram(filepath.Join(top, tc.dir), executable); got != tc.want {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestAnInstallFromAPackageReplacesTheBareName(t *testing.T) {
	for _, plain := range Hosts() {
		h := plain
		h.Program = "node_modules/.bin/" + npmLink
		for _, step := range []struct{ first, second Host }{{plain, h}, {h, h}, {h, plain}} {
			want, _ := h.editText("", h.install)
			earlier, _ := h.editText("", step.first.install)
			got, err := h.editText(earlier, step.second.install)
			if err != nil || got != want || !strings.Contains(got, h.Program+" hook "+h.Name) {
				t.Errorf("got\n%s\nwant\n%s\n%v", got, want, err)
			}
			if left, err := h.editText(got, plain.uninstall); left != h.settings.empty {
				t.Errorf("uninstall left %s (%v)", left, err)
			}
		}
	}
}

func TestALineFindsThePackageOfItsOwnProject(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for the program is a script")
	}
	for shell, own := range map[string]guard{"sh": forSh, "pwsh": forPowerShell} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			for _, tc := range []struct {
				installed     []string
				started, want string
			}{
				{installed: []string{"repo/node_modules"}, want: "repo/node_modules\n"},
				{installed: []string{"node_modules"}},
				{[]string{"repo/node_modules", "repo/a/node_modules"}, "repo", "repo/node_modules\n"},
			} {
				top := npmTree(t, tc.installed...)
				t.Setenv("CLAUDE_PROJECT_DIR", "")
				if tc.started != "" {
					t.Setenv("CLAUDE_PROJECT_DIR", filepath.Join(top, tc.started))
				}
				for _, g := range []guard{own, forBoth} {
					line := g.line("node_modules/.bin/"+npmLink+" hook a", subscription{})
					cmd := exec.CommandContext(t.Context(), shell, "-c", line)
					cmd.Dir = filepath.Join(top, "repo", "a", "b")
					if out, err := cmd.CombinedOutput(); err != nil || string(out) != tc.want {
						t.Errorf("%+v: %s\nprinted %q (%v)", tc, line, out, err)
					}
				}
			}
		})
	}
}
