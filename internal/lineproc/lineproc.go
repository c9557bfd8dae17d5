// Package lineproc talks to a program that answers one line for each line sent.
package lineproc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/skillcue/skillcue/internal/words"
)

// DefaultMaxLine is the default of [Options.MaxLine].
const DefaultMaxLine = 64 << 20

// CloseGrace is how long a program may take to exit once its input has ended.
const CloseGrace = time.Second

// The ways in which a program fails a call. An error that wraps one of them also
// quotes the end of the program's standard error.
var (
	ErrStart   = errors.New("cannot start the program")
	ErrCrash   = errors.New("the program ended without an answer")
	ErrHang    = errors.New("the program did not answer in time")
	ErrFraming = errors.New("the answer is not one line") // too long, or more than one
)

// Options bound each call.
type Options struct {
	Timeout time.Duration // 0 leaves the time limit to the call's context
	MaxLine int           // bytes in a request or an answer; 0 means DefaultMaxLine
}

// A Process starts its program at the first call, and again at the call after a
// failure. Goroutines may share it: their calls take turns.
type Process struct {
	argv    []string
	timeout time.Duration
	maxLine int

	mu    sync.Mutex
	child *child // nil while the program is not running
}

// New returns a Process for command, which is split by [words.Split] and never
// given to a shell.
func New(command string, opts Options) *Process {
	return &Process{argv: words.Split(command), timeout: opts.Timeout, maxLine: cmp.Or(opts.MaxLine, DefaultMaxLine)}
}

// Ask sends request and returns the answer, both without a line ending. Passing
// ctx's deadline is a hang too; if ctx is cancelled, its error is returned. A call
// that fails once the request is on its way ends the program and its children.
func (p *Process) Ask(ctx context.Context, request []byte) ([]byte, error) {
	if len(request) > p.maxLine {
		return nil, fmt.Errorf("the request is longer than the limit of %d bytes", p.maxLine)
	}
	if bytes.ContainsAny(request, "\r\n") {
		return nil, errors.New("the request holds a line break")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if p.child == nil {
		c, err := start(p.argv)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrStart, err)
		}
		p.child = c
	}
	if p.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, p.timeout)
		defer cancel()
	}
	answer, err := p.child.exchange(ctx, request, p.maxLine)
	if err != nil {
		return nil, p.fail(err)
	}
	return answer, nil
}

// fail ends the program, and adds to err what its end has shown.
func (p *Process) fail(err error) error {
	c := p.child
	p.child = nil
	if errors.Is(err, ErrCrash) {
		c.stop(CloseGrace) // its output can close a moment before it exits
		err = fmt.Errorf("%w (%s)", err, c.cmd.ProcessState)
	} else {
		c.stop(0)
	}
	if tail := c.stderr.String(); tail != "" && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("%w; standard error: %s", err, tail)
	}
	return err
}

// Close ends the program's input, gives it a moment to exit, and then ends it and
// its children. A later call starts it afresh, so Close is also how a caller
// recovers from an answer that it cannot use.
func (p *Process) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.child != nil {
		p.child.stop(CloseGrace)
		p.child = nil
	}
}
