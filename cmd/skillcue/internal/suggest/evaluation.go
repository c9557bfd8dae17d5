package suggest

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/trigger"
)

// An evaluation cross-validates the ways to give one skill triggers.
type evaluation struct {
	*vocabulary
	examples []example
	opts     Options
	today    trigger.KeywordRule
	roles    []role
	// todayFires holds the examples that today's triggers fire on.
	todayFires []int32
}

func newEvaluation(l *vocabulary, examples []example, opts Options, base trigger.KeywordRule) *evaluation {
	s := &evaluation{vocabulary: l, examples: examples, opts: opts, today: base, roles: make([]role, len(examples))}
	s.today.Keywords = plainKeywords(l.skill)
	s.today.Patterns, s.today.Except = l.skill.TriggerPatterns, l.skill.TriggerExcept
	s.today.Scope = cmp.Or(trigger.Scope(l.skill.TriggerScope), base.Scope)
	for i := range examples {
		s.roles[i] = examples[i].roleFor(l.skill)
	}
	return s
}

func (s *evaluation) hasTriggers() bool { return len(s.today.Keywords)+len(s.today.Patterns) > 0 }

func (s *evaluation) foldOf(e *example) int {
	if fold, hasPositive := s.folds[e.conversation]; hasPositive {
		return fold
	}
	return e.conversation % foldCount
}

// A plan is what a method makes of the examples that it sees.
type plan struct {
	plain, refined trigger.KeywordRule
	mayFire        []int32 // the examples that either might fire on
}

// A method is one way to arrive at triggers.
type method func(*learner) plan

func (s *evaluation) suggest(ctx context.Context) (Suggestion, error) {
	out := Suggestion{Name: s.skill.Name, Source: s.skill.Source, Examples: s.positives, skill: s.skill}
	byText := func(e *example) string { return trigger.Lower(e.text) } // a repeated message shows nothing new
	out.counterexamples = countNegatives(s, leastCounterexamples, byText)
	methods := []method{s.chooseAnew}
	if s.hasTriggers() {
		matches, err := matchesOf(ctx, s.today, s.examples)
		if err != nil {
			return out, err
		}
		s.todayFires = union(matches...)
		if s.positives == 0 {
			methods = []method{s.dropMisfiring}
		} else if len(s.today.Keywords) <= s.opts.MaxTriggers {
			methods = []method{s.keepToday, s.chooseAnew}
		}
	}
	out.Today = s.score(s.today, s.todayFires, func(*example) bool { return true })
	var best method
	for _, m := range methods {
		if plain, refined := s.validate(m); best == nil || refined.merit() > out.Refined.merit() {
			best, out.Score, out.Refined = m, plain, refined
		}
	}
	out.describe(best(s.learner(-1)), s.today)
	out.Verdict = s.verdict(out.Refined)
	isWanted := out.Verdict == Triggers || out.Verdict == Model && s.hasTriggers()
	beatsToday := out.Refined.merit() > out.Today.merit() && out.Refined.F1 >= out.Today.F1
	out.IsBetter = isWanted && beatsToday && len(out.Triggers)+len(out.Patterns) > 0
	if !out.IsBetter {
		return out, ctx.Err()
	}
	var err error
	out.Left, err = s.whyNotWrite(ctx, &out)
	out.IsBetter = out.Left == ""
	return out, err
}

// whyNotWrite returns the reason to hold back a suggestion that scores better than today's triggers, or "".
func (s *evaluation) whyNotWrite(ctx context.Context, out *Suggestion) (string, error) {
	switch {
	case s.skill.DisableModelInvocation && !s.hasTriggers():
		return "only a user may invoke it, and triggers would bring it in unasked", nil
	case out.counterexamples < leastCounterexamples:
		return "too few messages should not fire it; add everyday ones with --background INPUT", nil
	case len(s.today.Keywords) == 0:
		return "", nil
	}
	plain := s.planOf(s.today.Keywords).plain
	matches, err := matchesOf(ctx, plain, s.examples)
	if out.merit() < s.score(plain, union(matches...), func(*example) bool { return true }).merit() {
		return "its keywords alone do worse than today's, and OpenHands reads nothing else", err
	}
	return "", err
}

func (out *Suggestion) describe(p plan, today trigger.KeywordRule) {
	out.Triggers, out.Drop = append([]string{}, p.plain.Keywords...), []string{}
	out.Patterns, out.Exceptions = append([]string{}, p.refined.Patterns...), append([]string{}, p.refined.Except...)
	for _, keyword := range today.Keywords {
		if at := slices.Index(out.Triggers, trigger.Lower(keyword)); at >= 0 {
			out.Triggers[at] = keyword // as its author spelt it
		} else if !slices.Contains(out.Triggers, keyword) {
			out.Drop = append(out.Drop, keyword)
		}
	}
	if p.refined.Scope != today.Scope {
		out.Scope = p.refined.Scope
	}
}

