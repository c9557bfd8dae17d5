package lineproc

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/skillcue/skillcue/internal/proc"
	"github.com/skillcue/skillcue/internal/text"
)

// A child is one run of the program.
type child struct {
	cmd    *exec.Cmd
	kill   context.CancelFunc
	exited chan struct{}
	stdin  io.WriteCloser
	stdout *os.File
	lines  *bufio.Reader
	stderr tail // read it only after stop
}

func start(argv []string) (*child, error) {
	if len(argv) == 0 {
		return nil, errors.New("the command is empty")
	}
	// Wait would close a StdoutPipe, and lose an answer written just before the exit.
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childOut.Close()
	ctx, kill := context.WithCancel(context.Background())
	c := &child{
		cmd:    proc.Command(ctx, argv[0], argv[1:]...),
		kill:   kill,
		exited: make(chan struct{}),
		stdout: stdout,
		lines:  bufio.NewReaderSize(stdout, 64<<10),
	}
	c.cmd.Stdout, c.cmd.Stderr = childOut, &c.stderr
	c.stdin, err = c.cmd.StdinPipe()
	if err == nil {
		err = c.cmd.Start()
	}
	if err != nil {
		kill()
		stdout.Close()
		return nil, err
	}
	go func() {
		_ = c.cmd.Wait() // the status stays in ProcessState
		// A process left behind would keep the output open, and make a crash look like a hang.
		_ = proc.Kill(c.cmd)
		close(c.exited)
	}()
	return c, nil
}

// exchange writes and reads at once, because a program may begin its answer before
// it has read a long request. After an error the child must be stopped.
func (c *child) exchange(ctx context.Context, request []byte, maxLine int) ([]byte, error) {
	type result struct {
		line []byte
		err  error
	}
	written, done := make(chan struct{}), make(chan result, 1)
	request = slices.Concat(request, []byte{'\n'})
	go func() {
		_, _ = c.stdin.Write(request) // a program that has gone shows in the read
		close(written)
	}()
	go func() {
		line, err := readLine(c.lines, maxLine)
		if err == nil {
			<-written
		}
		done <- result{line, err}
	}()
	select {
	case r := <-done:
		return r.line, r.err
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, ErrHang
		}
		return nil, ctx.Err()
	}
}

// readLine returns one whole line. Output that has already arrived behind it is an
// error, since it would be taken for the next answer.
func readLine(r *bufio.Reader, maxLine int) ([]byte, error) {
	var line []byte
	for {
		part, err := r.ReadSlice('\n')
		line = append(line, part...)
		body := bytes.TrimSuffix(bytes.TrimSuffix(line, []byte{'\n'}), []byte{'\r'})
		switch {
		case len(body) > maxLine:
			return nil, fmt.Errorf("%w: it passes the limit of %d bytes", ErrFraming, maxLine)
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return nil, ErrCrash
		case r.Buffered() > 0:
			return nil, fmt.Errorf("%w: more output follows %.200q", ErrFraming, body)
		default:
			return body, nil
		}
	}
}

// stop returns once the program has exited: by itself within grace, or by force.
func (c *child) stop(grace time.Duration) {
	timer := time.AfterFunc(grace, c.kill)
	c.stdin.Close()
	<-c.exited
	timer.Stop()
	c.kill()
	c.stdout.Close()
}

const tailBytes = 2 << 10

// A tail keeps the last tailBytes written to it.
type tail struct {
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if extra := len(t.data) - tailBytes; extra > 0 {
		t.data, t.cut = append(t.data[:0], t.data[extra:]...), true
	}
	return len(p), nil
}

// String returns the tail as one line that is safe to print.
func (t *tail) String() string {
	s := strings.TrimSpace(text.Printable(strings.ToValidUTF8(string(t.data), "")))
	if t.cut {
		return "…" + s
	}
	return s
}
