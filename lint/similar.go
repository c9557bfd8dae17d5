package lint

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	// minShare is the Jaccard index from which two texts are alike.
	minShare = 0.7
	// maxCandidates bounds the earlier texts that one is compared with, which keeps the
	// work linear even when thousands come from one template.
	maxCandidates = 64

	stopWords = "a an and any are as at be by for from in is it of on or skill that the this to use used user when " +
		"with you your"
)

// A likeness is a text and the earlier one that is most like it.
type likeness struct {
	earlier, later int
	share          float64
}

// alike returns at most one likeness for each text. unsure lists the texts that have
// none, but were not compared with all their candidates.
//
// With the terms of all texts ordered rarest first, two that are alike share one of
// their first few terms. Only those are indexed and looked up.
func alike(texts []string) (found []likeness, unsure []int) {
	sets := termSets(texts)
	holders := map[int][]int{}
	lastSeenBy := make([]int, len(sets))
	for i, set := range sets {
		best, budget, cutShort := likeness{later: i}, maxCandidates, false
		prefix := min(len(set), len(set)-int(math.Floor(minShare*float64(len(set))))+1)
		for _, term := range set[:prefix] {
			for _, j := range slices.Backward(holders[term]) {
				if lastSeenBy[j] == i {
					continue
				}
				if budget == 0 {
					cutShort = true
					break
				}
				lastSeenBy[j], budget = i, budget-1
				if share := jaccard(set, sets[j]); share > best.share {
					best.earlier, best.share = j, share
				}
			}
			holders[term] = append(holders[term], i)
		}
		if best.share >= minShare {
			found = append(found, best)
		} else if cutShort {
			unsure = append(unsure, i)
		}
	}
	return found, unsure
}

// termSets returns each text's terms as sorted numbers, of which rare terms have the low ones.
func termSets(texts []string) [][]int {
	stop := wordSet(stopWords)
	all, count := make([][]string, len(texts)), map[string]int{}
	var distinct []string
	for i, text := range texts {
		all[i] = slices.DeleteFunc(terms(text), func(term string) bool { return stop[term] })
		slices.Sort(all[i])
		all[i] = slices.Compact(all[i])
		for _, term := range all[i] {
			count[term]++
			if count[term] == 1 {
				distinct = append(distinct, term)
			}
		}
	}
	slices.SortStableFunc(distinct, func(a, b string) int { return cmp.Compare(count[a], count[b]) })
	rank := make(map[string]int, len(distinct))
	for n, term := range distinct {
		rank[term] = n
	}
	sets := make([][]int, len(texts))
	for i := range all {
		for _, term := range all[i] {
			sets[i] = append(sets[i], rank[term])
		}
		slices.Sort(sets[i])
	}
	return sets
}

// terms cuts text into lower-case words without a plural s and, where a script has
// no spaces, into overlapping pairs of characters.
func terms(text string) (found []string) {
	var word []rune
	var previous rune
	for _, r := range strings.ToLower(text) + " " {
		ideograph := r > unicode.MaxASCII && isIdeograph(r)
		isSuffix := len(word) > 0 && (r == '+' || r == '#') // as in C++ and C#
		if !ideograph && (isSuffix || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)) {
			word, previous = append(word, r), 0
			continue
		}
		if n := len(word); n > 4 && word[n-1] == 's' {
			word = word[:n-1]
		}
		if len(word) > 0 {
			found, word = append(found, string(word)), word[:0]
		}
		if ideograph && previous != 0 {
			found = append(found, string([]rune{previous, r}))
		}
		previous = 0
		if ideograph {
			previous = r
		}
	}
	return found
}

func jaccard(a, b []int) float64 {
	total, both := len(a)+len(b), 0
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, both = a[1:], b[1:], both+1
		}
	}
	return float64(both) / float64(total-both)
}
