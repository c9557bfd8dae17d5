// Package git runs the git program on folders that are not trusted.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/proc"
)

// repositoryVars are set inside git hooks, and would point git at another repository than dir.
var repositoryVars = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
}

// Command returns git, set to start in dir. It never prompts, and never runs a
// monitor or hook that the repository names.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	safe := []string{
		"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "safe.bareRepository=explicit",
	}
	cmd := proc.Command(ctx, "git", append(safe, args...)...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(repositoryVars, name)
	}), "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

// Run returns the standard output of a [Command]. The error of a failed run wraps
// an [exec.ExitError] and quotes standard error.
func Run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return runWith(ctx, dir, "", args...)
}

// runWith is [Run] with a standard input.
func runWith(ctx context.Context, dir, input string, args ...string) ([]byte, error) {
	cmd := Command(ctx, dir, args...)
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("git: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// Refusal returns why git will not work on the repository at dir, such as that
// another user owns it. It returns nil if git does work there, or finds no repository.
func Refusal(ctx context.Context, dir string) error {
	cmd := Command(ctx, dir, "rev-parse", "--git-dir")
	cmd.Env = append(cmd.Env, "LC_ALL=C")
	out, err := cmd.CombinedOutput()
	firstLine, _, _ := strings.Cut(string(out), "\n")
	switch {
	case err == nil || strings.Contains(firstLine, "not a git repository"):
		return nil
	case firstLine == "":
		return err
	}
	return errors.New(strings.TrimPrefix(firstLine, "fatal: "))
}
