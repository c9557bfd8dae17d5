package replay

import (
	"cmp"
	"slices"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/rank"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A Ranking is how well the descriptions share words with the messages. It does not predict a model.
type Ranking struct {
	Note string `json:"note"` // says so
	RankScore
	Skills []RankScore `json:"skills"` // the worst first
	// Confused are the pairs in which another skill came first for a labelled message, the most frequent first.
	Confused []Confusion `json:"confused"`
	// NoSharedWord are the labelled messages that share no word with their skill's name or description.
	NoSharedWord []Lead `json:"no_shared_word"`
	// LikelyMisses are the messages with no label that are much like the description of a
	// skill that did not come in. These are the 1,000 most alike, of LikelyMissCount.
	LikelyMisses    []Lead `json:"likely_misses"`
	LikelyMissCount int    `json:"likely_miss_count"`
}

// A RankScore says how often an expected skill came first, or among the first five.
type RankScore struct {
	Name   string  `json:"name,omitempty"`
	Labels int     `json:"labels"` // that expect a described skill
	HitAt1 float64 `json:"hit_at_1"`
	HitAt5 float64 `json:"hit_at_5"`
}

// A Confusion counts the messages for one skill that are closer to another.
type Confusion struct {
	Expected string `json:"expected"`
	First    string `json:"first"`
	Messages int    `json:"messages"`
	// Drew are the words of these messages that First's name or description has, and Lacks
	// those that Expected's has not. Each list has the five most frequent.
	Drew  []string `json:"drew,omitempty"`
	Lacks []string `json:"lacks,omitempty"`
}

type confusionTally struct {
	messages    int
	drew, lacks counter
}

// A Lead is a message to look at, and the skill that it concerns.
type Lead struct {
	Skill  string   `json:"skill"`
	Words  []string `json:"words,omitempty"` // that the two share
	Share  float64  `json:"share,omitempty"` // see [rank.Match]
	Sample Sample   `json:"sample"`
}

const (
	rankDepth = 5
	mostLeads = 1000
	mostWords = 5
	// A likely miss shares at least two words with a description, which make up this much of it.
	leastLikelyShare = 0.35
)

// A ranker keeps a project's [Ranking]. Its scores are sums until the end.
type ranker struct {
	Ranking
	project  *project
	index    *rank.Index
	bySkill  map[string]*RankScore
	confused map[[2]string]*confusionTally
}

func newRanker(p *project) *ranker {
	selected := lists.Keep(p.tallies, func(t *tally) bool { return !t.leftOut })
	skills := lists.Map(selected, func(t *tally) *skill.Skill { return t.skill })
	return &ranker{
		project: p, index: rank.New(skills),
		bySkill: map[string]*RankScore{}, confused: map[[2]string]*confusionTally{},
	}
}

// take judges the turn that is ending, and returns the expected skills that came first.
func (r *ranker) take(th *thread) (firsts []string) {
	turn := &r.project.turn
	if turn.message.Label == nil {
		r.takeUnlabelled(th)
		return nil
	}
	// Another expected skill may stand before one at no cost, so only the first that is not expected counts.
	closest := turn.probe.closest
	isRival := func(m rank.Match) bool { return r.project.expectationOf(m.Skill.Name) != wanted }
	rival := slices.IndexFunc(closest, isRival)
	for _, name := range turn.message.Label.Expect {
		t := r.project.named(name)
		if t == nil || !r.index.Has(t.skill) {
			continue
		}
		place := slices.IndexFunc(closest, func(m rank.Match) bool { return m.Skill.Name == t.Name })
		isFirst := place >= 0 && (rival < 0 || rival > place)
		r.bySkill[t.Name] = cmp.Or(r.bySkill[t.Name], &RankScore{Name: t.Name})
		r.bySkill[t.Name].count(isFirst, place >= 0)
		r.count(isFirst, place >= 0)
		shared := r.index.Shared(turn.message.Text, t.skill)
		if isFirst {
			firsts = append(firsts, t.Name)
		} else if rival >= 0 {
			r.confuse(t.Name, shared, closest[rival])
		}
		if shared == nil {
			r.NoSharedWord = append(r.NoSharedWord, Lead{Skill: t.Name, Sample: r.sample()})
		}
	}
	return firsts
}

// confuse counts a message that is closer to a rival than to the expected skill, with which it shares some words.
func (r *ranker) confuse(expected string, shared []string, rival rank.Match) {
	pair := [2]string{expected, rival.Skill.Name}
	c := cmp.Or(r.confused[pair], &confusionTally{})
	r.confused[pair] = c
	c.messages++
	if r.project.sampler.most == 0 {
		return
	}
	for _, word := range rival.Words {
		c.drew.add(word)
	}
	for _, word := range rank.Words(r.project.turn.message.Text) {
		if !slices.Contains(shared, word) {
			c.lacks.add(word)
		}
	}
}

// sample returns the start of the turn's message.
func (r *ranker) sample() Sample {
	return r.project.sampler.cut(&r.project.turn.message, trigger.Span{}, "")
}

func (s *RankScore) count(isFirst, isAmongFirst bool) {
	s.Labels++
	if isFirst {
		s.HitAt1++
	}
	if isAmongFirst {
		s.HitAt5++
	}
}

func (s RankScore) rated() RankScore {
	s.HitAt1 /= float64(max(s.Labels, 1))
	s.HitAt5 /= float64(max(s.Labels, 1))
	return s
}

func (r *ranker) takeUnlabelled(th *thread) {
	p := r.project
	if len(p.turn.probe.closest) == 0 {
		return
	}
	m := p.turn.probe.closest[0]
	if len(m.Words) < 2 || m.Share < leastLikelyShare || th.holds(p.tallyOf(m.Skill)) {
		return
	}
	if p.sampler.most == 0 {
		m.Words = nil
	}
	p.turn.likely = p.tallyOf(m.Skill)
	r.LikelyMissCount++
	r.LikelyMisses = append(r.LikelyMisses, Lead{m.Skill.Name, m.Words, m.Share, r.sample()})
	if len(r.LikelyMisses) > 2*mostLeads {
		r.trimLeads()
	}
}

func (r *ranker) trimLeads() {
	slices.SortStableFunc(r.LikelyMisses, func(a, b Lead) int { return cmp.Compare(b.Share, a.Share) })
	r.LikelyMisses = lists.Head(r.LikelyMisses, mostLeads)
}

func (r *ranker) result() *Ranking {
	r.trimLeads()
	out := Ranking{
		Note: rank.Caveat, RankScore: r.rated(), Skills: []RankScore{}, Confused: []Confusion{},
		NoSharedWord: append([]Lead{}, r.NoSharedWord...),
		LikelyMisses: append([]Lead{}, r.LikelyMisses...), LikelyMissCount: r.LikelyMissCount,
	}
	for _, s := range r.bySkill {
		out.Skills = append(out.Skills, s.rated())
	}
	slices.SortFunc(out.Skills, func(a, b RankScore) int {
		return cmp.Or(cmp.Compare(a.HitAt1, b.HitAt1), cmp.Compare(a.Name, b.Name))
	})
	commonest := func(words counter) []string {
		return lists.Map(words.top(mostWords), func(word Count) string { return word.Text })
	}
	for pair, c := range r.confused {
		confusion := Confusion{pair[0], pair[1], c.messages, commonest(c.drew), commonest(c.lacks)}
		out.Confused = append(out.Confused, confusion)
	}
	slices.SortFunc(out.Confused, func(a, b Confusion) int {
		return cmp.Or(b.Messages-a.Messages, cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.First, b.First))
	})
	return &out
}

func (r *Ranking) only(name string) *Ranking {
	isAbout := func(l Lead) bool { return l.Skill == name }
	narrow := &Ranking{
		Note: r.Note, Skills: lists.Keep(r.Skills, func(s RankScore) bool { return s.Name == name }),
		Confused:     lists.Keep(r.Confused, func(c Confusion) bool { return c.Expected == name || c.First == name }),
		NoSharedWord: lists.Keep(r.NoSharedWord, isAbout), LikelyMisses: lists.Keep(r.LikelyMisses, isAbout),
	}
	narrow.LikelyMissCount = len(narrow.LikelyMisses)
	for _, s := range narrow.Skills {
		narrow.RankScore = s
	}
	return narrow
}
