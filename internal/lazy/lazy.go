// Package lazy puts work off until its first use. The hook starts a process for each
// prompt and tool call, which pays for all that packages do when they are initialised.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles expr at its first call, and panics if it is invalid.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
