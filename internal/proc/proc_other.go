//go:build !unix

package proc

import (
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

// Kill ends a started [Command] and, while it still runs, its process tree.
func Kill(cmd *exec.Cmd) error {
	killTree := exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid))
	// The id of a process that has been waited for may belong to another by now.
	if cmd.ProcessState == nil && killTree.Run() == nil {
		return nil
	}
	return cmd.Process.Kill()
}
