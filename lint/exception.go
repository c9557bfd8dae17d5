package lint

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// All stands for every code in an [Exception].
const All skill.Code = "all"

// An Exception turns findings off.
type Exception struct {
	Codes []skill.Code
	// Files are globs as in a skill's paths, relative to the folder Base. With
	// none, the codes are off everywhere.
	Files []string
	Base  string
}

// Check reports a code that no built-in rule has, or a glob that does not compile.
func (e Exception) Check() error {
	_, err := compileExceptions([]Exception{e}, Rules())
	return err
}

type exception struct {
	Exception
	globs *trigger.PathRule
}

type exceptions []exception

func compileExceptions(all []Exception, rules []Rule) (compiled exceptions, err error) {
	known := []string{string(All)}
	for _, rule := range rules {
		known = append(known, string(rule.Code))
	}
	for _, e := range all {
		for _, code := range e.Codes {
			if slices.Contains(known, string(code)) {
				continue
			}
			if meant := reading.Misspelling(string(code), known); meant != "" {
				return nil, fmt.Errorf("no rule has the code %q; did you mean %s?", code, meant)
			}
			return nil, fmt.Errorf("no rule has the code %q; skillcue lint --rules lists them", code)
		}
		globs, faults := trigger.CompileGlobs(e.Files, trigger.GlobOptions{Dialect: trigger.Extended})
		if len(faults) > 0 {
			return nil, faults[0]
		}
		e.Base, err = filepath.Abs(e.Base)
		if err != nil {
			return nil, err
		}
		compiled = append(compiled, exception{e, globs})
	}
	return compiled, nil
}

// cover reports whether code is off for a file, or with no path, everywhere.
func (all exceptions) cover(code skill.Code, path string) bool {
	return slices.ContainsFunc(all, func(e exception) bool {
		if !slices.Contains(e.Codes, code) && !slices.Contains(e.Codes, All) {
			return false
		}
		if len(e.Files) == 0 {
			return true
		}
		rel, inside := fspath.Rel(e.Base, path)
		_, matches := e.globs.Match(rel)
		return inside && matches
	})
}
