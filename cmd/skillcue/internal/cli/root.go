// Package cli is the skillcue command: flags and printing, with no matching logic.
package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/inject"
)

// The exit codes, beside 0.
const (
	exitCheckFailed = 1
	exitWrongCall   = 2
	exitInterrupted = 130
	exitClosedPipe  = 141 // as a shell reports SIGPIPE
)

// errCheckFailed ends a command that has already printed why.
var errCheckFailed = errors.New("a check failed")

// Main runs the command line of this process, and returns its exit code.
func Main() int { return runMain(newRoot(os.Args[1:]), os.Args[1:]) }

func runMain(root *cobra.Command, args []string) int {
	root.SetArgs(args)
	if callsHook(root, args) {
		debug.SetGCPercent(400) // most calls then end before a first collection
		// A hook has no child to end but a brief git, and to listen for signals would start two threads.
		return neverBlocking(func() int { return execute(context.Background(), root) })
	}
	ctx, stop := untilSignal()
	defer stop()
	return execute(ctx, root)
}

func execute(ctx context.Context, root *cobra.Command) int {
	out := ui.NewOutput(os.Stdout)
	root.SetOut(out)
	err := root.ExecuteContext(ctx)
	writeErr := out.Err()
	if writeErr == nil {
		return exitCode(ctx, err)
	}
	code := 0
	if !errors.Is(err, writeErr) {
		code = exitCode(ctx, err)
	}
	if errors.Is(writeErr, syscall.EPIPE) { // the reader has all that it wants, as with "| head"
		return cmp.Or(code, exitClosedPipe)
	}
	ui.New(os.Stderr).Block("skillcue: cannot write the output: " + writeErr.Error())
	return exitWrongCall
}

// exitCode returns the code for a command's result, and prints the error if the command has not.
func exitCode(ctx context.Context, err error) int {
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errCheckFailed):
		return exitCheckFailed
	}
	ui.New(os.Stderr).Block("skillcue: " + err.Error())
	if refusal, ok := errors.AsType[*inject.Error](err); ok && refusal.Code != inject.BadRequest {
		return exitCheckFailed
	}
	return exitWrongCall
}

// newRoot returns the command tree that a command line needs.
func newRoot(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "skillcue",
		Short: "See which skills enter an AI agent's prompt, and why",
		Long: `Skillcue finds a project's skills and rules, and shows which of them a message or a
touched file pulls into the prompt. A profile says whose rules apply: universal,
the default, reads every tool's files, and each of the others predicts one agent.

Exit codes: 0 when done, 1 when a check fails or a skill is refused, 2 on a wrong call.`,
		Example: `  skillcue list
  skillcue match "deploy this with docker"
  skillcue explain "why not on github?" --profile openhands`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,

		PersistentPreRunE: warnOfOverlookedSettings,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return errors.Join(err, errors.New("Run '"+cmd.CommandPath()+" --help' for its flags"))
	})
	addCommands(root, args)
	showOwnFlagsFirst(root)
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}
