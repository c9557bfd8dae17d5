package lint_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

func Example() {
	licensed := lint.Rule{
		Code: "task-license", Severity: skill.Warning, Summary: "A task has no license.",
		Run: func(_ context.Context, p *lint.Pass) error {
			for _, s := range p.Skills {
				if s.Kind == skill.Task && s.License == "" {
					p.Reportf(s, s.Line("name"), "%s has no license", s.Name)
				}
			}
			return nil
		},
	}
	opts := lint.Options{Paths: []string{"../examples/project"}, Extra: []lint.Rule{licensed}}
	report, err := lint.Run(context.Background(), opts)
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range report.Diagnostics {
		fmt.Println(filepath.Base(d.Path), d.Line, d.Severity, d.Code, d.Message)
	}
	// Output: SKILL.md 2 warning task-license release has no license
}
