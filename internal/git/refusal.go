package git

import (
	"context"
	"errors"
	"strings"
)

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
