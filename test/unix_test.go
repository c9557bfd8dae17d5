//go:build unix

package test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

func TestAFIFONeverBlocks(t *testing.T) {
	root := tree(t, files{"ok/SKILL.md": "Fine.", "pipe/other": "", ".claude/CLAUDE.md": "@../pipe/SKILL.md"})
	for _, name := range []string{"pipe/SKILL.md", "ok/pipe", "AGENTS.md", "CLAUDE.md"} {
		if err := syscall.Mkfifo(filepath.Join(root, name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, profile := range skillcue.Profiles() {
		inv := must(skillcue.Open(t.Context(), skillcue.Options{
			Profile: profile, Workdir: root, Home: t.TempDir(), Sources: []skillcue.Source{{Path: root}},
		}))(t).Loaded()
		if _, ok := find(inv.Diagnostics, skill.CodeUnreadable); !ok {
			t.Errorf("%s: %v", profile.Name, inv.Diagnostics)
		}
		for _, s := range inv.Skills {
			if _, err := s.ReadFile("pipe", 10); err == nil {
				t.Errorf("%s read a FIFO as a bundled file", profile.Name)
			}
		}
	}
}

func invokeBody(
	t *testing.T, profile skillcue.Profile, body string, limits skillcue.Limits,
) (skillcue.Invocation, error) {
	t.Helper()
	skills := open(t, nil, skillcue.Options{
		Profile: profile, AllowCommands: true, Limits: limits, Skills: []skillcue.Skill{{Name: "s", Body: body}},
	})
	return skills.NewConversation().Invoke(t.Context(), skillcue.Call{Name: "s"})
}

func TestCommandOutputLimit(t *testing.T) {
	at := must(invokeBody(t, skillcue.Universal(), "!`yes | tr -d '\\n' | head -c 51200`", skillcue.Limits{}))(t)
	if len(at.Body) != 51200 || len(at.Diagnostics) > 0 {
		t.Errorf("at the limit: %d bytes, %v", len(at.Body), at.Diagnostics)
	}
	for _, script := range []string{"yes | head -c 51201", "yes"} {
		past := must(invokeBody(t, skillcue.Universal(), "!`"+script+"`", skillcue.Limits{}))(t)
		d, ok := find(past.Diagnostics, skill.CodeOverLimit)
		if !ok || !strings.Contains(d.Remedy, "command-bytes") || len(past.Body) > 51400 {
			t.Errorf("%s: %d bytes, %v", script, len(past.Body), past.Diagnostics)
		}
	}
}

func TestCommandTimeLimitEndsTheWholeGroup(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "held")
	if err := syscall.Mkfifo(fifo, 0o644); err != nil {
		t.Fatal(err)
	}
	// The read ends only when the child that holds the FIFO open is gone.
	released := make(chan error, 1)
	go func() {
		f, err := os.Open(fifo)
		if err == nil {
			_, err = io.ReadAll(f)
			err = errors.Join(err, f.Close())
		}
		released <- err
	}()
	body := "!`sleep 9999 > '" + fifo + "' & wait`"
	_, err := invokeBody(t, skillcue.ClaudeCode(), body, skillcue.Limits{CommandSeconds: 1})
	if codeOf(err) != inject.CommandFailed || !strings.Contains(err.Error(), "command-seconds") {
		t.Errorf("got %v", err)
	}
	if err := <-released; err != nil {
		t.Error(err)
	}
}

func runGit(t *testing.T, root string, commands ...[]string) {
	t.Helper()
	for _, args := range commands {
		if out, err := exec.Command("git", append([]string{"-C", root}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v: %s", args, err, out)
		}
	}
}

func TestATrackedFileIsNeverIgnored(t *testing.T) {
	root := tree(t, files{".gitignore": "gen/", "gen/kept/AGENTS.md": "K.", "gen/AGENTS.md": "G."})
	runGit(t, root, []string{"init", "-q"}, []string{"add", "-f", "gen/kept"})
	skills := must(skillcue.Open(t.Context(), skillcue.Options{Workdir: root, Home: t.TempDir()}))(t)
	equal(t, "list", names(must(skills.List(t.Context()))(t).Skills), "agents:gen/kept")
	equal(t, "touch", fired(must(skills.NewConversation().Touch(t.Context(), "gen/kept/a"))(t)), "agents:gen/kept")
}

func TestLoadingRunsNoMonitorThatARepositoryNames(t *testing.T) {
	root := tree(t, files{"web/AGENTS.md": "W."})
	marker := filepath.Join(root, "ran")
	monitor := "touch '" + marker + "'; false"
	runGit(t, root, []string{"init", "-q"}, []string{"add", "."}, []string{"config", "core.fsmonitor", monitor})
	skills := must(skillcue.Open(t.Context(), skillcue.Options{Workdir: root, Home: t.TempDir()}))(t)
	equal(t, "list", names(must(skills.List(t.Context()))(t).Skills), "agents:web")
	equal(t, "touch", fired(must(skills.NewConversation().Touch(t.Context(), "web/a"))(t)), "agents:web")
	if _, err := os.Stat(marker); err == nil {
		t.Error("the repository's fsmonitor ran")
	}
}
