package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestPythonExample(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("python3 is not on the PATH")
	}
	for _, c := range []struct {
		workdir, message, want string
		fails                  bool
	}{
		{"examples/project", "deploy this with docker", "Pin every base image", false},
		{"examples/project", "请 翻译 this", `keyword match for "翻译"`, false},
		{"no-such-folder", "hello", "open-failed: ", true},
	} {
		cmd := exec.CommandContext(t.Context(), python, "examples/python/embed.py", c.workdir, c.message)
		cmd.Dir, cmd.Env = repository, append(os.Environ(), "HOME="+t.TempDir(), "PYTHONUTF8=1")
		out, err := cmd.CombinedOutput()
		if (err != nil) != c.fails || !strings.Contains(string(out), c.want) {
			t.Errorf("%s, %q: error %v; want %q in:\n%s", c.workdir, c.message, err, c.want, out)
		}
	}
}
