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
	// tell: it is always-on, no touch or call is recorded for it, or no chooser answered.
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
	// OtherKeywords are those beside Trigger that the message of a false fire holds.
	OtherKeywords []string `json:"other_keywords,omitempty"`
}

type scorer struct {
	messages int
	scores   map[string]*Score
	mistakes []Mistake
	unknown  counter
}

func (s *scorer) of(name string) *Score {
	if s.scores[name] == nil {
		s.scores[name] = &Score{Name: name}
	}
	return s.scores[name]
}

// score judges the turn that is ending. Labels speak of names, so skills of one name count as one.
//
// All projects are scored on the same labels: where one can be measured for an expected
// skill, another that has lost its triggers, its name or its file has missed.
func score(projects []*project, th *threads, c *conversation) {
	judged := map[string]bool{}
	for _, name := range projects[0].turn.message.Label.Expect {
		var known *tally
		var isMeasurable, has [maxProjects]bool
		isUnanswered := false // a failed call of the chooser is no side's fault
		for i, p := range projects {
			if t := p.named(name); t != nil {
				known = cmp.Or(known, t)
				var isTyped bool
				has[i], isTyped = th[i].holdsName(t.Name)
				isMeasurable[i] = isTyped || p.measurable(t, t.isRecorded(c.touched, c.called) || has[i])
				isUnanswered = isUnanswered || !isTyped && p.lacksAnswer(t)
			}
		}
		if known != nil && judged[known.Name] {
			continue
		}
		for i, p := range projects {
			switch t, s := p.named(name), &p.labels; {
			case isUnanswered || !isMeasurable[0] && !isMeasurable[1]:
				s.leaveOut(name, t)
			case isMeasurable[i] && has[i]:
				s.of(t.Name).Hits++
			default:
				s.of(cmp.Or(t, known).Name).Misses++
				s.mistakes = append(s.mistakes, p.miss(cmp.Or(t, known).Name, t))
			}
		}
		if known != nil {
			judged[known.Name] = true
		}
	}
	for _, p := range projects {
		p.labels.messages++
		p.scoreFires()
	}
}

// leaveOut counts a label that cannot be scored.
func (s *scorer) leaveOut(name string, t *tally) {
	if t == nil {
		s.unknown.add(head(name, contextBytes))
	} else {
		s.of(t.Name).Unmeasured++
	}
}

func (p *project) lacksAnswer(t *tally) bool {
	return t.listed && p.chooser != nil && !p.turn.answered
}

// scoreFires counts what came in against the label.
func (p *project) scoreFires() {
	e, s := &p.turn.message, &p.labels
	if e.Label.Only != "" && p.named(e.Label.Only) == nil && len(e.Label.Expect) == 0 {
		s.unknown.add(head(e.Label.Only, contextBytes))
	}
	var judged []string
	for _, a := range p.turn.arrived {
		isMeasurable := a.cause == BySlash || p.measurable(a.tally, true)
		if p.expectationOf(a.Name) != unwanted || slices.Contains(judged, a.Name) || !isMeasurable {
			continue
		}
		judged = append(judged, a.Name)
		s.of(a.Name).FalseFires++
		cause, sample := head(a.trigger, contextBytes), p.sampler.cut(e, a.span, a.in)
		m := Mistake{Skill: a.Name, Cause: a.cause, Trigger: cause, Sample: sample}
		for ref := range p.turn.probe.found {
			if t := p.byRule[ref.rule]; t == a.tally && t.triggers[ref.keyword].Text != a.trigger {
				m.OtherKeywords = append(m.OtherKeywords, t.triggers[ref.keyword].Text)
			}
		}
		slices.Sort(m.OtherKeywords)
		s.mistakes = append(s.mistakes, m)
	}
}

// An expectation is what a label says of one skill.
type expectation int

const (
	unsaid expectation = iota
	wanted
	unwanted
)

// expectationOf reads the label of the open turn.
func (p *project) expectationOf(skill string) expectation {
	means := func(name string) bool {
		t := p.named(name)
		return t != nil && t.Name == skill
	}
	switch label := p.turn.message.Label; {
	case label == nil:
		return unsaid
	case slices.ContainsFunc(label.Expect, means):
		return wanted
	case slices.ContainsFunc(label.Allow, means) || label.Only != "" && !means(label.Only):
		return unsaid
	}
	return unwanted
}

// Coverage returns how many of the labels that expect a skill were scored, and how many there are.
func (l *Labels) Coverage() (scored, all int) {
	scored = l.Total.Hits + l.Total.Misses
	all = scored + l.Total.Unmeasured
	for _, name := range l.Unknown {
		all += name.Count
	}
	return scored, all
}

// measurable reports whether this turn can show that t comes in, and that it does not.
// A typed /NAME is scored without that, since it leaves the model no choice.
func (p *project) measurable(t *tally, isRecorded bool) bool {
	switch {
	case t.inPrompt || t.Kind == skill.Always || t.leftOut:
		return false
	case t.listed && p.chooser != nil:
		return p.turn.answered
	case t.needsModel:
		return false
	}
	return isRecorded
}

// isRecorded reports whether the input has the sort of event that t waits for.
func (t *tally) isRecorded(hasTouches, hasCalls bool) bool {
	waitsForTools := t.Kind == skill.Path || t.Kind == skill.Tool
	return !waitsForTools || t.Kind == skill.Path && hasTouches || len(t.skill.TriggerBefore) > 0 && hasCalls
}

// miss takes a nil t for a skill that this project lacks.
func (p *project) miss(name string, t *tally) Mistake {
	m, span := Mistake{Skill: name, Miss: true}, trigger.Span{}
	for _, near := range p.turn.probe.near {
		// Another spelling says more than a keyword inside a longer word.
		if p.byRule[near.Rule] == t && (m.NearMiss == "" || m.NearMiss == trigger.MissInsideWord) {
			m.Trigger, m.NearMiss, span = t.skill.Trigger(near.Keyword), near.Kind, near.Span
		}
	}
	m.Sample = p.sampler.cut(&p.turn.message, span, "")
	return m
}

func (s *scorer) result() *Labels {
	if s.messages == 0 {
		return nil
	}
	labels := &Labels{Messages: s.messages, Skills: []Score{}, Mistakes: s.mistakes, Unknown: s.unknown.top(maxCounted)}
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
	s.Precision, s.Recall = rate(s.Hits, s.FalseFires), rate(s.Hits, s.Misses)
	s.F1 = rate(2*s.Hits, s.FalseFires+s.Misses)
	return s
}
