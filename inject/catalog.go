package inject

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// A Catalog describes skills to the model, and fits them to a budget:
// [TaggedCatalog], [ColumnCatalog] or [RowCatalog].
type Catalog interface {
	// describe fills in e, and reports whether the skill is listed at all.
	describe(cfg *Config, e *entry) bool
	// fit cuts entries, given most used first, and returns its budget in words.
	fit(cfg *Config, entries []*entry) (budget string)
}

// CatalogOptions are a host's settings for the catalog. A zero field keeps the profile's own.
type CatalogOptions struct {
	// Fraction is the share of the context window that the catalog may take. Size,
	// in the profile's unit (bytes, or columns), takes its place.
	Fraction float64
	Size     int
	// Reserved is the part of the budget that the agent's bundled skills take.
	Reserved int
	// MaxDescription bounds one description, in the profiles that bound it.
	MaxDescription int
	// Usage, by name, decides who keeps a description when there is no room for all.
	Usage map[string]Usage
	// NameOnly skills are listed with no description, and UserOnly ones are hidden from the model.
	NameOnly, UserOnly []string
}

// Usage is how often a skill was invoked before this conversation.
type Usage struct {
	Count int
	Last  time.Time // the count's weight halves each week after it, down to a tenth; zero means now
}

func (o CatalogOptions) check() error {
	if !(o.Fraction >= 0 && o.Fraction <= 1) || o.Size < 0 || o.Reserved < 0 || o.MaxDescription < 0 {
		return errors.New("the catalog's fraction must be from 0 to 1, and its sizes cannot be negative")
	}
	return nil
}

func (cfg *Config) budget(fraction float64, unitsPerToken int) int {
	share := float64(cfg.ContextTokens) * float64(unitsPerToken) * cmp.Or(cfg.Catalog.Fraction, fraction)
	return cmp.Or(cfg.Catalog.Size, int(share+1e-6)) - cfg.Catalog.Reserved
}

// A Listing is one entry of the catalog, as the model reads it but not escaped.
type Listing struct {
	Skill       *skill.Skill
	Name        string
	Description string // "" where only the name is shown
	// Cut is set if the budget shortened the description or left it out, and
	// Clipped if the agent's limit on one description did.
	Cut, Clipped bool
}

type entry struct {
	Listing
	label, shown string // the name and the description as they are written
	nameOnly     bool
}

func (e *entry) dropDescription() {
	e.Description, e.shown, e.nameOnly = "", "", true
}

// entries returns the catalog of skills, before any budget.
func (t *turn) entries(skills []*skill.Skill) []entry {
	var entries []entry
	listed := map[string]bool{}
	for _, s := range skills {
		if t.inPrompt(s) || t.hiddenFromModel(s) || !t.known(s) {
			continue
		}
		e := entry{Listing: Listing{Skill: s, Name: t.nameOf(s)}}
		if listed[e.Name] || !t.cfg.Rules.Catalog.describe(t.cfg, &e) {
			continue
		}
		if slices.Contains(t.cfg.Catalog.NameOnly, s.Name) {
			e.dropDescription()
		}
		entries, listed[e.Name] = append(entries, e), true
	}
	return entries
}

func listItems(entries []entry) []templates.Item {
	items := make([]templates.Item, len(entries))
	for i, e := range entries {
		items[i] = templates.Item{Name: e.label, Description: e.shown, NameOnly: e.nameOnly}
	}
	return items
}

// fit applies the budget, and says what it cut.
func (t *turn) fit(entries []entry) (diagnostics []skill.Diagnostic, events []Event) {
	byUse, whole := make([]*entry, len(entries)), make([]string, len(entries))
	scores := map[*entry]float64{}
	for i := range entries {
		byUse[i], whole[i] = &entries[i], entries[i].Description
		if score := t.score(entries[i].Name); score > 0 {
			scores[byUse[i]] = score
		}
	}
	slices.SortStableFunc(byUse, func(a, b *entry) int { return cmp.Compare(scores[b], scores[a]) })
	budget := t.cfg.Rules.Catalog.fit(t.cfg, byUse)

	for i, e := range entries {
		if !e.Cut {
			continue
		}
		loss := fmt.Sprintf("its description is cut from %d to %d bytes", len(whole[i]), len(e.Description))
		if e.nameOnly {
			loss = "it is listed by name alone"
		}
		diagnostics = append(diagnostics, skill.Diagnostic{
			Path: e.Skill.Source, Line: e.Skill.Line("description"), Code: skill.CodeCatalogBudget, Severity: skill.Warning,
			Message: fmt.Sprintf("the catalog is over its budget of %s, so for %q %s", budget, e.Name, loss),
			Remedy:  "shorten descriptions, disable skills, or raise the budget",
		})
		lost := strings.TrimPrefix(whole[i], strings.TrimSuffix(e.Description, ellipsis))
		events = append(events, Event{Kind: Cut, Name: e.Name, Detail: "catalog", Tokens: t.cfg.CountTokens(lost)})
	}
	return diagnostics, events
}

func (t *turn) score(name string) float64 {
	past, here := t.cfg.Catalog.Usage[name], t.ranked[name]
	weight := 1.0
	if here == 0 && !past.Last.IsZero() {
		weeks := max(t.cfg.Now().Sub(past.Last).Hours(), 0) / (24 * 7)
		weight = max(math.Pow(0.5, weeks), 0.1)
	}
	return float64(past.Count+here) * weight
}

const ellipsis = "…"

// joinUse joins a description and when_to_use, either of which may be empty.
func joinUse(description, whenToUse string) string {
	if description == "" || whenToUse == "" {
		return description + whenToUse
	}
	return description + " - " + whenToUse
}
