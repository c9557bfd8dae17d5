//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the program a session, and so a process group, of its own. With only a group it
// would keep the terminal, and be stopped for good when it asks a question there, as ssh does.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// Kill ends a started [Command] and its process group.
func Kill(cmd *exec.Cmd) error {
	err := syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}
