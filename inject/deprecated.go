package inject

import (
	"errors"

	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/internal/claudecode"
	"github.com/skillcue/skillcue/internal/mework"
	"github.com/skillcue/skillcue/internal/openhands"
)

// TaggedCatalog is OpenHands' available_skills, with a budget in bytes. Over it, the
// longest descriptions are shortened first.
//
// Deprecated: Take the catalog of profiles/universal or profiles/openhands, or write a [Catalog].
type TaggedCatalog struct {
	Fraction float64 // of the window, at four bytes a token; 0 for no budget
}

// Describe is part of [Catalog].
func (c TaggedCatalog) Describe(opts catalog.Options, e *catalog.Entry) bool {
	return openhands.Catalog(c).Describe(opts, e)
}

// Fit is part of [Catalog].
func (c TaggedCatalog) Fit(opts catalog.Options, entries []*catalog.Entry) catalog.Report {
	return openhands.Catalog(c).Fit(opts, entries)
}

// ColumnCatalog is Claude Code's listing, with a budget in display columns.
//
// Deprecated: Take the catalog of profiles/claudecode, or write a [Catalog].
type ColumnCatalog struct {
	Fraction        float64 // of the window
	ColumnsPerToken func(model string) int
	MaxDescription  int // in UTF-16 units
}

// Describe is part of [Catalog].
func (c ColumnCatalog) Describe(opts catalog.Options, e *catalog.Entry) bool {
	return claudecode.Catalog(c).Describe(opts, e)
}

// Fit is part of [Catalog].
func (c ColumnCatalog) Fit(opts catalog.Options, entries []*catalog.Entry) catalog.Report {
	return claudecode.Catalog(c).Fit(opts, entries)
}

func (c ColumnCatalog) check() error {
	if c.ColumnsPerToken == nil {
		return errors.New("its catalog has no ColumnsPerToken")
	}
	return nil
}

// RowCatalog is Mework's listing: one row a skill, with no budget.
//
// Deprecated: Take the catalog of profiles/mework, or write a [Catalog].
type RowCatalog struct {
	MaxDescription int // in code points, before the mark of the cut
}

// Describe is part of [Catalog].
func (c RowCatalog) Describe(opts catalog.Options, e *catalog.Entry) bool {
	return mework.Catalog(c).Describe(opts, e)
}

// Fit is part of [Catalog].
func (c RowCatalog) Fit(opts catalog.Options, entries []*catalog.Entry) catalog.Report {
	return mework.Catalog(c).Fit(opts, entries)
}
