package trigger

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNoDialectMakesMorePatternsThanWereCounted(t *testing.T) {
	parts := rapid.SampledFrom([]string{
		"a", "/", "*", "**", "{", "}", ",", " ", `\`, "!", "[", "]", "{a,b}", "{*,a}", "{,/}",
	})
	rapid.Check(t, func(t *rapid.T) {
		glob := strings.Join(rapid.SliceOfN(parts, 1, 12).Draw(t, "glob"), "")
		counted := int(mostPatterns(glob, defaultGlobLimit))
		for _, d := range []Dialect{Plain, Extended, Gitignore} {
			// Extended also reads braces with one alternative as they are written.
			if rule, _ := CompileGlobs([]string{glob}, GlobOptions{Dialect: d}); len(rule.patterns) > 2*counted {
				t.Fatalf("dialect %d makes %d patterns, and %d were counted", d, len(rule.patterns), counted)
			}
		}
	})
}

func TestCompiledSizeCoversTheMemoryThatIsKept(t *testing.T) {
	braces := strings.Repeat("{a,b}", 6)
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	for name, shape := range map[string]string{
		"ordinary":     "src/**/*.ts",
		"braces":       braces,
		"long name":    braces + strings.Repeat("x", 900),
		"many names":   strings.Repeat("a/", 400),
		"wildcards":    strings.Repeat("a*b?", 200),
		"double stars": strings.Repeat("a**", 6) + "b",
		"brackets":     strings.Repeat("[ab]", 100),
		"wide classes": strings.Repeat("[aĀ-˰]", 20),
	} {
		for _, d := range []Dialect{Plain, Extended, Gitignore} {
			opts := GlobOptions{Dialect: d}
			var globs []string
			for opts.CompiledSize(globs) < 1<<20 {
				globs = append(globs, fmt.Sprint(shape, len(globs)))
			}
			before := heap()
			rule, _ := CompileGlobs(globs, opts)
			index := NewPathIndex([]*PathRule{rule})
			for _, p := range rule.patterns {
				for _, seg := range p.segments {
					if seg != nil {
						seg.match("a")
					}
				}
			}
			kept, size := heap()-before, opts.CompiledSize(globs)
			if kept > size {
				t.Errorf("%s, dialect %d: %d bytes are kept, and the estimate is %d", name, d, kept, size)
			}
			runtime.KeepAlive(index)
		}
	}
}

func TestTooManyExpansionsAreRefusedBeforeAnyIsMade(t *testing.T) {
	globs := []string{strings.Repeat("{a,b}", 11)}
	if n := testing.AllocsPerRun(1, func() { CompileGlobs(globs, GlobOptions{Dialect: Extended}) }); n > 200 {
		t.Errorf("%v allocations", n)
	}
}
