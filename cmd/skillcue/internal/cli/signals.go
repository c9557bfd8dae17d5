package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/skillcue/skillcue/internal/lineproc"
)

// exitGrace is how long a command has to end its children after a signal.
const exitGrace = lineproc.CloseGrace + 500*time.Millisecond

// untilSignal returns a context that ends at a signal that asks this process to end.
// Each child has a process group of its own, so only the context can tell it.
func untilSignal() (ctx context.Context, stop func()) {
	ending := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it
		ending = append(ending, syscall.SIGHUP)
	}
	// This turns a closed pipe into a write error. Children would inherit signal.Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, stopListening := signal.NotifyContext(context.Background(), ending...)
	// A read of standard input does not watch ctx, so the process leaves without it.
	cancelExit := context.AfterFunc(ctx, func() {
		time.Sleep(exitGrace)
		os.Exit(exitInterrupted)
	})
	return ctx, func() {
		cancelExit()
		stopListening()
	}
}
