package legacy_test

import (
	"fmt"

	"github.com/skillcue/skillcue/legacy"
)

// CLAUDE.md is meant for one family of models.
func Example() {
	name, _ := legacy.InstructionName("CLAUDE.md")
	fmt.Println(name, legacy.Vendors(name))
	fmt.Println(legacy.Family("anthropic/claude-opus"), legacy.Family("gpt-5"))
	// Output:
	// claude [claude]
	// claude openai
}
