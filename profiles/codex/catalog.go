package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

const (
	maxDescription = 1024
	maxBudget      = 10_000
	// What the built-in skills take of the budget, without and with descriptions.
	bundledBare, bundledDescribed = 50, 432

	showDescriptions = "set omit_skill_descriptions = false under [features] in config.toml"
)

var bundledNames = []string{
	"imagegen", "openai-docs", "skill-creator", "skill-installer", "review-agent", "create-statusline",
}

// listing is the catalog: a line for each skill, with the path at which the model reads it.
type listing struct{ *load }

func (l listing) Describe(opts catalog.Options, e *catalog.Entry) bool {
	e.Label, e.Description = e.Name, e.Skill.Description
	if limit := cmp.Or(opts.MaxDescription, maxDescription); utf8.RuneCountInString(e.Description) > limit {
		e.Description = text.HeadRunes(e.Description, limit-len("...")) + "..."
		e.Clipped = l.showsDescriptions()
	}
	e.Shown = opts.Neutralise(e.Description)
	if !l.showsDescriptions() {
		e.DropDescription()
		e.Why = "by default Codex shows none; " + showDescriptions
	}
	return reading.ValueOr(l.Skills.Catalog, true)
}

func (l listing) Fit(opts catalog.Options, entries []*catalog.Entry) catalog.Report {
	adminFirst := func(e *catalog.Entry) scope { return (scopeOf(e.Skill) + 1) % (adminScope + 1) }
	slices.SortStableFunc(entries, func(a, b *catalog.Entry) int {
		return cmp.Or(cmp.Compare(adminFirst(a), adminFirst(b)),
			strings.Compare(a.Name, b.Name), strings.Compare(a.Skill.Source, b.Skill.Source))
	})
	opts.Size = cmp.Or(opts.Size, min(max(reading.ValueOr(l.Skills.MaxTokens, 0), 0), maxBudget))
	budget := opts.Budget(0.02, 1)
	report := catalog.Report{
		Budget: fmt.Sprint(budget, " tokens"),
		Remedy: "shorten descriptions, disable skills, or raise skills.max_context_tokens in Codex's config.toml",
	}
	roots := l.roots(entries)
	lines := fit(entries, budget-legendCost(roots), func(s *skill.Skill) string {
		at, ok := l.located[s]
		if !ok {
			return s.Source
		}
		return fmt.Sprintf("r%d/%s", slices.Index(roots, at.root), at.rel)
	})
	absolute := fit(entries, budget, func(s *skill.Skill) string { return s.Source })
	if absolute.holdsMoreThan(lines) {
		lines, roots = absolute, nil
	}
	for i, root := range roots {
		report.Legend = append(report.Legend, opts.Neutralise(fmt.Sprintf("- `r%d` = `%s`", i, root)))
	}
	for i, e := range entries {
		lines[i].apply(opts, e)
	}
	if at := slices.IndexFunc(entries, func(e *catalog.Entry) bool { return e.Why != "" }); at >= 0 {
		s := entries[at].Skill
		report.Diagnostics = []skill.Diagnostic{{
			Path: s.Source, Line: s.Line("description"), Code: skill.CodeDescriptionCut,
			Severity: skill.Warning, Remedy: showDescriptions,
			Message: "by default Codex shows its model no skill's description, only names and paths",
		}}
	}
	return report
}

// roots returns the skills folders of the entries, in the order of the scan.
func (l listing) roots(entries []*catalog.Entry) []string {
	var places []location
	for _, e := range entries {
		if at, ok := l.located[e.Skill]; ok {
			places = append(places, at)
		}
	}
	slices.SortFunc(places, func(a, b location) int { return cmp.Compare(a.scanned, b.scanned) })
	var roots []string
	for _, at := range places {
		if !slices.Contains(roots, at.root) {
			roots = append(roots, at.root)
		}
	}
	return roots
}

// legendCost is what the table of roots takes beyond the text that it replaces.
func legendCost(roots []string) int {
	const perRoot, replaced = 12, 142
	size := -replaced
	for _, root := range roots {
		size += len(root) + perRoot
	}
	return tokens(max(size, 0))
}

func tokens(bytes int) int { return (bytes + 3) / 4 }

// A line is how much of an entry fits.
type line struct {
	path    string
	bare    int // the bytes of the line without a description
	kept    int // the bytes of the description that fit
	dropped bool
}

func (ln line) cost() int { return tokens(ln.bare + ln.kept + min(ln.kept, len(" "))) }

func (ln line) apply(opts catalog.Options, e *catalog.Entry) {
	e.Dropped, e.Cut = ln.dropped, ln.kept < len(e.Description)
	e.Description = e.Description[:ln.kept]
	e.NameOnly = e.Description == ""
	e.Label = opts.Neutralise(e.Name)
	e.Shown = opts.Neutralise(strings.TrimPrefix(e.Description+" (file: "+ln.path+")", " "))
}

type lines []line

// fit keeps each bare line that fits. If all do, the descriptions take turns to grow by a character.
func fit(entries []*catalog.Entry, room int, pathOf func(*skill.Skill) string) lines {
	all := make(lines, len(entries))
	growing := true
	for i, e := range entries {
		path := pathOf(e.Skill)
		all[i] = line{path: path, bare: len("- " + e.Name + ": (file: " + path + ")\n")}
		if all[i].cost() > room {
			all[i].dropped, growing = true, false
		} else {
			room -= all[i].cost()
		}
	}
	for growing {
		growing = false
		for i, e := range entries {
			_, size := utf8.DecodeRuneInString(e.Description[all[i].kept:])
			longer := all[i]
			longer.kept += size
			if extra := longer.cost() - all[i].cost(); size > 0 && extra <= room {
				all[i], room, growing = longer, room-extra, true
			}
		}
	}
	return all
}

// holdsMoreThan compares the number of lines, and then the length of the descriptions.
func (all lines) holdsMoreThan(other lines) bool {
	listed, kept := 0, 0
	for i := range all {
		kept += all[i].kept - other[i].kept
		if other[i].dropped {
			listed++
		}
		if all[i].dropped {
			listed--
		}
	}
	return cmp.Or(listed, kept) > 0
}
