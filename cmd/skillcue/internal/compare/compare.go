// Package compare is "skillcue compare": a table of what every profile does with every file.
package compare

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/vfs"
)

// An Outcome is one cell.
type Outcome struct {
	audit.Outcome
	// Elsewhere is set if the agent never comes across the file.
	Elsewhere bool `json:"-"`
}

// A File is one row.
type File struct {
	Source   string             `json:"source"`
	Profiles map[string]Outcome `json:"profiles"`
}

// IsStray reports whether no profile loads the file, and none has a fault to find with it.
func (f File) IsStray() bool {
	for _, o := range f.Profiles {
		if o.Status != audit.NotRead || o.Fault {
			return false
		}
	}
	return true
}

// A Total is what a project comes to under one profile.
type Total struct {
	Name   string `json:"name"`
	Loaded int    `json:"loaded"` // files
	// Tokens is the standing cost, paid with every request: the always-on files and the catalog.
	Tokens         int `json:"tokens"`
	AlwaysOnTokens int `json:"always_on_tokens"`
	CatalogTokens  int `json:"catalog_tokens"`
	// Refusal is why the agent would not start a conversation with all these skills.
	Refusal string `json:"refusal,omitempty"`
}

// A Table is files by profile.
type Table struct {
	Files    []File  `json:"files"` // by path
	Profiles []Total `json:"profiles"`
	// Agents are those that the project uses.
	Agents []audit.Audit `json:"agents"`
}

// Keep drops the columns of all other profiles. Every row stays.
func (t *Table) Keep(names ...string) {
	t.Profiles = slices.DeleteFunc(t.Profiles, func(total Total) bool { return !slices.Contains(names, total.Name) })
	for _, f := range t.Files {
		maps.DeleteFunc(f.Profiles, func(name string, _ Outcome) bool { return !slices.Contains(names, name) })
	}
}

// Run compares profiles, of which the first is universal, and audits the named ones. Every
// file that any of them finds has a row, and every row has every profile.
func Run(ctx context.Context, opts skillcue.Options, profiles []skillcue.Profile, agents ...string) (Table, error) {
	opts.Cache = new(vfs.FS) // so that a second load of the base reads no file again
	views, err := audit.LookAll(ctx, opts, profiles)
	if err != nil {
		return Table{}, err
	}
	base := views[0]
	if synced, _ := syncfile.Read(base.Project()); len(synced.Files) > 0 { // a damaged record names no output
		base, err = audit.Look(ctx, opts, audit.WithoutOutputs(profiles[0], synced))
		if err != nil {
			return Table{}, err
		}
	}
	table := Table{Files: []File{}}
	inUse := lists.Keep(views, func(v *audit.View) bool { return slices.Contains(agents, v.Profile().Name) })
	table.Agents, err = audit.Audits(ctx, base, inUse...)
	if err != nil {
		return Table{}, err
	}
	absent, rows := map[string]Outcome{}, map[string]map[string]Outcome{}
	for _, profile := range profiles {
		const why = "the file is not where this agent looks"
		absent[profile.Name] = Outcome{audit.Outcome{Status: audit.NotRead, Reason: why}, true}
	}
	for _, view := range views {
		total := totalOf(view)
		outcomes, err := view.Outcomes(ctx)
		if err != nil {
			return Table{}, fmt.Errorf("profile %s: %w", total.Name, err)
		}
		for source, outcome := range outcomes {
			if rows[source] == nil {
				rows[source] = maps.Clone(absent)
			}
			rows[source][total.Name] = Outcome{Outcome: outcome}
			if outcome.Status.Loads() {
				total.Loaded++
			}
		}
		table.Profiles = append(table.Profiles, total)
	}
	for _, source := range slices.Sorted(maps.Keys(rows)) {
		table.Files = append(table.Files, File{source, rows[source]})
	}
	return table, nil
}

func totalOf(v *audit.View) Total {
	total := Total{Name: v.Profile().Name, Tokens: v.Prompt.Tokens}
	for _, block := range v.Prompt.Blocks {
		if block.Catalog {
			total.CatalogTokens += block.Tokens
		} else {
			total.AlwaysOnTokens += block.Tokens
		}
	}
	if v.Refusal != nil {
		total.Refusal = v.Refusal.Message
	}
	return total
}
