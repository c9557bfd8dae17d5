package conformance_test

import (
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
			report, err := conformance.Runner{Implementation: conformance.Builtin(), Profile: profile.Name}.Run(t.Context(), cases)
			if err != nil {
				t.Fatal(err)
			}
			for _, result := range report.Results {
				if result.Outcome != conformance.Pass {
					t.Error(result)
				}
			}
		})
	}
}
