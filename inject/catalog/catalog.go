// Package catalog is for authors of profiles. It holds what a conversation hands to
// an agent's catalog, which describes skills to the model and fits them to a budget.
package catalog

import (
	"cmp"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// An Entry is one skill in the catalog.
type Entry struct {
	Skill *skill.Skill
	// Name and Description are what the model reads, before escaping. Label and Shown
	// are the same as the template gets them.
	Name, Description string
	Label, Shown      string

	Alias    string  // the skill's alias, if a call by it reaches this skill
	Namesake bool    // an earlier entry has the same name
	Uses     float64 // how often the skill was invoked, with older uses counting less

	NameOnly bool // no description is shown
	// Why says why the agent shows no description, if the budget is not the reason.
	Why     string
	Clipped bool // the agent's limit on one description shortened it
	Cut     bool // the budget shortened the description, or left it out
	Dropped bool // the budget left the whole entry out
}

// DropDescription lists the entry by its name alone.
func (e *Entry) DropDescription() {
	e.Description, e.Shown, e.NameOnly = "", "", true
}

// ByUse returns the entries with the most used first, and otherwise in their order.
func ByUse(entries []*Entry) []*Entry {
	sorted := slices.Clone(entries)
	slices.SortStableFunc(sorted, func(a, b *Entry) int { return cmp.Compare(b.Uses, a.Uses) })
	return sorted
}

// Options are the host's settings. A zero number keeps the agent's own.
type Options struct {
	Model         string
	ContextTokens int    // the model's window
	Tool          string // the name of the skill tool

	Fraction       float64 // of the window
	Size           int     // the budget in the agent's unit, in the place of Fraction
	Reserved       int     // the part of the budget that the agent's bundled skills take
	MaxDescription int
	Frame          int // the bytes that the template writes around the entries

	// Neutralise keeps a text from closing the blocks around it, if the profile asks for that.
	Neutralise func(string) string
}

// Budget returns the room for entries, given the agent's share of the window and its unit.
func (o Options) Budget(fraction float64, unitsPerToken int) int {
	share := float64(o.ContextTokens) * float64(unitsPerToken) * cmp.Or(o.Fraction, fraction)
	return cmp.Or(o.Size, int(share+1e-6)) - o.Reserved
}

// A Report tells of the budget that a catalog was fitted to.
type Report struct {
	Budget string // with its unit, such as "8000 columns"
	Remedy string // for an entry that was cut; there is a general default
	// Summary, if set, tells of all cut and dropped entries, in the place of a diagnostic for each.
	Summary string
	// Legend is lines for the template that belong to no entry.
	Legend []string
	// Diagnostics are further losses. Each cut or dropped entry gets one without this.
	Diagnostics []skill.Diagnostic
}
