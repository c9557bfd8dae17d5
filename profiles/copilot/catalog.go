package copilot

import (
	"cmp"
	"strings"

	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/internal/text"
)

// The sizes are in UTF-16 units. The built-in skills come after the user's, and so take no room from them.
const (
	defaultBudget = 15_000
	entryOverhead = 87
)

// listing is the catalog. From the first entry that does not fit, it shows names alone.
type listing struct{}

var xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")

func (listing) Describe(opts catalog.Options, e *catalog.Entry) bool {
	e.Description = e.Skill.Description
	e.Label, e.Shown = opts.Neutralise(e.Name), opts.Neutralise(xmlEscapes.Replace(e.Description))
	return true
}

func (listing) Fit(opts catalog.Options, entries []*catalog.Entry) catalog.Report {
	budget := cmp.Or(opts.Size, defaultBudget) - opts.Reserved
	room := budget
	for _, e := range entries {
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
