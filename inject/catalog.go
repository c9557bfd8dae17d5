package inject

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// A Catalog describes skills to the model, and fits them to a budget. It may be
// called from many goroutines at once.
type Catalog interface {
	// Describe fills in an entry that has its Skill and Name, and reports whether it is listed.
	Describe(catalog.Options, *catalog.Entry) bool
	// Fit cuts the entries, given in order of precedence, and marks those that it cut.
	// It may also sort them in place.
	Fit(catalog.Options, []*catalog.Entry) catalog.Report
}

// CatalogOptions are a host's settings for the catalog. A zero field keeps the profile's own.
type CatalogOptions struct {
	// Fraction is the share of the context window that the catalog may take. Size,
	// in the profile's unit (bytes, or columns), takes its place.
	Fraction float64
	Size     int
	// Reserved is the part of the budget that the agent's bundled skills take, in the place of
	// what the profile knows of them.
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

func (cfg *Config) catalogOptions() catalog.Options {
	return catalog.Options{
		Model: cfg.Model, ContextTokens: cfg.ContextTokens, Tool: cfg.Rules.Invocation.Tool,
		Fraction: cfg.Catalog.Fraction, Size: cfg.Catalog.Size, Reserved: cfg.Catalog.Reserved,
		MaxDescription: cfg.Catalog.MaxDescription, Neutralise: cfg.neutralise,
	}
}

// A Listing is one entry of the catalog, after the budget.
type Listing = catalog.Entry

// entries returns the catalog of skills, before any budget.
func (t *turn) entries(skills []*skill.Skill) []*catalog.Entry {
	if t.subagent().NoSkillTool {
		return nil
	}
	var entries []*catalog.Entry
	opts, listed := t.cfg.catalogOptions(), map[string]bool{}
	for _, s := range skills {
		if t.inPrompt(s) || t.cfg.hiddenFromModel(s) || !t.known(s) {
			continue
		}
		e := &catalog.Entry{Skill: s, Name: t.nameOf(s)}
		e.Namesake, e.Uses = listed[e.Name], t.score(e.Name)
		if s.Alias != "" && slices.Index(t.candidates(s.Alias), s) == 0 {
			e.Alias = s.Alias
		}
		if !t.cfg.Rules.Catalog.Describe(opts, e) {
			continue
		}
		if slices.Contains(t.cfg.Catalog.NameOnly, s.Name) {
			e.DropDescription()
		}
		entries = append(entries, e)
		listed[e.Name] = true
	}
	return entries
}

func (t *turn) listItems(entries []*catalog.Entry) []templates.Item {
	items := make([]templates.Item, len(entries))
	for i, e := range entries {
		items[i] = templates.Item{Name: e.Label, Description: e.Shown, NameOnly: e.NameOnly}
		items[i].Location = t.label(e.Skill.Source)
	}
	return items
}

// fit returns the entries that the budget leaves, and a diagnostic for each loss. The
// observer hears of the losses whenever they change.
func (t *turn) fit(entries []*catalog.Entry) (kept []*catalog.Entry, legend []string, losses []skill.Diagnostic) {
	whole := make(map[*catalog.Entry]string, len(entries))
	for _, e := range entries {
		whole[e] = e.Description
	}
	opts := t.cfg.catalogOptions()
	opts.Frame = t.snap.catalogFrame()
	report := t.cfg.Rules.Catalog.Fit(opts, entries)
	losses = slices.Clip(report.Diagnostics)
	var events []Event
	for _, e := range entries {
		if !e.Cut && !e.Dropped {
			continue
		}
		loss := fmt.Sprintf("its description is cut from %d to %d bytes", len(whole[e]), len(e.Description))
		lost := strings.TrimPrefix(whole[e], strings.TrimSuffix(e.Description, text.Ellipsis))
		switch {
		case e.Dropped:
			loss, lost = "there is no entry at all", e.Name+whole[e]
		case e.NameOnly:
			loss = "it is listed by name alone"
		}
		losses = append(losses, skill.Diagnostic{
			Path: e.Skill.Source, Line: e.Skill.Line("description"),
			Code: skill.CodeCatalogBudget, Severity: skill.Warning,
			Message: fmt.Sprintf("the catalog is over its budget of %s, so for %q %s", report.Budget, e.Name, loss),
			Remedy:  cmp.Or(report.Remedy, "shorten descriptions, disable skills, or raise the budget"),
		})
		events = append(events, Event{Kind: Cut, Name: e.Name, Detail: "catalog", Tokens: t.cfg.CountTokens(lost)})
	}
	if !slices.Equal(losses, t.cuts) {
		t.cuts = slices.Clone(losses)
		t.events = append(t.events, events...)
	}
	if report.Summary != "" {
		losses = append(slices.Clip(report.Diagnostics), skill.Diagnostic{
			Code: skill.CodeCatalogBudget, Severity: skill.Warning,
			Message: fmt.Sprintf("the catalog is over its budget of %s, so %s", report.Budget, report.Summary),
			Remedy:  "select or disable skills, or raise the budget",
		})
	}
	return slices.DeleteFunc(entries, func(e *catalog.Entry) bool { return e.Dropped }), report.Legend, losses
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
