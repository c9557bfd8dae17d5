package lint

import (
	"fmt"
	"strings"
)

// Reference returns docs/lint-rules.md.
func Reference() string {
	var b strings.Builder
	b.WriteString("<!-- Generated from the rules by `go test ./lint -update`. -->\n\n# Lint rules\n\n" +
		"Every code that skillcue reports. [Lint](lint.md) says how to run the rules and turn them off.\n")
	for _, g := range groups() {
		fmt.Fprintf(&b, "\n## %s\n", g.title)
		for _, r := range g.rules {
			kind := string(r.Severity)
			if r.OptIn {
				kind += ", opt-in"
			}
			if r.Mend != nil {
				kind += ", may have a fix"
			}
			fmt.Fprintf(&b, "\n### %s\n\n**%s.** %s %s\n\nRemedy: %s.\n",
				r.Code, kind, r.Summary, r.Explanation, strings.ReplaceAll(r.Remedy, "*", `\*`))
		}
	}
	return b.String()
}
