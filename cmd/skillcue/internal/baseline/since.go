package baseline

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

// Covered reports for each of today's findings whether an earlier revision had it, and at least as badly:
// with no lower severity, and about no fewer things. An old finding covers one new one. renames maps the old
// paths of files to today's.
func Covered(today, old []skill.Diagnostic, renames map[string]string) []bool {
	type key struct {
		path, agent string
		code        skill.Code
	}
	keyOf := func(d skill.Diagnostic) key {
		if slices.Contains(strings.Split(d.Subject, "\n"), string(skill.CodeCatalogBudget)) {
			d.Path = "" // it is about the catalog, and only shown at a skill
		}
		return key{d.Path, d.Agent, d.Code}
	}
	byKey, isUsed := map[key][]int{}, make([]bool, len(old))
	for i, d := range old {
		byKey[keyOf(d)] = append(byKey[keyOf(d)], i)
		d.Path = renames[d.Path]
		byKey[keyOf(d)] = append(byKey[keyOf(d)], i)
	}
	isCovered := make([]bool, len(today))
	for i, d := range today {
		candidates := byKey[keyOf(d)]
		at := slices.IndexFunc(candidates, func(j int) bool { return !isUsed[j] && covers(old[j], d, renames) })
		if at >= 0 && !checkedNothing(d) {
			isCovered[i], isUsed[candidates[at]] = true, true
		}
	}
	return isCovered
}

func covers(old, d skill.Diagnostic, renames map[string]string) bool {
	known := map[string]bool{}
	for item := range strings.SplitSeq(old.Subject, "\n") {
		known[item], known[renames[item]] = true, true
	}
	isNew := func(item string) bool { return !known[item] }
	return lint.Harm(old) >= lint.Harm(d) && !slices.ContainsFunc(strings.Split(d.Subject, "\n"), isNew)
}
