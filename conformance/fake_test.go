package conformance_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skillcue/skillcue/conformance"
)

// TestMain lets the test binary stand in for a program.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "fake-serve":
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			reply, err := fake(context.Background(), in.Bytes())
			if err != nil {
				os.Exit(1)
			}
			fmt.Printf("%s\n", reply)
		}
	case "fake-exit":
		fmt.Fprintln(os.Stderr, "no module named skills")
		os.Exit(1)
	default:
		os.Setenv("GORACE", "atexit_sleep_ms=0")
		os.Exit(m.Run())
	}
}

// fake is an implementation whose ops do what a test needs.
func fake(_ context.Context, request []byte) ([]byte, error) {
	var r struct {
		Op, Path, Profile string
		Reply             json.RawMessage
	}
	if err := json.Unmarshal(request, &r); err != nil {
		return nil, err
	}
	switch r.Op {
	case "open":
		return fmt.Appendf(nil, `{"ok": %t}`, r.Profile != "unknown"), nil
	case "say":
		return r.Reply, nil
	case "read":
		data, err := os.ReadFile(filepath.FromSlash(r.Path))
		return json.Marshal(map[string]any{"ok": err == nil, "text": string(data), "path": r.Path})
	case "panic":
		panic("on purpose")
	case "fail":
		return nil, errors.New("on purpose")
	case "hang":
		time.Sleep(time.Minute)
	case "banner":
		return []byte("welcome\n{}"), nil
	}
	return []byte("not JSON"), nil
}

func read(t *testing.T, lines ...string) []conformance.Case {
	t.Helper()
	cases, err := conformance.ReadCases("test.jsonl", strings.NewReader(strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// run uses the fake in this process, unless r has an implementation.
func run(t *testing.T, r conformance.Runner, lines ...string) conformance.Report {
	t.Helper()
	if r.Implementation == nil {
		r.Implementation = conformance.Func(fake)
	}
	report, err := r.Run(t.Context(), read(t, lines...))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// opCase is a case of one step, whose id is its op.
func opCase(op string) string { return fmt.Sprintf(`{"id": %q, "steps": [{"op": %[1]q}]}`, op) }

func wantOutcomes(t *testing.T, report conformance.Report, want ...conformance.Outcome) {
	t.Helper()
	if len(report.Results) != len(want) {
		t.Fatalf("got %v, want %v", report.Results, want)
	}
	for i, r := range report.Results {
		if r.Outcome != want[i] {
			t.Errorf("got %v, want %s", r, want[i])
		}
	}
}
