package inject

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/skillcue/skillcue/internal/text"
)

// ColumnCatalog is Claude Code's listing: one line a skill, with a budget in
// display columns. Over it, each description is kept whole or not at all, most
// used first.
type ColumnCatalog struct {
	Fraction        float64 // of the window
	ColumnsPerToken func(model string) int
	MaxDescription  int // in UTF-16 units
}

var (
	controlRun     = regexp.MustCompile(`[\p{Cc}\x{2028}\x{2029}]+`)
	escapeAngles   = strings.NewReplacer("<", "&lt;", ">", "&gt;")
	unescapeAngles = strings.NewReplacer("&lt;", "<", "&gt;", ">")
)

func (c ColumnCatalog) describe(cfg *Config, e *entry) bool {
	s := e.Skill
	flat := func(s string) string { return escapeAngles.Replace(controlRun.ReplaceAllString(s, " ")) }
	description := s.Description
	if s.Below != "" {
		description += " (for files under " + s.Below + "/)"
	}
	e.shown = flat(joinUse(description, s.WhenToUse))
	if limit := cmp.Or(cfg.Catalog.MaxDescription, c.MaxDescription); text.Units(e.shown) > limit {
		e.shown, e.Clipped = text.HeadUnits(e.shown, limit-1)+ellipsis, true
	}
	e.Description, e.label = unescapeAngles.Replace(e.shown), flat(e.Name)
	if s.Alias != "" {
		e.label += " (" + flat(s.Alias) + ")"
	}
	return true
}

func (c ColumnCatalog) fit(cfg *Config, entries []*entry) string {
	budget := cfg.budget(c.Fraction, c.ColumnsPerToken(cfg.Model))
	room := budget - (len(entries) - 1) // the newlines
	bare := func(e *entry) string { return controlRun.ReplaceAllString(escapeAngles.Replace(e.Name), " ") }
	for _, e := range entries {
		room -= uniseg.StringWidth("- " + bare(e))
	}
	for _, e := range entries {
		extra := uniseg.StringWidth(e.label+": "+e.shown) - uniseg.StringWidth(bare(e))
		if !e.nameOnly && extra <= room {
			room -= extra
			continue
		}
		e.Cut, e.label = !e.nameOnly, bare(e)
		e.dropDescription()
	}
	return fmt.Sprint(budget, " columns")
}

// RowCatalog is Mework's listing: one row a skill, with no budget. A skill that
// has nothing to be described by is left out.
type RowCatalog struct {
	MaxDescription int // in code points, before the mark of the cut
}

func (c RowCatalog) describe(cfg *Config, e *entry) bool {
	whole := text.Trim(joinUse(e.Skill.Description, e.Skill.WhenToUse))
	e.shown = text.HeadRunes(whole, cmp.Or(cfg.Catalog.MaxDescription, c.MaxDescription))
	if e.Clipped = len(e.shown) < len(whole); e.Clipped {
		e.shown += ellipsis
	}
	e.Description, e.label = e.shown, e.Name
	return whole != ""
}

func (RowCatalog) fit(*Config, []*entry) string { return "" }
