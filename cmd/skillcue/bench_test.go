package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/benchdata"
	"github.com/skillcue/skillcue/internal/git"
)

// benchRepository makes a git repository with a few dozen skills, one nested
// instruction file, and others further files.
func benchRepository(b *testing.B, others int) string {
	root := b.TempDir()
	write := func(name, content string) {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			b.Fatal(err)
		}
	}
	for i, keywords := range append(benchdata.Keywords(b), []string{"flarg"}) {
		list, _ := json.Marshal(keywords)
		write(fmt.Sprintf(".agents/skills/s%d/SKILL.md", i), fmt.Sprintf("---\ndescription: Does job %d.\ntriggers: %s\n---\n%s", i, list, strings.Repeat("Do it well.\n", 200)))
	}
	write("pkg0/AGENTS.md", "Keep it small.")
	for i := range others {
		write(fmt.Sprintf("pkg%d/sub%d/file%d.go", i%100, i/100%20, i), "")
	}
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}} {
		if _, err := git.Run(b.Context(), root, args...); err != nil {
			b.Fatal(err)
		}
	}
	return root
}

// BenchmarkRatioProcess times whole processes of the real binary, in a repository
// of 100,000 other files against one of none.
func BenchmarkRatioProcess(b *testing.B) {
	home, binary := b.TempDir(), filepath.Join(b.TempDir(), "skillcue.exe")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	crowded, empty := benchRepository(b, 100_000), benchRepository(b, 0)
	session := 0
	for _, c := range []struct {
		name, payload, want string
		args                []string
	}{
		{"match", "", "flarg", []string{"match", "use flarg"}},
		{"match-touch", "", "Keep it small", []string{"match", "--touch", "pkg0/sub0/file0.go"}},
		{"hook-prompt", `"hook_event_name":"UserPromptSubmit","prompt":"use flarg"`, "flarg", []string{"hook", "claude-code"}},
		{"hook-touch", `"hook_event_name":"PostToolUse","tool_name":"Read","tool_input":{"file_path":"pkg0/sub0/file0.go"}`, "", []string{"hook", "claude-code"}},
	} {
		side := func(name, dir string) benchdata.Side {
			return benchdata.Side{Name: name, Run: func() {
				session++
				cmd := exec.Command(binary, c.args...)
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+home, "USERPROFILE="+home, "XDG_CACHE_HOME="+home, "LocalAppData="+home)
				cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s%d","cwd":%q,%s}`, session, dir, c.payload))
				if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte(c.want)) {
					b.Fatalf("%v: %s", err, out)
				}
			}}
		}
		b.Run(c.name, func(b *testing.B) { benchdata.Ratio(b, side("crowded", crowded), side("empty", empty)) })
	}
}
