package loader

import (
	"path"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Glob finds the files that a pattern in an agent's settings names. The pattern starts at the
// place, and may hold braces, and ** as a whole segment, which follows no link.
type Glob struct {
	Pattern string
	Hidden  bool // a wildcard matches a name that starts with a dot, except for .git
	// DeclaredIn is the absolute path of the settings, which get an error if the search is too large.
	DeclaredIn string
}

// These bound the work that one pattern can cause.
const maxSpellings, maxSteps = 64, 100_000

// Find makes Glob a [Finder].
func (g Glob) Find(s *Search) {
	steps := 0
	var walk func(rel string, parts []string)
	walk = func(rel string, parts []string) {
		steps++
		switch {
		case steps > maxSteps:
		case len(parts) == 0:
			s.Add(rel, "")
		case !strings.ContainsAny(parts[0], "*?["):
			walk(path.Join(rel, parts[0]), parts[1:])
		default:
			children, _ := s.Origin().Place.Join(rel).ReadDir() // what is no folder has none
			isDeep := parts[0] == "**"
			if isDeep && len(parts) > 1 {
				walk(rel, parts[1:])
			}
			for _, child := range children {
				matches, _ := path.Match(parts[0], child.Name()) // a bad pattern matches nothing
				switch below := path.Join(rel, child.Name()); {
				case !matches || child.Name() == ".git" || !g.Hidden && reading.IsHidden(child.Name()):
				case isDeep && child.IsDir():
					walk(below, parts)
				case !isDeep || len(parts) == 1:
					walk(below, parts[1:])
				}
			}
		}
	}
	spellings, err := trigger.ExpandBraces(g.Pattern, maxSpellings)
	for _, spelling := range spellings {
		walk(".", strings.Split(spelling, "/"))
	}
	if err == nil && steps <= maxSteps {
		return
	}
	if file := s.Add(fspath.From(s.at.path, g.DeclaredIn), skill.Plain); file != nil {
		file.Fail(parse.ThisFile, skill.CodeOverLimit, 0, "narrow it",
			"the search for %q is too large to finish", skill.About(g.Pattern))
	}
}
