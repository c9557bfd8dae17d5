package audit_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
)

// A skill stands where OpenHands looks for it, and Claude Code does not.
func Example() {
	project, err := os.MkdirTemp("", "project")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(project)
	_ = os.CopyFS(project, fstest.MapFS{
		".agents/skills/pdf/SKILL.md": {Data: []byte("---\nname: pdf\ndescription: For PDFs.\n---\nUse qpdf.\n")},
	})

	opts := skillcue.Options{Workdir: project, NoHome: true}
	audits, _, err := audit.Project(context.Background(), opts, skillcue.OpenHands(), skillcue.ClaudeCode())
	if err != nil {
		fmt.Println(err)
	}
	for _, a := range audits {
		for _, d := range a.Deliveries {
			fmt.Println(a.Agent, d.Skill.Name, d.Verdict)
			if d.Remedy.Action == audit.Sync {
				fmt.Printf("%s; %s\n", d.Cause, d.Remedy)
			}
		}
	}
	// Output:
	// openhands pdf once
	// claude-code pdf lost
	// it does not read .agents/skills; see whether skillcue sync can mend it
}
