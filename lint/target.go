package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/skill"
)

const codeNothing skill.Code = "nothing-to-lint"

// A target is a path that is expected to hold a skill.
type target struct {
	path string
	// anywhere is set when no path was given, so that a skill outside it counts too.
	anywhere bool
	// harmless is set for a file that may well stand among skills, such as a README.
	harmless bool
}

// holdsAny reports whether one of the sorted files is the target or lies in it.
func (t target) holdsAny(files []string) bool {
	if t.anywhere {
		return len(files) > 0
	}
	_, found := slices.BinarySearch(files, t.path)
	prefix := strings.TrimSuffix(t.path, string(filepath.Separator)) + string(filepath.Separator)
	at, _ := slices.BinarySearch(files, prefix)
	return found || at < len(files) && strings.HasPrefix(files[at], prefix)
}

func (t target) nothingFound() skill.Diagnostic {
	d := skill.Diagnostic{
		Path: t.path, Code: codeNothing, Severity: skill.Error,
		Message: "no skill, rule or instruction file was found here",
		Remedy:  "name a project, a skills folder, a skill's folder or a Markdown file",
	}
	if t.harmless {
		d.Severity, d.Message, d.Remedy = skill.Info, "no agent reads this file as a skill, so it was not checked", ""
	}
	return d
}
