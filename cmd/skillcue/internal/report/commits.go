package report

import (
	"fmt"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
)

// This file holds what a replay of commits shows differently.

// saving sets the change of the always-on text beside that of the whole cost, since the first flatters.
func saving(before, after *replay.Outcome) string {
	from, to := roundCost(before.Cost), roundCost(after.Cost)
	return fmt.Sprintf("The always-on text %s. Priced on these commits, a conversation's cost %s.",
		trend(from.AlwaysOn, to.AlwaysOn), trend(from.Total, to.Total))
}

func trend(from, to int) string {
	span := fmt.Sprintf("from %s to %s", phrase.Number(from), phrase.Count(to, "token"))
	switch {
	case from == to:
		return "stays at " + phrase.Count(to, "token")
	case from == 0:
		return "grows " + span
	case from < to:
		return fmt.Sprintf("grows by %s, %s", phrase.Percent(float64(to-from)/float64(from)), span)
	}
	return fmt.Sprintf("falls by %s, %s", phrase.Percent(float64(from-to)/float64(from)), span)
}

// A ruleCost is a row of the cost by rule.
type ruleCost struct{ Name, Commits, Share, Size, Tokens, By string }

// ruleCosts returns the costliest first, and none unless the input is commits.
func ruleCosts(r *replay.Report) []ruleCost {
	if r.History == nil {
		return nil
	}
	return lists.Map(lists.Keep(r.Skills, active), func(s replay.Skill) ruleCost {
		return ruleCost{
			Name: s.Name, Commits: phrase.Number(s.Conversations), Share: phrase.Percent(s.Share),
			Size: phrase.Number(s.BodyTokens), Tokens: rounded(s.MeanTokens), By: broughtBy(s),
		}
	})
}

func (t *terminal) ruleCosts(costs []ruleCost) {
	t.heading("Cost by rule", "in tokens; a lower bound")
	rows := lists.Map(costs[:t.most(len(costs), mostRows)], func(c ruleCost) []ui.Cell {
		return []ui.Cell{
			name(c.Name), number(c.Commits), number(c.Share), number(c.Size), ui.Strong.Number(c.Tokens),
			ui.Faint.Cell(c.By),
		}
	})
	t.table([]string{"rule", "commits", "share", "size", "cost a commit", "by"}, rows)
	t.more(len(rows), len(costs))
}
