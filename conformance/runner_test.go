package conformance_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skillcue/skillcue/conformance"
)

func program(t *testing.T, mode string) conformance.Implementation {
	p := conformance.Program(`"` + os.Args[0] + `" ` + mode)
	t.Cleanup(func() { p.Close() })
	return p
}

func TestFailuresAreToldApartAndTheRunGoesOn(t *testing.T) {
	for name, impl := range map[string]conformance.Implementation{
		"func": conformance.Func(fake), "program": program(t, "fake-serve"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := run(t, conformance.Runner{Implementation: impl, Timeout: 2 * time.Second},
				`{"id": "panic", "steps": [{"op": "panic", "want": {"ok": false}}]}`,
				opCase("fail"), opCase("hang"), opCase("garbage"), opCase("banner"), `{"id": "cut`,
				`{"id": "refused", "open": {"profile": "unknown"}, "steps": [{"op": "open"}]}`,
				opCase("open"))
			wantOutcomes(t, report, conformance.Crash, conformance.Crash, conformance.Hang, conformance.WrongAnswer,
				conformance.WrongAnswer, conformance.BrokenCase, conformance.WrongAnswer, conformance.Pass)
			for i, says := range map[int]string{
				0: "panic: on purpose", 2: "--timeout", 3: `"not JSON"`,
				5: "test.jsonl:6: broken-case", 6: "step 0 (open)",
			} {
				if got := report.Results[i].String(); !strings.Contains(got, says) || strings.Contains(got, "\n") {
					t.Errorf("got %q, want one line with %q", got, says)
				}
			}
			if got := report.Summary(); got != "1 passed, 7 failed" || report.OK() {
				t.Errorf("got %q, OK %t", got, report.OK())
			}
		})
	}
}

func TestImplementationThatAnswersNothingIsOneError(t *testing.T) {
	for says, impl := range map[string]conformance.Implementation{
		"cannot start":           conformance.Program("no-such-program-anywhere serve"),
		"no module named skills": program(t, "fake-exit"),
		"no implementation":      nil,
	} {
		report, err := conformance.Runner{Implementation: impl}.Run(t.Context(), read(t, opCase("a"), opCase("b")))
		if err == nil || !strings.Contains(err.Error(), says) || len(report.Results) > 0 {
			t.Errorf("got %v, %v; want an error with %q", report.Results, err, says)
		}
	}
}

func TestCrashOnTheFirstRequestFailsOnlyItsCase(t *testing.T) {
	picky := conformance.Func(func(_ context.Context, request []byte) ([]byte, error) {
		if strings.Contains(string(request), "mework") {
			panic("not written yet")
		}
		return []byte("\ufeff" + `{"ok": true}`), nil
	})
	report := run(t, conformance.Runner{Implementation: picky},
		`{"id": "a", "open": {"profile": "mework"}, "steps": [{"op": "list"}]}`, opCase("list"))
	wantOutcomes(t, report, conformance.Crash, conformance.Pass)
}

func TestCancellingIsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	impl := conformance.Func(func(ctx context.Context, request []byte) ([]byte, error) {
		if strings.Contains(string(request), `"stop"`) {
			cancel()
		}
		return fake(ctx, request)
	})
	cases := read(t, opCase("open"), opCase("stop"), opCase("later"))
	report, err := conformance.Runner{Implementation: impl}.Run(ctx, cases)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantOutcomes(t, report, conformance.Pass)
}

func TestKnownFailures(t *testing.T) {
	list := "\ufeff# why\r\n panic  # soon\r\n\r\nopen\t# done\r\nbroken\r\nlang/c#\r\n"
	known, err := conformance.ReadKnownFailures(strings.NewReader(list))
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{opCase("panic"), opCase("open"), `{"id": "broken"}`}
	report := run(t, conformance.Runner{KnownFailures: known}, lines...)
	wantOutcomes(t, report, conformance.KnownFailure, conformance.NowPasses, conformance.BrokenCase)
	if got := report.Summary(); got != "0 passed, 2 failed, 1 skipped" {
		t.Errorf("got %q", got)
	}
	report = run(t, conformance.Runner{KnownFailures: known, Only: "panic"}, lines...)
	if !report.OK() || !slices.Equal(report.UnknownIDs, []string{"lang/c#"}) {
		t.Errorf("got %+v", report)
	}
}

var mixed = []string{
	`{"id": "a/ruling", "origin": "decided", "steps": [{"op": "garbage"}]}`,
	`{"id": "b/diagnostics", "open": {"profile": "openhands"}, "steps": [{"op": "open", "want": {"diagnostics": []}}]}`,
	`{"id": "b/skills", "open": {"profile": "openhands"}, ` +
		`"steps": [{"op": "open", "want": {"diagnostics": [], "skills": []}}]}`,
}

func TestPortable(t *testing.T) {
	cases := read(t, mixed...)
	r := conformance.Runner{Implementation: conformance.Func(fake), Portable: true}
	report, _ := r.Run(t.Context(), cases)
	wantOutcomes(t, report, conformance.Skipped, conformance.Pass, conformance.WrongAnswer)
	r.Portable = false // and the same cases have lost nothing
	report, _ = r.Run(t.Context(), cases)
	wantOutcomes(t, report, conformance.WrongAnswer, conformance.WrongAnswer, conformance.WrongAnswer)
}

func TestFilters(t *testing.T) {
	for want, r := range map[string]conformance.Runner{
		"a/ruling,":               {Profile: "universal"},
		"b/diagnostics,b/skills,": {Profile: "openhands"},
		"b/skills,":               {Profile: "openhands", Only: "l"},
	} {
		var ids []string
		for _, result := range run(t, r, append(mixed, "a line with no id or profile")...).Results {
			ids = append(ids, result.ID)
		}
		if got := strings.Join(ids, ","); got != want {
			t.Errorf("%+v: got %q, want %q", r, got, want)
		}
	}
	for says, r := range map[string]conformance.Runner{
		`["openhands" "universal"]`: {Profile: "OpenHands"},
		`"typo"`:                    {Only: "typo"},
		"portable mode":             {Profile: "universal", Portable: true},
		"negative":                  {Timeout: -1},
	} {
		r.Implementation = conformance.Func(fake)
		if _, err := r.Run(t.Context(), read(t, mixed...)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want an error with %s", err, says)
		}
	}
}

func TestRunChecksCasesFromSeveralSources(t *testing.T) {
	cases := slices.Concat(read(t, opCase("open")), read(t, opCase("open")), []conformance.Case{{ID: "made by hand"}})
	report, _ := conformance.Runner{Implementation: conformance.Func(fake)}.Run(t.Context(), cases)
	wantOutcomes(t, report, conformance.Pass, conformance.BrokenCase, conformance.BrokenCase)
}

func TestReportAsJSON(t *testing.T) {
	got, err := json.Marshal(run(t, conformance.Runner{}, opCase("open")))
	const want = `{"passed":1,"failed":0,"skipped":0,` +
		`"results":[{"id":"open","file":"test.jsonl","line":1,"outcome":"pass","message":""}],"unknown_ids":[]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
