package lint

import (
	"cmp"
	"slices"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/skill"
)

// Harm ranks a finding by its severity. The worse one has the higher number.
func Harm(d skill.Diagnostic) int {
	return slices.Index([]skill.Severity{skill.Info, skill.Warning, skill.Error}, d.Severity)
}

// Causes returns the indexes of the diagnostics in one group for each cause, or if apart is set, for each
// diagnostic. The worst come first: by severity, then what an agent loses, then the size of the group.
func (r Report) Causes(apart bool) (groups [][]int) {
	placeless := func(d skill.Diagnostic) skill.Diagnostic {
		d.Path, d.Line, d.Subject = "", 0, ""
		return d
	}
	equal := map[skill.Diagnostic][]int{}
	for i, d := range r.Diagnostics {
		equal[placeless(d)] = append(equal[placeless(d)], i)
	}
	// These have their cause outside the file. Any other slip may well be made twice.
	shared := []skill.Code{"agent-loses", "delivered-twice", "path-missing", "script-missing", "skill-missing"}
	for i, d := range r.Diagnostics {
		if group := equal[placeless(d)]; apart || len(group) < 3 && !slices.Contains(shared, d.Code) {
			groups = append(groups, []int{i})
		} else if group[0] == i {
			groups = append(groups, group)
		}
	}
	weight := func(group []int) int {
		d := r.Diagnostics[group[0]]
		if audit.Loses(d.Code) || d.Code == "agent-loses" || d.Code == codeNotPortable {
			return 2*Harm(d) + 1
		}
		return 2 * Harm(d)
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Or(weight(b)-weight(a), len(b)-len(a)) })
	return groups
}
