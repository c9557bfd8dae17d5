//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// TestScenarios runs the archives in testdata/scenarios. They are for behaviour that needs a shell:
// git histories, file modes, pipes and local servers.
//
// An archive starts with the behaviour that it holds. Its files are written below a new $ROOT, in
// which repo is an empty git repository and home is $HOME. A file whose text is "-> TARGET" is a
// link, and @ROOT@ stands for $ROOT. The file "check" is a bash script that runs in repo, after
// testdata/scenarios/prelude.sh, and must exit 0.
func TestScenarios(t *testing.T) {
	prelude, err := os.ReadFile("testdata/scenarios/prelude.sh")
	if err != nil {
		t.Fatal(err)
	}
	archives, _ := filepath.Glob("testdata/scenarios/*/*.txtar")
	if len(archives) == 0 {
		t.Fatal("there are no scenarios")
	}
	for _, archive := range archives {
		name := strings.TrimSuffix(strings.TrimPrefix(archive, "testdata/scenarios/"), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root, check := unpackScenario(t, archive)
			runScenario(t, root, string(prelude)+check)
		})
	}
}

func unpackScenario(t *testing.T, file string) (root, check string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	archive, err := txtar.ParseFile(file)
	must(err)
	root, err = filepath.EvalSymlinks(t.TempDir())
	must(err)
	for _, folder := range []string{"repo", "home", "tmp"} {
		must(os.Mkdir(filepath.Join(root, folder), 0o755))
	}
	for _, f := range archive.Files {
		if f.Name == "check" {
			check = string(f.Data)
			continue
		}
		path := filepath.Join(root, f.Name)
		text := strings.ReplaceAll(string(f.Data), "@ROOT@", root)
		must(os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			must(os.Symlink(strings.TrimSuffix(target, "\n"), path))
		} else {
			must(os.WriteFile(path, []byte(text), 0o644))
		}
	}
	if check == "" {
		t.Fatal("the archive has no check")
	}
	return root, check
}

func runScenario(t *testing.T, root, script string) {
	t.Helper()
	// The limit only ends a check that hangs.
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	// A pipe would stay open for as long as a server that the check started.
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	shell := exec.CommandContext(ctx, "bash", "-c", script)
	shell.Dir = filepath.Join(root, "repo")
	shell.Env = scenarioEnv(root)
	shell.Stdout = log
	shell.Stderr = log
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = shell.Run()
	if shell.Process != nil {
		_ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) // it fails if the check left nothing running
	}
	if err != nil {
		printed, _ := os.ReadFile(log.Name())
		t.Fatalf("%v:\n%s", err, printed)
	}
}

func scenarioEnv(root string) []string {
	return []string{
		"ROOT=" + root,
		"HOME=" + filepath.Join(root, "home"),
		"TMPDIR=" + filepath.Join(root, "tmp"),
		"PATH=" + filepath.Join(root, "bin") + ":" + os.Getenv("PATH"), // a check may put stand-ins there
		"GORACE=" + os.Getenv("GORACE"),
		"LANG=C.UTF-8",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test",
		"GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test",
		"GIT_COMMITTER_EMAIL=test@example.com",
	}
}
