package audit

import (
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// A Loss is the deliveries that fall short for one cause, under one or more agents.
type Loss struct {
	Agents     []string
	Deliveries []*Delivery // of the first agent; the others have the same files
}

// Losses groups what is left to mend by its cause. The groups come gravest first.
func Losses(audits []Audit) (losses []Loss) {
	for _, audit := range audits {
		for _, group := range byCause(audit.Deliveries) {
			loss := Loss{[]string{audit.Agent}, group}
			if at := slices.IndexFunc(losses, loss.isLike); at >= 0 {
				losses[at].Agents = append(losses[at].Agents, audit.Agent)
			} else {
				losses = append(losses, loss)
			}
		}
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return b.weight() - a.weight() })
	return losses
}

func byCause(deliveries []Delivery) (groups [][]*Delivery) {
	type cause struct {
		verdict Verdict
		code    skill.Code
		words   string
		remedy  Remedy
	}
	index := map[cause]int{}
	for i := range deliveries {
		d := &deliveries[i]
		if d.IsSound() {
			continue
		}
		key := cause{verdict: d.Verdict, code: d.Code}
		if d.Code == "" {
			key.words = d.Cause
		}
		if d.Code == "" || d.Remedy.Action != Edit || d.Remedy.Obstacle != "" { // a command is proved for each file
			key.remedy = d.Remedy
		}
		at, known := index[key]
		if !known {
			at = len(groups)
			index[key] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], d)
	}
	return groups
}

func (l Loss) isLike(other Loss) bool {
	return l.remedyForAny() == other.remedyForAny() &&
		slices.EqualFunc(l.Deliveries, other.Deliveries, func(a, b *Delivery) bool {
			return a.Source == b.Source && a.Cause == b.Cause
		})
}

func (l Loss) remedyForAny() Remedy {
	remedy := l.Deliveries[0].Remedy
	if remedy.Offers(InstallHook) {
		remedy.Agent = "AGENT"
	}
	return remedy
}

// Remedy says what to do, for all the agents.
func (l Loss) Remedy() Remedy {
	if len(l.Agents) > 1 {
		return l.remedyForAny()
	}
	return l.Deliveries[0].Remedy
}

// weight counts a text that is meant for every prompt as ten others, and one that does arrive as half.
func (l Loss) weight() (weight int) {
	for _, d := range l.Deliveries {
		switch {
		case d.Skill.Kind == skill.Always || d.Widened:
			weight += 20
		case d.Verdict == Lost:
			weight += 2
		default:
			weight++
		}
	}
	return weight * len(l.Agents)
}
