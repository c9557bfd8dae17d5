package skill_test

import (
	"fmt"

	"github.com/skillcue/skillcue/skill"
)

func ExampleDiagnostic() {
	fmt.Println(skill.Diagnostic{
		Path: "big.md", Code: skill.CodeOverLimit, Severity: skill.Error,
		Message: "too large", Remedy: skill.Raise("file-bytes"),
	})
	// Output: big.md:1: error over-limit: too large; raise it with --limit file-bytes=N (Limits.FileBytes in Go)
}

func ExampleLimits_Set() {
	var limits skill.Limits
	fmt.Println(limits.Set("depth=32"), limits.Depth, limits.WithDefaults().Nesting)
	fmt.Println(limits.Set("depth=deep"))
	// Output:
	// <nil> 32 64
	// limit depth needs a whole number from 1 to 2147483647, not "deep"
}
