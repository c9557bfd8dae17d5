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
		head := fmt.Sprintf("---\ndescription: Does job %d.\ntriggers: %s\n", i, list)
		if i%10 == 1 {
			head += fmt.Sprintf("trigger-before: ['Bash(make job%d *)', 'Edit(job%[1]d/**)']\n", i)
		}
		head += "---\n"
		write(fmt.Sprintf(".agents/skills/s%d/SKILL.md", i), head+strings.Repeat("Do it well.\n", 200))
	}
	write("pkg0/AGENTS.md", "Keep it small.")
	for i := range others {
		write(fmt.Sprintf("pkg%d/sub%d/file%d.go", i%100, i/100%20, i), "")
	}
	benchTrack(b, root)
	return root
}

func benchTrack(b *testing.B, root string) {
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}} {
		if _, err := git.Run(b.Context(), root, args...); err != nil {
			b.Fatal(err)
		}
	}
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

// BenchmarkRatioHookCallToPrompt times a call that is not held against a prompt that fires nothing.
func BenchmarkRatioHookCallToPrompt(b *testing.B) {
	const calls = 10
	home, binary := b.TempDir(), build(b, ".")
	for _, skills := range []int{benchdata.SkillCount, 1000} {
		dir := benchRepository(b, skills, 0)
		run := func(event string) []byte {
			payload := fmt.Sprintf(`{"session_id":"s%d","cwd":%q,"hook_event_name":%s}`, skills, dir, event)
			out, err := benchCommand(home, dir, payload, binary, "hook", "claude-code").CombinedOutput()
			if err != nil {
				b.Fatalf("%v: %s", err, out)
			}
			return out
		}
		side := func(name, event string) benchdata.Side {
			return benchdata.Side{Name: name, Items: calls, Run: func() {
				for range calls {
					if out := run(event); len(out) > 0 {
						b.Fatalf("the hook was not silent: %s", out)
					}
				}
			}}
		}
		const again = `"PreToolUse","tool_name":"Bash","tool_input":{"command":"make job1"}`
		if len(run(again)) == 0 {
			b.Fatal("the first matching call was not held")
		}
		for _, event := range [][2]string{
			{"shell", `"PreToolUse","tool_name":"Bash","tool_input":{"command":"go test ./... | tail -n 5"}`},
			{"edit", `"PreToolUse","tool_name":"Edit","tool_input":{"file_path":"pkg0/main.go"}`},
			{"again", again},
		} {
			b.Run(fmt.Sprint(event[0], "-", skills), func(b *testing.B) {
				benchdata.Ratio(b, side("call", event[1]), side("prompt", `"UserPromptSubmit","prompt":"rename this"`))
			})
		}
	}
}

// BenchmarkRatioCompareToList compares processor time, on 1,000 skills and all eight profiles.
func BenchmarkRatioCompareToList(b *testing.B) {
	home, binary, dir := b.TempDir(), build(b, "."), benchRepository(b, 1000, 0)
	program := benchProgram{b, home, binary}
	program.ratio(benchRun{dir, "compare", ""}, benchRun{dir, "list", ""})
}

// A benchProgram measures the processor time of a binary, with that of the processes which it starts.
type benchProgram struct {
	b            *testing.B
	home, binary string
}

// A benchRun is a command line in a folder, and something that it must print.
type benchRun struct{ dir, line, want string }

func (p benchProgram) cost(run benchRun) float64 {
	cmd := benchCommand(p.home, run.dir, "", p.binary, strings.Fields(run.line)...)
	out, err := cmd.CombinedOutput()
	isFinding := cmd.ProcessState.ExitCode() == 1 && run.want != ""
	if err != nil && !isFinding || !bytes.Contains(out, []byte(run.want)) {
		p.b.Fatalf("%s: %v: %s", run.line, err, out)
	}
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}

func (p benchProgram) ratio(top, bottom benchRun) {
	var above, below float64
	for p.b.Loop() {
		above += p.cost(top)
		below += p.cost(bottom)
	}
	p.b.ReportMetric(0, "ns/op")
	p.b.ReportMetric(above/below, "ratio")
	p.b.ReportMetric(1000*above/float64(p.b.N), "top-ms")
}

// benchMonorepo makes a repository of scale times 10,000 files, 100 nested instruction files, 60 skills and
// 30 rules. The skills and rules stand in the folders of several agents, and one skill in six needs a fix.
func benchMonorepo(b *testing.B, scale int) string {
	root := b.TempDir()
	write := func(name, head string) {
		write(b, filepath.Join(root, name), head+strings.Repeat("Do all that "+name+" asks for, with care.\n", 30))
	}
	write("AGENTS.md", "")
	write(".cursor/rules/always.mdc", "---\nalwaysApply: true\n---\n") // sync also tries to move this one
	for i := range 100 * scale {
		write(fmt.Sprintf("pkg%d/AGENTS.md", i), "")
		for j := range 100 {
			write(fmt.Sprintf("pkg%d/sub%d/file%d.go", i, j%10, j), "")
		}
	}
	for i := range 60 * scale {
		name := fmt.Sprint("job-", i)
		file := []string{".agents", ".claude"}[i%2] + "/skills/" + name + "/SKILL.md"
		if i%6 == 0 {
			name = fmt.Sprint("Job ", i)
		}
		write(file, fmt.Sprintf("---\nname: %s\ndescription: Use for job%d.\n---\n", name, i))
	}
	rules := [][2]string{
		{".cursor/rules/r%d.mdc", "globs: pkg%d/**/*.go"},
		{".claude/rules/r%d.md", `paths: ["pkg%d/**/*.go"]`},
		{".github/instructions/r%d.instructions.md", `applyTo: "pkg%d/**/*.go"`},
	}
	for i := range 30 * scale {
		write(fmt.Sprintf(rules[i%3][0], i), "---\n"+fmt.Sprintf(rules[i%3][1], i)+"\n---\n")
	}
	benchTrack(b, root)
	return root
}

// BenchmarkRatioTrials compares the processor time of the commands that try changes with that of
// compare, and with their own on a repository of a fifth of the size.
func BenchmarkRatioTrials(b *testing.B) {
	home, binary, small, large := b.TempDir(), build(b, "."), benchMonorepo(b, 1), benchMonorepo(b, 5)
	const three = " --agents claude-code,copilot,cursor"
	const six = three + ",codex,gemini,opencode"
	for _, c := range []struct{ name, line, want string }{
		{"sync", "sync", "--write"}, {"lint-diff", "lint --diff", "+name: job-0"},
	} {
		run := func(name string, top, bottom benchRun) {
			b.Run(c.name+name, func(b *testing.B) { benchProgram{b, home, binary}.ratio(top, bottom) })
		}
		run("-3-agents", benchRun{small, c.line + three, c.want}, benchRun{small, "compare" + three, ""})
		run("-6-agents", benchRun{small, c.line + six, c.want}, benchRun{small, "compare" + six, ""})
		run("-5-times", benchRun{large, c.line + six, c.want}, benchRun{small, c.line + six, c.want})
	}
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
