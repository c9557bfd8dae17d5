// Package proc starts programs that can be ended together with their children.
package proc

import (
	"context"
	"os/exec"
	"time"
)

// pipeGrace bounds the wait for output pipes that a surviving child still holds.
const pipeGrace = 500 * time.Millisecond

// Command is [exec.CommandContext], except that the end of ctx also ends the
// processes that the program started.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	isolate(cmd)
	cmd.Cancel = func() error { return Kill(cmd) }
	cmd.WaitDelay = pipeGrace
	return cmd
}
