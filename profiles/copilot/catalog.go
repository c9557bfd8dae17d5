package copilot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// The sizes are in UTF-16 units.
const (
	defaultBudget = 15_000
	entryOverhead = 87
)

// bundledCosts is what each built-in skill takes of the budget. They are listed after the user's
// skills, and so take room only from commands.
var bundledCosts = map[string]int{"customize-cloud-agent": 444, "github-pr-media": 325, "discover-resources": 0}

// listing is the catalog. From the first entry that does not fit, it shows names alone.
type listing struct{ bundled map[string]int }

var xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")

func (listing) Describe(opts catalog.Options, e *catalog.Entry) bool {
	e.Description = e.Skill.Description
	e.Label, e.Shown = opts.Neutralise(e.Name), opts.Neutralise(xmlEscapes.Replace(e.Description))
	return true
}

func (l listing) Fit(opts catalog.Options, entries []*catalog.Entry) catalog.Report {
	budget := cmp.Or(opts.Size, defaultBudget) - opts.Reserved
	room := budget
	firstCommand := slices.IndexFunc(entries, func(e *catalog.Entry) bool { return e.Skill.Format == skill.Command })
	for i, e := range entries {
		if i == firstCommand {
			for _, cost := range l.bundled {
				room -= cost
			}
		}
		room -= entryOverhead + text.Units(e.Name) + text.Units(e.Shown) + len(locationOf(e.Skill))
		if room < 0 {
			e.Cut = e.Description != ""
			e.DropDescription()
		}
	}
	return catalog.Report{
		Budget: phrase.Number(budget) + " characters",
		Remedy: "shorten descriptions, disable skills, or raise SKILL_CHAR_BUDGET in Copilot's environment",
	}
}
