package conformance

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/skillcue/skillcue/internal/lineproc"
)

// An Implementation answers requests of the line protocol. It keeps its state
// from one request to the next, and is asked one request at a time.
type Implementation interface {
	// Ask returns the reply to request. Each is a JSON object with no line ending.
	// Ask must return when ctx ends. A refused request is a reply with "ok": false;
	// an error counts as a crash or, once ctx's deadline has passed, as a hang.
	Ask(ctx context.Context, request []byte) ([]byte, error)
}

// Func is an [Implementation] in this process. A panic in it is a crash, and not
// returning is a hang. A call that hangs cannot be ended, so it may still be
// running during later calls.
type Func func(ctx context.Context, request []byte) ([]byte, error)

// Ask calls f in a goroutine of its own, and waits no longer than ctx lasts.
func (f Func) Ask(ctx context.Context, request []byte) ([]byte, error) {
	var reply []byte
	err := errors.New("the function ended its goroutine")
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if v := recover(); v != nil {
				err = fmt.Errorf("panic: %v\n%s", v, debug.Stack())
			}
		}()
		reply, err = f(ctx, request)
	}()
	select {
	case <-done:
		return reply, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// A Process is an [Implementation] in another program, which reads requests on
// standard input and writes replies on standard output. Goroutines may share it,
// but two runs at once would overwrite each other's conversation.
type Process struct{ lines *lineproc.Process }

// Program returns a Process for command, which is split into words at spaces
// outside quotes; no shell runs. The program starts at the first request, and again
// after a crash, a hang or a reply that is not JSON. Call [Process.Close] when done.
func Program(command string) *Process {
	return &Process{lineproc.New(command, lineproc.Options{})}
}

// Ask implements [Implementation]. Its errors quote the end of standard error.
func (p *Process) Ask(ctx context.Context, request []byte) ([]byte, error) {
	reply, err := p.lines.Ask(ctx, request)
	if err != nil {
		return nil, err
	}
	if _, err := decodeReply(reply); err != nil {
		// The real reply may be yet to come, and must not answer the next request.
		p.lines.Close()
	}
	return reply, nil
}

// Close ends the program and the processes that it started. The error is always nil.
func (p *Process) Close() error {
	p.lines.Close()
	return nil
}
