package suggest

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/trigger"
)

// What counts for and against a candidate, in examples that it would newly and rightly fire
// on. The figures were chosen on the training parts of CLINC150 and ToolE.
const (
	falseFireCost  = 0.6
	chanceCost     = 0.6 // the best of many candidates has been lucky
	wordCost       = 0.1 // for each word after the first
	fillerCost     = 0.25
	describedBonus = 0.8 // the author uses its words too
	// narrowShare is for a name such as a band's, and for a word of one run of neighbouring
	// examples. Either recurs less than the examples suggest.
	narrowShare = 0.4
	looseShare  = 0.75
	// overlapShare is what an example counts for if a chosen trigger fires on it already.
	overlapShare = 0.1
	// backgroundCost is the recall that it costs to fire on all of the background.
	backgroundCost = 4
)

// A learner chooses triggers for one skill from the examples that it may see.
type learner struct {
	*vocabulary
	roles   []role // by example; silent for those that are held out
	covered []bool // by example: a chosen trigger fires on it
}

// choose adds the best candidate of one sort until there are most, or none is worth having.
func (l *learner) choose(most int, isPattern bool) (chosen []string) {
	var sizes [background + 1]float64
	for _, role := range l.roles {
		sizes[role]++
	}
	open := lists.Keep(l.candidates, func(c *candidate) bool { return c.isPattern == isPattern })
	for len(chosen) < most {
		var best *candidate
		bestWorth := 0.0
		open = slices.DeleteFunc(open, func(c *candidate) bool {
			worth := l.worth(c, &sizes)
			if worth > bestWorth {
				best, bestWorth = c, worth
			}
			return worth <= 0
		})
		if best == nil {
			break
		}
		chosen = append(chosen, best.text)
		l.cover(best.matches)
		open = slices.DeleteFunc(open, best.overlaps)
	}
	return chosen
}

// overlaps reports whether one of two candidates is a part of the other, and so fires wherever that does.
func (c *candidate) overlaps(other *candidate) bool {
	firesIn := func(part, whole string) bool {
		return strings.Contains(whole, part) &&
			len(indexOf(trigger.KeywordRule{Keywords: []string{part}}).Match(nil, whole)) > 0
	}
	return firesIn(c.text, other.text) || firesIn(other.text, c.text)
}

func (l *learner) cover(examples []int32) {
	for _, i := range examples {
		l.covered[i] = true
	}
}

// worth estimates what a candidate adds on messages that were not seen.
func (l *learner) worth(c *candidate, sizes *[background + 1]float64) float64 {
	var fires [background + 1]float64
	seen, runs := 0, map[int]bool{}
	for _, i := range c.matches {
		role, weight := l.roles[i], 1.0
		if l.covered[i] {
			weight = overlapShare
		}
		fires[role] += weight
		if role == positive {
			seen++
			runs[l.folds[l.conversations[i]]] = true
		}
	}
	gain := fires[positive]
	switch {
	case c.isToday:
		gain += describedBonus
	case gain < 1:
		return 0
	case c.isDescribed:
		gain += describedBonus
	case seen < 2:
		return 0
	case c.isName || len(runs) < min(2, l.positives/10-1):
		gain *= narrowShare
	}
	if c.isLoose {
		gain *= looseShare
	}
	perBackground := backgroundCost * sizes[positive] / max(sizes[background], 1)
	worth := gain - chanceCost - wordCost*float64(c.words-1) - fillerCost*float64(c.fillers)
	return worth - falseFireCost*fires[negative] - perBackground*fires[background]
}
