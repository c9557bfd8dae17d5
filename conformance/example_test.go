package conformance_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/skillcue/skillcue/conformance"
)

func ExampleRunner_Run() {
	cases, err := conformance.ReadCases("mine.jsonl", strings.NewReader(
		`{"id": "quiet", "steps": [{"op": "message", "text": "hello", "want": {"fired": []}}]}
		 {"id": "fires", "files": {"repo/.agents/skills/git.md": "---\ntriggers: [git]\n---\nRebase."}, `+
			`"steps": [{"op": "message", "text": "git push", "want": {"fired": [{"name": "git"}]}}]}`))
	if err != nil {
		log.Fatal(err)
	}
	neverFires := conformance.Func(func(context.Context, []byte) ([]byte, error) {
		return []byte(`{"ok": true, "fired": []}`), nil
	})
	report, err := conformance.Runner{Implementation: neverFires}.Run(context.Background(), cases)
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range report.Results {
		if result.Outcome.Fails() {
			fmt.Println(result)
		}
	}
	fmt.Println(report.Summary())
	// Output:
	// mine.jsonl:2: wrong-answer fires: step 1 (message): fired: want a list of 1, got []
	// 1 passed, 1 failed
}
