package report

import (
	"path"
	"slices"
	"time"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/replay"
)

// A useRow is a skill that is used or unused.
type useRow struct {
	Name   string
	Status replay.Status
	replay.Uses
	When  string   // it was last used, or else for how long it was not
	Gains []string // of turning it off, for each agent
}

// useRows has the most used skill first. It adds the unused ones that only the agent loads, such as its plugins'.
func useRows(r *replay.Report) (rows []useRow) {
	at := map[string]int{}
	add := func(row useRow) {
		at[row.Name] = len(rows)
		rows = append(rows, row)
	}
	for _, s := range r.Skills {
		switch {
		case s.Status == replay.Unused:
			add(useRow{Name: s.Name, Status: s.Status, When: "in " + s.Observed.String()})
		case s.Status == replay.Used && s.Uses.Last.IsZero():
			add(useRow{Name: s.Name, Status: s.Status, Uses: s.Uses})
		case s.Status == replay.Used:
			add(useRow{s.Name, s.Status, s.Uses, "last on " + s.Uses.Last.UTC().Format(time.DateOnly), nil})
		}
	}
	// An agent may call a skill by its folder, where the report has the front matter's name.
	for _, s := range r.Skills {
		folder := path.Base(string(s.ID))
		if _, isTaken := at[folder]; !isTaken && s.Status == replay.Unused {
			at[folder] = at[s.Name]
		}
	}
	for _, all := range r.Unused {
		for i, name := range all.Skills {
			if _, isListed := at[name]; !isListed {
				add(useRow{Name: name, Status: replay.Unused, When: "in " + all.Observed[i].String()})
			}
		}
		for _, one := range all.Each {
			row := &rows[at[one.Skills[0]]]
			row.Gains = append(row.Gains, "Under "+one.Profile+", turning it off "+one.Gain()+".")
		}
	}
	slices.SortStableFunc(rows, func(a, b useRow) int { return b.ByModel + b.ByUser - a.ByModel - a.ByUser })
	return rows
}

func (t *terminal) uses(r *replay.Report) {
	all := useRows(r)
	if len(all) == 0 {
		return
	}
	t.heading("Used and unused", "")
	shown := all[:t.most(len(all), 2*mostRows)]
	t.table([]string{"skill", "status", "by model", "by user", ""}, lists.Map(shown, func(row useRow) []ui.Cell {
		status := ui.Cell{Text: string(row.Status)}
		return []ui.Cell{name(row.Name), status, count(row.ByModel), count(row.ByUser), ui.Faint.Cell(row.When)}
	}))
	t.more(len(shown), len(all))
}
