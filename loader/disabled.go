package loader

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/skill"
)

// unmatchedDisabled returns a warning for each disabled name that no file has. It
// searches the sub-folders only if a name is missing from what was loaded.
func (set *Set) unmatchedDisabled(ctx context.Context) ([]skill.Diagnostic, error) {
	missing := slices.Compact(slices.Sorted(slices.Values(set.roots.Disabled)))
	dropFound := func(inv skill.Inventory) {
		for _, s := range inv.Skipped {
			missing = slices.DeleteFunc(missing, func(name string) bool {
				return name == s.Name || s.Reason == skill.Disabled && strings.EqualFold(name, s.Name)
			})
		}
	}
	dropFound(set.inventory)
	if len(missing) == 0 {
		return nil, nil
	}
	nested, err := set.Tree(ctx)
	dropFound(nested)
	var warnings []skill.Diagnostic
	for _, name := range missing {
		remedy := "use the name that skillcue list shows, or remove it from the disabled skills"
		for _, s := range slices.Concat(set.inventory.Skills, nested.Skills) {
			if strings.EqualFold(s.Name, name) || string(s.ID) == name || strings.HasSuffix(string(s.ID), "/"+name) {
				remedy = fmt.Sprintf("write %q", s.Name)
			}
		}
		warnings = append(warnings, skill.Diagnostic{
			Code: skill.CodeUnknownName, Severity: skill.Warning, Remedy: remedy,
			Message: fmt.Sprintf("%q is disabled, but no skill has that name", name), Subject: name,
		})
	}
	return warnings, err
}
