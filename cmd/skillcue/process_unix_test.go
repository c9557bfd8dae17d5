//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A processTest is a project whose script "bin/git" stands for any child. The script
// holds the FIFO "alive" open, so the FIFO's end shows that all its processes are gone.
type processTest struct {
	*testing.T
	dir string
}

func newProcessTest(t *testing.T) processTest {
	t.Parallel()
	p := processTest{t, t.TempDir()}
	for name, content := range map[string]string{
		"bin/git": fmt.Sprintf(
			"#!/bin/sh\nexec 3>'%s/alive'\nsleep 40 &\necho >&3\nwait\n", p.dir),
		".agents/skills/slow/SKILL.md": "---\ndescription: Waits.\n---\n!`bin/git`",
		".agents/skills/docker.md":     "---\ntriggers: [docker]\n---\nPin images.",
		".agents/skills/bad/SKILL.md":  "\xff",
		"AGENTS.md":                    "Use metric units.",
		"labels.jsonl":                 `{"text":"hello","expect":["docker"]}`,
		"chooser":                      "#!/bin/sh\nread question\necho '[]'\nexec bin/git\n",
	} {
		p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
		p.must(os.WriteFile(p.path(name), []byte(content), 0o755))
	}
	p.must(exec.Command("mkfifo", p.path("alive")).Run())
	return p
}

func (p processTest) path(name string) string { return filepath.Join(p.dir, name) }

func (p processTest) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p processTest) command(line string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), "sh", "-c", "exec "+line)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "HOME="+p.path("home"), "XDG_CACHE_HOME="+p.path("cache"))
	return cmd
}

// start runs cmd with an input that stays open, until its child runs.
func (p processTest) start(cmd *exec.Cmd, input string) (stdin io.Writer, alive *os.File) {
	stdin, err := cmd.StdinPipe()
	p.must(err)
	p.must(cmd.Start())
	_, err = io.WriteString(stdin, input)
	p.must(err)
	alive, err = os.Open(p.path("alive"))
	p.must(err)
	p.Cleanup(func() { alive.Close() })
	_, err = alive.Read(make([]byte, 1))
	p.must(err)
	return stdin, alive
}

func (p processTest) wantEnd(cmd *exec.Cmd, alive *os.File, code int) {
	gone := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, alive)
		_ = cmd.Wait() // the code is checked below
		close(gone)
	}()
	select {
	case <-gone:
	case <-time.After(8 * time.Second): // an inline command's own limit is 10 s
		p.Fatal("the command or its child still runs")
	}
	if got := cmd.ProcessState.ExitCode(); got != code {
		p.Errorf("exit code %d, want %d", got, code)
	}
}

const mcpInvokesSlow = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
	`"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"invoke_skill","arguments":{"name":"slow"}}}
`

func TestASignalEndsEveryChild(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) { // under nohup, the command would inherit that
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	for name, c := range map[string]struct{ line, input string }{
		"invoke":       {line: "skillcue invoke slow --allow-commands"},
		"mcp":          {line: "skillcue mcp --allow-commands", input: mcpInvokesSlow},
		"git":          {line: `env PATH="$PWD/bin:$PATH" skillcue list --skills-git kit`},
		"chooser":      {line: "skillcue replay labels.jsonl --chooser bin/git"},
		"idle chooser": {line: "skillcue replay labels.jsonl - --chooser ./chooser"},
		"conformance":  {line: "skillcue conformance --program bin/git"},
	} {
		for _, sent := range []syscall.Signal{syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGTERM} {
			t.Run(name+"/"+sent.String(), func(t *testing.T) {
				p := newProcessTest(t)
				cmd := p.command(c.line)
				_, alive := p.start(cmd, c.input)
				p.must(cmd.Process.Signal(sent))
				p.wantEnd(cmd, alive, 130)
			})
		}
	}
}

func TestNohupIsRespected(t *testing.T) {
	p := newProcessTest(t)
	cmd := p.command("nohup skillcue invoke slow --allow-commands --limit command-seconds=1")
	_, alive := p.start(cmd, "")
	p.must(cmd.Process.Signal(syscall.SIGHUP))
	p.wantEnd(cmd, alive, 0)
}

func TestAClosedPipeEndsTheServersChild(t *testing.T) {
	p := newProcessTest(t)
	cmd := p.command("skillcue mcp --allow-commands")
	stdout, err := cmd.StdoutPipe()
	p.must(err)
	stdin, alive := p.start(cmd, mcpInvokesSlow)
	p.must(stdout.Close())
	_, err = io.WriteString(stdin, `{"jsonrpc":"2.0","id":3,"method":"ping"}`+"\n")
	p.must(err)
	p.wantEnd(cmd, alive, 141)
}

func TestAClosedPipeLosesNoFileAndNoCheck(t *testing.T) {
	p := newProcessTest(t)
	for line, want := range map[string]int{
		"replay labels.jsonl --html text.html":               141,
		"replay labels.jsonl --html json.html --format json": 141,
		"replay labels.jsonl --min-recall 1":                 1,
		"lint":                                               1,
		"lint --format sarif":                                1,
	} {
		reader, writer, err := os.Pipe()
		p.must(err)
		p.must(reader.Close())
		cmd := p.command("skillcue " + line)
		cmd.Stdout = writer
		_ = cmd.Run() // the code is checked below
		p.must(writer.Close())
		if got := cmd.ProcessState.ExitCode(); got != want {
			t.Errorf("%s: exit code %d, want %d", line, got, want)
		}
	}
	for _, page := range []string{"text.html", "json.html"} {
		if data, err := os.ReadFile(p.path(page)); !strings.Contains(string(data), "</html>") {
			t.Errorf("%s is not whole: %v", page, err)
		}
	}
}

func TestOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	p := newProcessTest(t)
	for _, line := range []string{
		"--help", "--version", "help list", "completion bash", "list", "list --format json", "prompt", "match docker",
		"invoke slow", "explain docker", "lint", "lint --format sarif", "compare", "replay labels.jsonl",
		"migrate", "serve",
	} {
		cmd := p.command("skillcue " + line + " 1<AGENTS.md") // open for reading only
		cmd.Stdin = strings.NewReader(`{"op":"open"}` + "\n")
		said, _ := cmd.CombinedOutput()
		code := cmd.ProcessState.ExitCode()
		if code != 2 || strings.Count(string(said), "cannot write the output") != 1 {
			t.Errorf("%s: exit code %d, and it said %q", line, code, said)
		}
	}
}

func TestAHookThatCannotReplyLosesNoSkill(t *testing.T) {
	p := newProcessTest(t)
	call := func(redirect string) (said string, code int) {
		cmd := p.command("skillcue hook claude-code " + redirect)
		payload := fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"s","cwd":%q,"prompt":"docker"}`,
			p.dir)
		cmd.Stdin = strings.NewReader(payload)
		output, _ := cmd.CombinedOutput()
		return string(output), cmd.ProcessState.ExitCode()
	}
	if said, code := call("1<AGENTS.md"); code != 1 { // 2 would drop the user's prompt
		t.Errorf("exit code %d, and it said %q", code, said)
	}
	if said, _ := call(""); !strings.Contains(said, "Pin images.") {
		t.Errorf("the skill was not given again: %q", said)
	}
	if said, _ := call(""); strings.Contains(said, "Pin images.") {
		t.Errorf("the skill was given twice: %q", said)
	}
}
