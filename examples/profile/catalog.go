package wren

import (
	"cmp"
	"slices"

	"github.com/skillcue/skillcue/inject/catalog"
)

// shortestThree lists the three cards with the shortest descriptions.
type shortestThree struct{}

func (shortestThree) Describe(opts catalog.Options, e *catalog.Entry) bool {
	e.Label, e.Description = e.Name, e.Skill.Description
	e.Shown = opts.Neutralise(e.Description)
	return e.Description != ""
}

func (shortestThree) Fit(_ catalog.Options, entries []*catalog.Entry) catalog.Report {
	slices.SortStableFunc(entries, func(a, b *catalog.Entry) int {
		return cmp.Compare(len(a.Description), len(b.Description))
	})
	for _, e := range entries[min(len(entries), 3):] {
		e.Dropped = true
	}
	return catalog.Report{Budget: "3 cards", Remedy: "shorten its description"}
}
