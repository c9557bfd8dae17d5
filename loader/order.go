package loader

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/skillcue/skillcue/skill"
)

func sortEntries(entries []*entry, order Order) {
	if len(entries) < 2 {
		return
	}
	switch order {
	case ByGroup:
		slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.group(), b.group()) })
	case ByTitle:
		slices.SortStableFunc(entries, func(a, b *entry) int {
			return strings.Compare(strings.ToLower(a.Skill.Title), strings.ToLower(b.Skill.Title))
		})
	case ByLocale:
		locale := collate.New(language.Und)
		slices.SortStableFunc(entries, func(a, b *entry) int {
			return locale.CompareString(a.Skill.Name, b.Skill.Name)
		})
	}
}

func (e *entry) group() int {
	switch {
	case e.Skill.Format == skill.AgentSkill:
		return 2
	case e.Skill.Kind == skill.Always, e.Skill.Below != "" && e.Skill.RevealedAs == "": // always-on in its folder
		return 0
	}
	return 1
}
