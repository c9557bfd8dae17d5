package trigger_test

import (
	"fmt"

	"github.com/skillcue/skillcue/trigger"
)

func ExampleIndex() {
	index := trigger.NewIndex([]trigger.KeywordRule{
		{Keywords: []string{"git"}},
		{Keywords: []string{"kubernetes", "docker"}, Scope: trigger.ScopeProse},
	})
	message := "Clone https://github.example/docker and run it in Docker"
	for _, m := range index.Match(nil, message) {
		fmt.Println("rule", m.Rule, "fires on", message[m.Span.Start:m.Span.End])
	}
	// Output: rule 1 fires on Docker
}

func ExampleCompileGlobs() {
	globs := []string{"src/**/*.{ts,tsx}", "!*.test.*"}
	rule, errs := trigger.CompileGlobs(globs, trigger.GlobOptions{Dialect: trigger.Extended})
	for _, err := range errs {
		fmt.Println(err)
	}
	for _, path := range []string{"src/ui/app.tsx", "src/ui/app.test.tsx"} {
		_, ok := rule.Match(path)
		fmt.Println(path, ok)
	}
	// Output:
	// src/ui/app.tsx true
	// src/ui/app.test.tsx false
}
