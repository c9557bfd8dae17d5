// Package audit runs several profiles over one project, and says what each does
// with each file. It holds no rule of its own: every answer is a profile's.
package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/skill"
)

// A Status is what an agent does with a file.
type Status string

// The statuses. With the last three, no text of the file can reach the model.
const (
	AlwaysOn        Status = "always-on"
	Keyword         Status = "keyword"
	Path            Status = "path"
	Listed          Status = "listed"
	NameOnly        Status = "name only"
	ReadsOutside    Status = "reads outside"
	NotRead         Status = "not read"
	Rejected        Status = "rejected"
	TakesFolderDown Status = "takes its folder down"
)

// Loads reports whether the file's text can reach the model.
func (s Status) Loads() bool { return s != NotRead && s != Rejected && s != TakesFolderDown }

// An Outcome is what one agent does with one file, and why.
type Outcome struct {
	Status Status `json:"status"`
	Reason string `json:"reason"`
	// Fault is set if Reason tells of something that went wrong, whatever the Status.
	Fault bool `json:"fault"`
	// Elsewhere is set if the agent never comes across the file.
	Elsewhere bool `json:"-"`

	code   skill.Code
	remedy string
}

const elsewhere = "the file is not where this agent looks"

// A File is one row.
type File struct {
	Source   string             `json:"source"`
	Profiles map[string]Outcome `json:"profiles"`
}

// IsStray reports whether no profile loads the file, and none has a fault to find with it.
func (f File) IsStray() bool {
	for _, o := range f.Profiles {
		if o.Status != NotRead || o.Fault {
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
	Agents []Audit `json:"agents"`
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
	table := Table{Files: []File{}, Profiles: []Total{}}
	opts.Cache = new(memo.Memo) // so that a second load of the base reads no file again
	views, err := lookEach(ctx, opts, profiles)
	if err != nil {
		return Table{}, err
	}
	base := views[0]
	if synced, _ := syncfile.Read(base.Project()); len(synced.Files) > 0 { // a damaged record names no output
		base, err = Look(ctx, opts, WithoutOutputs(profiles[0], synced))
		if err != nil {
			return Table{}, err
		}
	}
	table.Agents, err = Audits(ctx, base, slices.DeleteFunc(slices.Clone(views), func(v *View) bool { return !slices.Contains(agents, v.Profile().Name) })...)
	if err != nil {
		return Table{}, err
	}
	rows := map[string]map[string]Outcome{}
	for i, profile := range profiles {
		view := views[i]
		outcomes, err := view.outcomes(ctx)
		if err != nil {
			return Table{}, fmt.Errorf("profile %s: %w", profile.Name, err)
		}
		total := view.total()
		for source, outcome := range outcomes {
			if rows[source] == nil {
				rows[source] = map[string]Outcome{}
			}
			rows[source][profile.Name] = outcome
			if outcome.Status.Loads() {
				total.Loaded++
			}
		}
		table.Profiles = append(table.Profiles, total)
	}
	for _, source := range slices.Sorted(maps.Keys(rows)) {
		for _, profile := range profiles {
			if _, found := rows[source][profile.Name]; !found {
				rows[source][profile.Name] = Outcome{Status: NotRead, Reason: elsewhere, Elsewhere: true}
			}
		}
		table.Files = append(table.Files, File{source, rows[source]})
	}
	return table, nil
}

func (v *View) total() Total {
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
