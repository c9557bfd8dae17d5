package mework

import (
	"cmp"

	"github.com/skillcue/skillcue/inject/catalog"

	"github.com/skillcue/skillcue/internal/text"
)

// listing is Mework's listing: one row a skill, with no budget. A skill that
// has nothing to be described by is left out.
type listing struct {
	MaxDescription int // in code points, before the mark of the cut
}

// Describe fills in an entry, and reports whether it is listed.
func (c listing) Describe(opts catalog.Options, e *catalog.Entry) bool {
	whole := text.Trim(catalog.WithUse(e.Skill.Description, e.Skill.WhenToUse))
	e.Shown = text.HeadRunes(whole, cmp.Or(opts.MaxDescription, c.MaxDescription))
	e.Clipped = len(e.Shown) < len(whole)
	if e.Clipped {
		e.Shown += text.Ellipsis
	}
	e.Description, e.Label = e.Shown, e.Name
	return whole != "" && !e.Namesake
}

// Fit cuts nothing.
func (listing) Fit(catalog.Options, []*catalog.Entry) catalog.Report { return catalog.Report{} }
