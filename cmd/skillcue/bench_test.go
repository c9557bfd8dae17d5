package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/benchdata"
	"github.com/skillcue/skillcue/internal/git"
)

// benchRepository makes a git repository with so many skills, one nested
// instruction file, and others further files.
func benchRepository(b *testing.B, skills, others int) string {
	root := b.TempDir()
	write := func(name, content string) { write(b, filepath.Join(root, name), content) }
	all := slices.Concat([][]string{{"flarg"}}, benchdata.Keywords(b), benchdata.RareKeywords(skills))
	for i, keywords := range all[:skills] {
		list, _ := json.Marshal(keywords)
		head := fmt.Sprintf("---\ndescription: Does job %d.\ntriggers: %s\n---\n", i, list)
		write(fmt.Sprintf(".agents/skills/s%d/SKILL.md", i), head+strings.Repeat("Do it well.\n", 200))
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
	home, binary := b.TempDir(), build(b, ".")
	crowded, empty := benchRepository(b, benchdata.SkillCount, 100_000), benchRepository(b, benchdata.SkillCount, 0)
	session := 0
	for _, c := range []struct {
		name, payload, want string
		args                []string
	}{
		{"match", "", "flarg", []string{"match", "use flarg"}},
		{"match-touch", "", "Keep it small", []string{"match", "--touch", "pkg0/sub0/file0.go"}},
		{"hook-prompt", `"hook_event_name":"UserPromptSubmit","prompt":"use flarg"`,
			"flarg", []string{"hook", "claude-code"}},
		{"hook-touch",
			`"hook_event_name":"PostToolUse","tool_name":"Read","tool_input":{"file_path":"pkg0/sub0/file0.go"}`,
			"", []string{"hook", "claude-code"}},
	} {
		side := func(name, dir string) benchdata.Side {
			return benchdata.Side{Name: name, Run: func() {
				session++
				payload := fmt.Sprintf(`{"session_id":"s%d","cwd":%q,%s}`, session, dir, c.payload)
				cmd := benchCommand(home, dir, payload, binary, c.args...)
				if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte(c.want)) {
					b.Fatalf("%v: %s", err, out)
				}
			}}
		}
		b.Run(c.name, func(b *testing.B) { benchdata.Ratio(b, side("crowded", crowded), side("empty", empty)) })
	}
}

// build builds a static program, as scripts/release does.
func build(b *testing.B, pkg string) string {
	binary := filepath.Join(b.TempDir(), "program.exe")
	cmd := exec.Command("go", "build", "-o", binary, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return binary
}

func benchCommand(home, dir, input, binary string, args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	cmd.Env = append(os.Environ(), "HOME="+home, "USERPROFILE="+home, "XDG_CACHE_HOME="+home, "LocalAppData="+home)
	return cmd
}

// BenchmarkRatioHookToDecoding times a hook call that fires nothing, in a session that is
// under way, against a program that only decodes the payload.
func BenchmarkRatioHookToDecoding(b *testing.B) {
	const calls = 10
	home, binary, decoder := b.TempDir(), build(b, "."), build(b, "./testdata/decode")
	for _, skills := range []int{benchdata.SkillCount, 1000} {
		dir := benchRepository(b, skills, 0)
		for _, event := range [][2]string{
			{"prompt", `"hook_event_name":"UserPromptSubmit","prompt":"rename this"`},
			{"touch", `"hook_event_name":"PostToolUse","tool_name":"Read","tool_input":{"file_path":"main.go"}`},
		} {
			payload := fmt.Sprintf(`{"session_id":"s%d","cwd":%q,%s}`, skills, dir, event[1])
			side := func(name, binary string) benchdata.Side {
				return benchdata.Side{Name: name, Items: calls, Run: func() {
					for range calls {
						out, err := benchCommand(home, dir, payload, binary, "hook", "claude-code").CombinedOutput()
						if err != nil || len(out) > 0 {
							b.Fatalf("%v: %s", err, out)
						}
					}
				}}
			}
			b.Run(fmt.Sprint(event[0], "-", skills), func(b *testing.B) {
				benchdata.Ratio(b, side("hook", binary), side("decode", decoder))
			})
		}
	}
}

// BenchmarkRatioCompareToList compares processor time, on 1,000 skills and all eight profiles.
func BenchmarkRatioCompareToList(b *testing.B) {
	home, binary, dir := b.TempDir(), build(b, "."), benchRepository(b, 1000, 0)
	cost := func(command string) float64 {
		cmd := benchCommand(home, dir, "", binary, command)
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	var compare, list float64
	for b.Loop() {
		compare += cost("compare")
		list += cost("list")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(compare/list, "ratio")
	b.ReportMetric(1000*list/float64(b.N), "list-ms")
}

// BenchmarkRatioEmbeddedSize builds the smallest program that embeds the root package.
func BenchmarkRatioEmbeddedSize(b *testing.B) {
	size := func(pkg string) float64 {
		info, err := os.Stat(build(b, pkg))
		if err != nil {
			b.Fatal(err)
		}
		return float64(info.Size()) / 1e6
	}
	embedding, plain := size("./testdata/embed"), size("./testdata/decode")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(embedding/plain, "ratio")
	b.ReportMetric(embedding, "MB")
}
