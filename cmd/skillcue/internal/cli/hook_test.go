package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestAPanicInTheHookDoesNotExit2(t *testing.T) {
	const variable = "SKILLCUE_TEST_PANIC"
	if where := os.Getenv(variable); where != "" {
		root := newRoot(nil)
		cmd, _, _ := root.Find([]string{"hook", "claude-code"})
		cmd.RunE = func(*cobra.Command, []string) error {
			if where == "on another goroutine" {
				go panic(where)
				select {}
			}
			panic(where)
		}
		os.Exit(runMain(root, []string{"hook", "claude-code"}))
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, where := range []string{"in the command", "on another goroutine"} {
		child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
		child.Dir, child.Env = t.TempDir(), append(os.Environ(), variable+"="+where)
		out, _ := child.CombinedOutput()
		if code := child.ProcessState.ExitCode(); code == 0 || code == 2 || !strings.Contains(string(out), where) {
			t.Errorf("a panic %s ended with the code %d, and said:\n%.500s", where, code, out)
		}
	}
}
