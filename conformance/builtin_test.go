package conformance_test

import (
	"bytes"
	"context"
	"os"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/conformance"
)

func TestSuite(t *testing.T) {
	cases, err := conformance.Cases()
	if err != nil {
		t.Fatal(err)
	}
	for _, profile := range skillcue.Profiles() {
		t.Run(profile.Name, func(t *testing.T) {
			t.Parallel()
			mustPass(t, profile.Name, cases)
		})
	}
}

// The fixture's lines are cases of the releases 688da99 and 69f8579, which between them use every
// key, kind of file and matcher of the format. Every later release must read and play them.
func TestReleasedCasesStillPlay(t *testing.T) {
	stored, err := os.ReadFile("testdata/cases-v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	cases, err := conformance.ReadCases("cases-v1.jsonl", bytes.NewReader(stored))
	if want := bytes.Count(stored, []byte("\n")); err != nil || len(cases) != want {
		t.Fatalf("got %d cases, want %d: %v", len(cases), want, err)
	}
	mustPass(t, "", cases)
}

// README.md in this folder shows these calls.
func TestAFunctionCanBePlayedThePortableCases(t *testing.T) {
	ctx := t.Context()
	handle := func(context.Context, []byte) ([]byte, error) { return []byte(`{"ok": false}`), nil }
	cases, err := conformance.Cases()
	if err != nil {
		t.Fatal(err)
	}
	runner := conformance.Runner{Implementation: conformance.Func(handle), Profile: "openhands", Portable: true}
	report, err := runner.Run(ctx, cases)
	if err != nil || len(report.Results) == 0 || report.OK() {
		t.Errorf("a function that refuses everything gets %q, %v", report.Summary(), err)
	}
}

func mustPass(t *testing.T, profile string, cases []conformance.Case) {
	t.Helper()
	report, err := conformance.Runner{Implementation: conformance.Builtin(), Profile: profile}.Run(t.Context(), cases)
	if err != nil || len(report.Results) == 0 {
		t.Fatalf("no case was played: %v", err)
	}
	for _, result := range report.Results {
		if result.Outcome != conformance.Pass {
			t.Error(result)
		}
	}
}
