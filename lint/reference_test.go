package lint_test

import (
	"flag"
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillcue/skillcue/lint"
)

var update = flag.Bool("update", false, "rewrite docs/lint-rules.md and the findings in testdata")

func TestTheReferenceIsCurrent(t *testing.T) {
	const path = "../docs/lint-rules.md"
	if *update {
		if err := os.WriteFile(path, []byte(lint.Reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(path)
	if diff := cmp.Diff(string(page), lint.Reference()); err != nil || diff != "" {
		t.Errorf("run go test ./lint -update: %v\n%s", err, diff)
	}
}

func TestEveryCodeHasOneWholeRule(t *testing.T) {
	rules := map[string]int{}
	for _, r := range lint.Rules() {
		rules[string(r.Code)]++
		if r.Severity == "" || r.Summary == "" || r.Explanation == "" || r.Remedy == "" || rules[string(r.Code)] > 1 {
			t.Errorf("%q is incomplete or repeated", r.Code)
		}
	}
	source, err := os.ReadFile("../skill/diagnostic.go")
	codes := regexp.MustCompile(`Code = "(.+?)"`).FindAllSubmatch(source, -1)
	if len(codes) == 0 {
		t.Fatal("found no codes in package skill", err)
	}
	for _, code := range codes {
		if rules[string(code[1])] == 0 {
			t.Errorf("no rule describes %s", code[1])
		}
	}
}
