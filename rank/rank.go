// Package rank finds the skills that share the most telling words with a message.
//
// It is BM25 over each skill's name, description and body, with English stemming, and with
// Chinese and Japanese cut into pairs of characters. It needs no model and no network. It
// measures shared words, and does not predict which skill a model would choose.
package rank

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/terms"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// Caveat is the sentence to show beside any ranking.
const Caveat = "This measures shared words; it does not predict what a model chooses."

// The parameters of BM25, and what each kind of evidence counts for beside a shared stem in the
// name or the description. They were chosen on the training part of ToolE.
const (
	saturation = 4
	lengthBias = 0.5
	bodyWeight = 0.1
	formWeight = 0.3 // the very same form of the word
	runWeight  = 0.1 // each run of runBytes letters
	runBytes   = 4
	// commonWeight is for a word of the message that is among [commonStems].
	commonWeight = 0.4
)

// maxText is how many bytes of a message or a body count.
const maxText = 64 << 10

// An Index ranks a fixed set of skills. Goroutines may share it.
type Index struct {
	skills   []*skill.Skill
	heads    []map[string]bool // for each skill, the stems of its name and description
	postings map[string][]posting
}

// A posting is what one key adds to one skill's score.
type posting struct {
	skill int
	score float64
}

// A Match is a skill that shares words with a message.
type Match struct {
	Skill *skill.Skill
	// Score orders the matches of one search, and means nothing by itself.
	Score float64
	// Words are those of the message that the name or the description has, in some form.
	Words []string
	// Share is the part of the message's words that they are, with rare ones counting more.
	Share float64
}

// New indexes those of the skills that a model could choose by their description.
func New(skills []*skill.Skill) *Index {
	x := &Index{postings: map[string][]posting{}}
	var heads, bodies []map[string]float64
	for _, s := range skills {
		isForTheModel := s.Kind != skill.Always && s.Kind != skill.Path && !s.DisableModelInvocation
		if s.Description == "" || !isForTheModel || s.Unavailable != "" {
			continue
		}
		head, body, stems := map[string]float64{}, map[string]float64{}, map[string]bool{}
		for _, term := range terms.Of(text.HeadBytes(s.Body, maxText)) {
			body[term.Stem]++
		}
		for _, term := range terms.Of(s.Name + " " + s.Description + " " + s.WhenToUse) {
			for key := range keys(term) {
				head[key]++
			}
			stems[term.Stem] = true
		}
		x.skills, x.heads = append(x.skills, s), append(x.heads, stems)
		heads, bodies = append(heads, head), append(bodies, body)
	}
	x.add(heads, 1)
	x.add(bodies, bodyWeight)
	return x
}

// keys yields what a term is looked up by, and how much each counts. Its runs of letters find
// the word inside a name such as "jobsearch", and forms that the stemmer does not know.
func keys(term terms.Term) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		const longest = 32
		padded := " " + term.Stem + " "
		isLatin := utf8.RuneCountInString(padded) == len(padded)
		ok := yield(term.Stem, 1) && yield("="+term.Word, formWeight)
		for at := 0; ok && isLatin && at+runBytes <= min(len(padded), longest); at++ {
			ok = yield("~"+padded[at:at+runBytes], runWeight)
		}
	}
}

// add scores one part of every skill.
func (x *Index) add(parts []map[string]float64, weight float64) {
	holders, lengths, total := map[string]int{}, make([]float64, len(parts)), 0.0
	for i, part := range parts {
		for key := range part {
			holders[key]++
		}
		lengths[i] = float64(len(part))
		total += lengths[i]
	}
	for i, part := range parts {
		norm := saturation * (1 - lengthBias + lengthBias*lengths[i]*float64(len(parts))/total)
		for key, n := range part {
			score := weight * x.rarity(holders[key]) * n * (saturation + 1) / (n + norm)
			x.postings[key] = append(x.postings[key], posting{i, score})
		}
	}
}

func (x *Index) rarity(holders int) float64 {
	holders = min(holders, len(x.skills))
	return math.Log(1 + (float64(len(x.skills)-holders)+0.5)/(float64(holders)+0.5))
}

// Has reports whether the index holds a skill.
func (x *Index) Has(s *skill.Skill) bool { return slices.Contains(x.skills, s) }

// Search returns at most n matches, the best first.
func (x *Index) Search(message string, n int) []Match {
	query := distinct(message)
	scores, evidence := make([]float64, len(x.skills)), make([]float64, len(x.skills))
	for _, term := range query {
		termWeight := 1.0
		if commonStems()[term.Stem] {
			termWeight = commonWeight
		}
		for key, weight := range keys(term) {
			for _, p := range x.postings[key] {
				scores[p.skill] += termWeight * weight * p.score
				evidence[p.skill] += weight
			}
		}
	}
	var order []int
	for i := range scores {
		if evidence[i] > 2.5*runWeight { // one or two runs, such as "tion", are chance
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var matches []Match
	for _, i := range order[:max(min(n, len(order)), 0)] {
		m := x.overlap(query, i)
		m.Score = scores[i]
		matches = append(matches, m)
	}
	return matches
}

// Shared returns the [Match].Words of one skill, wherever it ranks.
func (x *Index) Shared(message string, s *skill.Skill) []string {
	if i := slices.Index(x.skills, s); i >= 0 {
		return x.overlap(distinct(message), i).Words
	}
	return nil
}

func (x *Index) overlap(query []terms.Term, i int) Match {
	m, all := Match{Skill: x.skills[i]}, 0.0
	for _, term := range query {
		rarity := x.rarity(max(len(x.postings[term.Stem]), 1))
		all += rarity
		if x.heads[i][term.Stem] {
			m.Words = append(m.Words, term.Word)
			m.Share += rarity
		}
	}
	m.Share /= cmp.Or(all, 1)
	return m
}

// Words returns the words of a message that a search counts, in the form of [Match].Words.
func Words(message string) []string {
	return lists.Map(distinct(message), func(term terms.Term) string { return term.Word })
}

// distinct returns the first term of each stem.
func distinct(message string) []terms.Term {
	seen := map[string]bool{}
	return slices.DeleteFunc(terms.Of(text.HeadBytes(message, maxText)), func(term terms.Term) bool {
		isRepeat := seen[term.Stem]
		seen[term.Stem] = true
		return isRepeat
	})
}
