package claudecode

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/phrase"

	"github.com/rivo/uniseg"

	"github.com/skillcue/skillcue/internal/text"
)

// listing is Claude Code's listing: one line a skill, with a budget in
// display columns. Over it, each description is kept whole or not at all, most
// used first.
type listing struct {
	Fraction        float64 // of the window
	ColumnsPerToken func(model string) int
	MaxDescription  int // in UTF-16 units
	// Bundled is the columns that each bundled skill takes, unless a listed skill has its name.
	Bundled map[string]int
}

var (
	// controlRun spares the joiners and tags that emoji and some scripts are made of.
	controlRun     = lazy.Regexp(`(?:[\p{Cc}\p{Co}\x{2028}\x{2029}]|[^\P{Cf}\x{200c}\x{200d}\x{e0020}-\x{e007f}])+`)
	shownAlias     = lazy.Regexp(`^[\pL\pM\pN_.:-]+$`)
	escapeAngles   = strings.NewReplacer("<", "&lt;", ">", "&gt;")
	unescapeAngles = strings.NewReplacer("&lt;", "<", "&gt;", ">")
)

const maxShownAlias = 256

// Describe fills in an entry, and reports whether it is listed.
func (c listing) Describe(opts catalog.Options, e *catalog.Entry) bool {
	s := e.Skill
	flat := func(s string) string { return escapeAngles.Replace(controlRun().ReplaceAllString(s, " ")) }
	description := s.Description
	if s.Below != "" {
		description += " (for files under " + s.Below + "/)"
	}
	e.Shown = flat(catalog.WithUse(description, s.WhenToUse))
	if limit := cmp.Or(opts.MaxDescription, c.MaxDescription); text.Units(e.Shown) > limit {
		e.Shown, e.Clipped = text.HeadUnits(e.Shown, limit-1)+text.Ellipsis, true
	}
	e.Description, e.Label = unescapeAngles.Replace(e.Shown), flat(e.Name)
	if shownAlias().MatchString(e.Alias) && text.Units(e.Alias) <= maxShownAlias {
		e.Label += " (" + e.Alias + ")"
	}
	return !e.Namesake && (s.Plugin == "" || s.Description != "")
}

// Fit cuts the entries to the budget.
func (c listing) Fit(opts catalog.Options, entries []*catalog.Entry) catalog.Report {
	for name, columns := range c.Bundled {
		if !slices.ContainsFunc(entries, func(e *catalog.Entry) bool { return e.Name == name }) {
			opts.Reserved += columns
		}
	}
	budget := opts.Budget(c.Fraction, c.ColumnsPerToken(opts.Model))
	room := budget - (len(entries) - 1) // the newlines
	bare := func(e *catalog.Entry) string { return controlRun().ReplaceAllString(escapeAngles.Replace(e.Name), " ") }
	for _, e := range entries {
		room -= uniseg.StringWidth("- " + bare(e))
	}
	over, longest := -room, slices.DeleteFunc(slices.Clone(entries), func(e *catalog.Entry) bool { return e.NameOnly })
	slices.SortStableFunc(longest, func(a, b *catalog.Entry) int { return len(b.Shown) - len(a.Shown) })
	for _, e := range catalog.ByUse(entries) {
		extra := uniseg.StringWidth(e.Label+": "+e.Shown) - uniseg.StringWidth(bare(e))
		if !e.NameOnly {
			over += extra
		}
		if !e.NameOnly && extra <= room {
			room -= extra
			continue
		}
		e.Cut, e.Label = !e.NameOnly, bare(e)
		e.DropDescription()
	}
	var names []string
	for _, e := range longest[:min(len(longest), 3)] {
		names = append(names, e.Name)
	}
	enough := float64(opts.Reserved+budget+over) / float64(opts.ContextTokens*c.ColumnsPerToken(opts.Model))
	return catalog.Report{
		Budget: phrase.Number(budget) + " characters",
		Remedy: fmt.Sprintf("cut %s characters of descriptions (longest: %s), "+
			"or raise skillListingBudgetFraction to %g in .claude/settings.json",
			phrase.Number(over), strings.Join(names, ", "), math.Ceil(1000*enough)/1000),
	}
}
