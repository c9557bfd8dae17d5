package transcript_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/skillcue/skillcue/replay/transcript"
)

// show writes an event as one line, without its file.
func show(e *transcript.Event) string {
	at := fmt.Sprintf("%d [%s]", e.Line, e.Conversation)
	var s string
	switch e.Kind {
	case transcript.Message:
		s = fmt.Sprintf("%s %q", at, e.Text)
		if l := e.Label; l != nil {
			s += fmt.Sprintf(" expect=%v", l.Expect) + when(l.Allow != nil, fmt.Sprintf(" allow=%v", l.Allow))
			s += when(l.Only != "", " only="+l.Only)
		}
	case transcript.Touch:
		s = at + " touch " + e.Path + when(e.Access == "shell", " by shell") + when(e.Outside, " outside")
	case transcript.Invoke:
		s = at + " invoke " + e.Skill + when(e.ByUser, " by user")
	case transcript.Call:
		s = at + " call " + e.Call.Tool + when(e.Call.Commands != nil, fmt.Sprintf(" %q", e.Call.Commands))
		s += when(e.Call.Reads != nil, fmt.Sprint(" reads ", e.Call.Reads))
		s += when(e.Call.Writes != nil, fmt.Sprint(" writes ", e.Call.Writes))
	case transcript.Compact:
		s = at + " compact"
	case transcript.Bad:
		s = fmt.Sprintf("%d bad: %s", e.Line, e.Cause)
	case transcript.Passed:
		s = "passed " + filepath.Base(e.File) + ": " + e.Cause
	case transcript.End:
		s = "end " + e.Format + when(e.Cause != "", ": "+e.Cause)
	}
	return s + when(e.Subagent, " in a sub-agent") + when(e.Last, " last")
}

func when(ok bool, s string) string {
	if ok {
		return s
	}
	return ""
}

// events returns what Read gives, with any error as the last line.
func events(t *testing.T, opts transcript.Options, inputs ...string) []string {
	t.Helper()
	var lines []string
	err := transcript.Read(t.Context(), inputs, opts, nil, func(e *transcript.Event, _ struct{}) error {
		lines = append(lines, show(e))
		return nil
	})
	if err != nil {
		lines = append(lines, "error: "+err.Error())
	}
	return lines
}

func piped(t *testing.T, opts transcript.Options, input string) []string {
	t.Helper()
	opts.Stdin = strings.NewReader(input)
	return events(t, opts, "-")
}

func check(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("events differ (-want +got):\n%s", diff)
	}
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