// countNegatives counts, up to most, the different keys of the examples that should not fire the skill.
func countNegatives[K comparable](s *evaluation, most int, key func(*example) K) int {
	seen := map[K]bool{}
	for i := 0; i < len(s.roles) && len(seen) < most; i++ {
		if s.roles[i] == negative || s.roles[i] == background {
			seen[key(&s.examples[i])] = true
		}
	}
	return len(seen)
}

func (s *evaluation) verdict(score Score) Verdict {
	others := countNegatives(s, leastConversations, func(e *example) int { return e.conversation })
	switch {
	case min(len(s.folds), others) < leastConversations:
		return TooFew
	case score.Recall >= leastRecall && ratio(score.Hits, score.FalseFires+score.BackgroundFires) >= leastPrecision:
		return Triggers
	}
	return Model
}

// learner returns one that cannot see a fold.
func (s *evaluation) learner(heldOut int) *learner {
	l := &learner{vocabulary: s.vocabulary, roles: slices.Clone(s.roles), covered: make([]bool, len(s.roles))}
	for i := range s.examples {
		if s.foldOf(&s.examples[i]) == heldOut {
			l.roles[i] = silent
		}
	}
	return l
}

func (s *evaluation) validate(m method) (plain, refined Score) {
	for fold := range foldCount {
		p := m(s.learner(fold))
		isHeldOut := func(e *example) bool { return s.foldOf(e) == fold }
		plain = plain.plus(s.score(p.plain, p.mayFire, isHeldOut))
		refined = refined.plus(s.score(p.refined, p.mayFire, isHeldOut))
	}
	return plain, refined
}

// score asks the real matcher about the examples that a rule may fire on.
func (s *evaluation) score(rule trigger.KeywordRule, mayFire []int32, counts func(*example) bool) Score {
	index := indexOf(rule)
	var fired [background + 1]int
	for _, i := range mayFire {
		if e := &s.examples[i]; counts(e) && len(index.Match(nil, e.text)) > 0 {
			fired[s.roles[i]]++
		}
	}
	score := Score{Hits: fired[positive], FalseFires: fired[negative], BackgroundFires: fired[background]}
	for i, role := range s.roles {
		if role == positive && counts(&s.examples[i]) {
			score.Misses++
		}
	}
	score.Misses -= score.Hits
	return Score{}.plus(score)
}

// keepToday only refines the triggers that the skill has.
func (s *evaluation) keepToday(l *learner) plan {
	l.cover(s.todayFires)
	return s.complete(l, s.today.Keywords)
}

// dropMisfiring is for a skill that no example wants, so that only its false fires say anything.
func (s *evaluation) dropMisfiring(l *learner) plan {
	negatives := lists.Keep(s.todayFires, func(i int32) bool { return l.roles[i] == negative })
	kept := lists.Keep(s.today.Keywords, func(keyword string) bool {
		alone := s.today
		alone.Keywords, alone.Patterns = []string{keyword}, nil
		return len(l.firesOf(alone, s.examples, negatives).wrong) == 0
	})
	p := s.planOf(lists.Head(kept, s.opts.MaxTriggers))
	for _, c := range l.candidates {
		if c.isToday { // without today's exceptions, it may fire on more
			p.mayFire = append(p.mayFire, c.matches...)
		}
	}
	p.mayFire = union(p.mayFire, s.todayFires)
	return p
}

func (s *evaluation) planOf(keywords []string) plan {
	p := plan{plain: s.today, refined: s.today}
	p.plain.Patterns, p.plain.Except = nil, nil
	p.plain.Keywords, p.refined.Keywords = keywords, keywords
	return p
}

func (s *evaluation) chooseAnew(l *learner) plan {
	return s.complete(l, l.choose(s.opts.MaxTriggers, false))
}

// complete adds patterns and refinements to keywords. Those that the author wrote stay.
func (s *evaluation) complete(l *learner, keywords []string) plan {
	p := s.planOf(keywords)
	p.refined.Patterns = slices.Concat(s.today.Patterns, l.choose(s.opts.MaxTriggers, true))
	l.cover(s.todayFires) // today's patterns stay
	for i, isCovered := range l.covered {
		if isCovered {
			p.mayFire = append(p.mayFire, int32(i))
		}
	}
	p.refined = l.refine(p.refined, s.examples, p.mayFire)
	return p
}
