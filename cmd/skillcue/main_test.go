package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// A process built with the race detector otherwise sleeps a second when it exits.
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0"); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){"skillcue": main})
}

// TestScripts runs every script under testdata, each in a folder and with a home of its own.
func TestScripts(t *testing.T) {
	dirs, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range dirs {
		scripts, _ := filepath.Glob(filepath.Join("testdata", dir.Name(), "*.txtar"))
		if len(scripts) == 0 {
			continue
		}
		t.Run(dir.Name(), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files: scripts,
				Setup: giveOwnHome,
				// With this variable set, a failed "cmp" rewrites the script's expected text.
				UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
				Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exit": expectExit},
			})
		})
	}
}

// giveOwnHome keeps a script away from the user's home folder.
func giveOwnHome(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	for _, name := range []string{"HOME", "USERPROFILE", "LocalAppData"} {
		env.Setenv(name, home)
	}
	return os.MkdirAll(home, 0o755)
}

// expectExit is "exit CODE PROGRAM ARGS...".
func expectExit(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exit CODE PROGRAM [ARGS...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
