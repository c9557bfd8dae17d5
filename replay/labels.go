package replay

import (
	"cmp"
	"slices"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Labels is how well the fires agree with the labels on the messages.
type Labels struct {
	Messages int     `json:"messages"` // that have a label
	Total    Score   `json:"total"`    // the sum over all skills; it has no name
	Skills   []Score `json:"skills"`   // those with the most mistakes first
	// Mistakes is every miss and false fire, in the order of the input.
	Mistakes []Mistake `json:"mistakes"`
	// Unknown is the names in labels that no loaded skill has. They are not scored.
	Unknown []Count `json:"unknown,omitempty"`
}

// A Score is one skill's agreement with the labels. An expected skill that an
// earlier turn brought in is a hit, since the model has its text.
type Score struct {
	Name       string `json:"name,omitempty"`
	Hits       int    `json:"hits"`
	Misses     int    `json:"misses"`
	FalseFires int    `json:"false_fires"`
	// Unmeasured counts the messages that expect the skill where a replay cannot
	// tell: it is always-on, no touch is recorded for it, or no chooser answered.
	Unmeasured int `json:"unmeasured"`
	// Each of these is nil where it would divide by zero.
	Precision *float64 `json:"precision"`
	Recall    *float64 `json:"recall"`
	F1        *float64 `json:"f1"`
}

// A Mistake is a miss or a false fire.
type Mistake struct {
	Skill string `json:"skill"`
	Miss  bool   `json:"miss"`
	// Cause and Trigger say what made a false fire. A miss has the Trigger that it
	// almost matched, if there is one, and NearMiss says how.
	Cause    Cause        `json:"cause,omitempty"`
	Trigger  string       `json:"trigger,omitempty"`
	NearMiss trigger.Miss `json:"near_miss,omitempty"`
	Sample   Sample       `json:"sample"`
}

type scorer struct {
	messages int
	scores   map[string]*Score
	mistakes []Mistake
	unknown  counter
}

func (s *scorer) of(t *tally) *Score {
	if s.scores == nil {
		s.scores = map[string]*Score{}
	}
	if s.scores[t.Name] == nil {
		s.scores[t.Name] = &Score{Name: t.Name}
	}
	return s.scores[t.Name]
}

// score judges the turn that is ending. Labels speak of names, so twins count as one.
func (p *project) score(th *thread, touched bool) {
	e, s := &p.turn.message, &p.labels
	s.messages++
	var judged []string
	for _, name := range e.Label.Expect {
		t := p.named(name)
		if t == nil {
			s.unknown.add(head(name, contextBytes))
			continue
		}
		if slices.Contains(judged, t.Name) {
			continue
		}
		judged = append(judged, t.Name)
		has := slices.ContainsFunc(th.marks, func(m mark) bool { return m.skill.Name == t.Name && !m.gone })
		switch {
		case !p.measurable(t, touched || has):
			s.of(t).Unmeasured++
		case has:
			s.of(t).Hits++
		default:
			s.of(t).Misses++
			s.mistakes = append(s.mistakes, p.miss(t))
		}
	}
	for _, name := range e.Label.Allow {
		if t := p.named(name); t != nil {
			judged = append(judged, t.Name)
		}
	}
	only := p.named(e.Label.Only)
	if e.Label.Only != "" && only == nil && len(e.Label.Expect) == 0 {
		s.unknown.add(head(e.Label.Only, contextBytes))
	}
	for _, a := range p.turn.arrived {
		if e.Label.Only != "" && (only == nil || only.Name != a.Name) || slices.Contains(judged, a.Name) || !p.measurable(a.tally, true) {
			continue
		}
		judged = append(judged, a.Name)
		s.of(a.tally).FalseFires++
		s.mistakes = append(s.mistakes, Mistake{Skill: a.Name, Cause: a.cause, Trigger: head(a.trigger, contextBytes), Sample: p.sampler.cut(e, a.span, a.in)})
	}
}

// measurable reports whether this turn can show that t comes in, and that it does not.
func (p *project) measurable(t *tally, touched bool) bool {
	switch {
	case t.inPrompt || t.Kind == skill.Always:
		return false
	case t.listed && p.chooser != nil:
		return p.turn.answered
	case t.needsModel:
		return false
	}
	return t.Kind != skill.Path || touched
}

func (p *project) miss(t *tally) Mistake {
	m, span := Mistake{Skill: t.Name, Miss: true}, trigger.Span{}
	for _, near := range p.turn.near {
		// Another spelling says more than a keyword inside a longer word.
		if p.byRule[near.Rule] == t && (m.NearMiss == "" || m.NearMiss == trigger.MissInsideWord) {
			m.Trigger, m.NearMiss, span = t.skill.Triggers[near.Keyword], near.Kind, near.Span
		}
	}
	m.Sample = p.sampler.cut(&p.turn.message, span, "")
	return m
}

func (s *scorer) result() *Labels {
	if s.messages == 0 {
		return nil
	}
	labels := &Labels{Messages: s.messages, Skills: []Score{}, Mistakes: append([]Mistake{}, s.mistakes...), Unknown: s.unknown.top(maxCounted)}
	total := &labels.Total
	for _, score := range s.scores {
		labels.Skills = append(labels.Skills, score.rated())
		total.Hits += score.Hits
		total.Misses += score.Misses
		total.FalseFires += score.FalseFires
		total.Unmeasured += score.Unmeasured
	}
	*total = total.rated()
	slices.SortFunc(labels.Skills, func(a, b Score) int {
		return cmp.Or(b.Misses+b.FalseFires-a.Misses-a.FalseFires, b.Hits-a.Hits, cmp.Compare(a.Name, b.Name))
	})
	return labels
}

func (s Score) rated() Score {
	rate := func(right, wrong int) *float64 {
		if right+wrong == 0 {
			return nil
		}
		return new(share(right, right+wrong))
	}
	s.Precision, s.Recall, s.F1 = rate(s.Hits, s.FalseFires), rate(s.Hits, s.Misses), rate(2*s.Hits, s.FalseFires+s.Misses)
	return s
}
