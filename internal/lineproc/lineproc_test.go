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
	"strings"
	"sync"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for the program.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "fake":
		fake()
	case "copy":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "sleep":
		time.Sleep(time.Minute)
	default:
		os.Setenv("GORACE", "atexit_sleep_ms=0")
		os.Exit(m.Run())
	}
}

// fake numbers its answers, which shows whether it was restarted.
func fake() {
	in := bufio.NewScanner(os.Stdin)
	for n := 1; in.Scan(); n++ {
		switch in.Text() {
		case "crash":
			fmt.Fprint(os.Stderr, "first words", strings.Repeat("é", 1<<17), "\x1b[31m\nlast words\n")
			fmt.Print("half an ans")
			os.Exit(3)
		case "orphan":
			cmd := exec.Command(os.Args[0], "sleep")
			cmd.Stdout = os.Stdout
			if cmd.Start() == nil {
				os.Exit(4)
			}
		case "hang":
			time.Sleep(time.Minute)
		case "flood":
			for {
				fmt.Print(strings.Repeat("x", 4096))
			}
		case "twice":
			fmt.Print("one\ntwo\n")
		case "last":
			fmt.Println("bye")
			return
		default:
			fmt.Printf("%d %s\r\n", n, in.Text())
		}
	}
}

func program(t *testing.T, mode string, opts Options) *Process {
	p := New(`"`+os.Args[0]+`" `+mode, opts)
	t.Cleanup(p.Close)
	return p
}

func wantAnswer(t *testing.T, p *Process, request, want string) {
	t.Helper()
	if got, err := p.Ask(t.Context(), []byte(request)); err != nil || string(got) != want {
		t.Errorf("Ask(%.20q) = %.20q, %v; want %.20q", request, got, err, want)
	}
}

func TestOneProgramAnswersUntilClosed(t *testing.T) {
	p := program(t, "fake", Options{})
	wantAnswer(t, p, "a", "1 a")
	if _, err := p.Ask(t.Context(), []byte("two\nlines")); err == nil {
		t.Error("a request of two lines was sent")
	}
	wantAnswer(t, p, "b", "2 b")
	p.Close()
	wantAnswer(t, p, "c", "1 c")
	wantAnswer(t, p, "last", "bye")
}

func TestFailureIsNamedAndFollowedByARestart(t *testing.T) {
	for _, tt := range []struct {
		request string
		want    error
		says    string
	}{
		{"crash", ErrCrash, "exit status 3"},
		{"crash", ErrCrash, "é [31m last words"},
		{"orphan", ErrCrash, "exit status 4"},
		{"flood", ErrFraming, "100000 bytes"},
		{"twice", ErrFraming, `follows "one"`},
	} {
		t.Run(tt.request, func(t *testing.T) {
			p := program(t, "fake", Options{Timeout: 20 * time.Second, MaxLine: 100000})
			wantAnswer(t, p, "a", "1 a")
			_, err := p.Ask(t.Context(), []byte(tt.request))
			if !errors.Is(err, tt.want) || !strings.Contains(err.Error(), tt.says) || len(err.Error()) > 2*tailBytes {
				t.Errorf("got %v, want a short %q with %q", err, tt.want, tt.says)
			}
			wantAnswer(t, p, "b", "1 b")
		})
	}
}

func TestProgramThatNeverReadsIsAHang(t *testing.T) {
	p := program(t, "sleep", Options{Timeout: 50 * time.Millisecond})
	if _, err := p.Ask(t.Context(), bytes.Repeat([]byte("x"), 1<<20)); !errors.Is(err, ErrHang) {
		t.Errorf("got %v, want a hang", err)
	}
}

func TestContextEndsTheCall(t *testing.T) {
	p := program(t, "fake", Options{})
	wantAnswer(t, p, "a", "1 a")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := p.Ask(ctx, []byte("hang")); !errors.Is(err, ErrHang) {
		t.Errorf("past the deadline: got %v, want a hang", err)
	}
	ctx, cancel = context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := p.Ask(ctx, []byte("hang")); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	wantAnswer(t, p, "b", "1 b")
}

func TestCannotStart(t *testing.T) {
	for _, command := range []string{"", "  ", "no-such-program-anywhere --flag", t.TempDir()} {
		if _, err := New(command, Options{}).Ask(t.Context(), nil); !errors.Is(err, ErrStart) {
			t.Errorf("%q: got %v", command, err)
		}
	}
}

func TestLongLinesFromManyGoroutines(t *testing.T) {
	const limit = 1 << 20
	p := program(t, "copy", Options{MaxLine: limit})
	var wg sync.WaitGroup
	for _, letter := range []string{"a", "b", "c", "d"} {
		wg.Go(func() { wantAnswer(t, p, strings.Repeat(letter, limit), strings.Repeat(letter, limit)) })
	}
	wg.Wait()
	_, err := p.Ask(t.Context(), make([]byte, limit+1))
	if err == nil || !strings.Contains(err.Error(), "request is longer") {
		t.Errorf("past the limit: got %v", err)
	}
}
