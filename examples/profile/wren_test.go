package wren_test

import (
	"os"
	"testing"

	"github.com/skillcue/skillcue/conformance"
	wren "github.com/skillcue/skillcue/examples/profile"
)

func TestCases(t *testing.T) {
	file, err := os.Open("cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cases, err := conformance.ReadCases(file.Name(), file)
	if err != nil {
		t.Fatal(err)
	}
	runner := conformance.Runner{Implementation: conformance.WithProfiles(wren.Profile())}
	report, err := runner.Run(t.Context(), cases)
	if err != nil || !report.OK() {
		t.Fatalf("%v: %v", err, report.Results)
	}
}
