package suggest

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/terms"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A candidate is a keyword or a pattern that one skill might have.
type candidate struct {
	phrase
	isPattern bool
	// isDescribed is set if the skill's name or description has all its words, and isToday if it is a trigger already.
	isDescribed, isToday bool
	matches              []int32 // the examples that it fires on
}

// A vocabulary is the candidates of one skill, and the examples to judge them on.
type vocabulary struct {
	skill         *skill.Skill
	candidates    []*candidate
	folds         map[int]int // by conversation, for those that have a positive example
	positives     int
	conversations []int // by example
}

// newVocabularies collects each skill's candidates, and lets the real matcher say where they fire.
func newVocabularies(
	ctx context.Context, skills []*skill.Skill, examples []example, opts Options, rule trigger.KeywordRule,
) ([]*vocabulary, error) {
	positives, conversations := map[*skill.Skill][]*example{}, make([]int, len(examples))
	for i := range examples {
		conversations[i] = examples[i].conversation
		for _, s := range examples[i].wanted {
			positives[s] = append(positives[s], &examples[i])
		}
	}
	var vocabularies []*vocabulary
	rule.Scope = trigger.ScopeAll // a skill may ask for either scope, so a score narrows it
	numbers := map[string]int{}
	for _, s := range skills {
		if len(positives[s]) == 0 && (s.Kind == skill.Always || len(plainKeywords(s))+len(s.TriggerPatterns) == 0) {
			continue
		}
		v := newVocabulary(s, positives[s])
		v.conversations = conversations
		vocabularies = append(vocabularies, v)
		for _, c := range v.candidates {
			if _, isKnown := numbers[c.text]; !isKnown {
				numbers[c.text] = len(rule.Keywords)
				rule.Keywords = append(rule.Keywords, c.text)
			}
		}
	}
	matches, err := matchesOf(ctx, rule, examples)
	for _, v := range vocabularies {
		for _, c := range v.candidates {
			c.matches = matches[numbers[c.text]]
		}
		if opts.Patterns && err == nil {
			v.addForms()
			err = v.addTickets(ctx, rule, positives[v.skill], examples)
		}
	}
	return slices.DeleteFunc(vocabularies, (*vocabulary).isEmpty), err
}

// isEmpty reports whether no example wants the skill, and none can fire it.
func (v *vocabulary) isEmpty() bool {
	firesToday := func(c *candidate) bool { return c.isToday && len(c.matches) > 0 }
	return v.positives+len(v.skill.TriggerPatterns) == 0 && !slices.ContainsFunc(v.candidates, firesToday)
}

func indexOf(rule trigger.KeywordRule) *trigger.Index {
	return trigger.NewIndex([]trigger.KeywordRule{rule})
}

// union returns each number of the lists once, in order.
func union[N int | int32](numbers ...[]N) []N {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(numbers...))))
}

// matchesOf returns the examples in which each keyword or pattern of a rule counts.
func matchesOf(ctx context.Context, rule trigger.KeywordRule, examples []example) ([][]int32, error) {
	index, matches := indexOf(rule), make([][]int32, len(rule.Keywords)+len(rule.Patterns))
	for i := 0; i < len(examples) && ctx.Err() == nil; i++ {
		for o := range index.Occurrences(examples[i].text) {
			if list := matches[o.Keyword]; o.Counts && (len(list) == 0 || list[len(list)-1] != int32(i)) {
				matches[o.Keyword] = append(list, int32(i))
			}
		}
	}
	return matches, ctx.Err()
}

func newVocabulary(s *skill.Skill, positives []*example) *vocabulary {
	v := &vocabulary{skill: s, folds: foldsOf(positives), positives: len(positives)}
	byText, occurrences, capitalised := map[string]*candidate{}, map[string]int{}, map[string]int{}
	add := func(p phrase) *candidate {
		if byText[p.text] == nil {
			byText[p.text] = &candidate{phrase: p}
			v.candidates = append(v.candidates, byText[p.text])
		}
		return byText[p.text]
	}
	own := strings.ReplaceAll(path.Base(s.Name), "-", " ") + "\n" + s.Description
	for p := range phrasesOf(text.HeadBytes(own, mostLearnt)) {
		add(p)
	}
	for _, e := range positives {
		for p := range phrasesOf(text.HeadBytes(e.text, mostLearnt)) {
			add(p)
			occurrences[p.text]++
			if p.isName {
				capitalised[p.text]++
			}
		}
	}
	for _, keyword := range plainKeywords(s) {
		add(phrase{text: trigger.Lower(keyword), words: 1, stem: keyword}).isToday = true
	}
	described := map[string]bool{}
	for _, term := range terms.Of(own) {
		described[term.Stem] = true
	}
	for _, c := range v.candidates {
		all := terms.Of(c.text)
		c.isDescribed = len(all) > 0 && !slices.ContainsFunc(all, func(t terms.Term) bool { return !described[t.Stem] })
		c.isName = 2*capitalised[c.text] > occurrences[c.text] && !c.isDescribed
	}
	v.candidates = slices.DeleteFunc(v.candidates, func(c *candidate) bool {
		isUsable := !c.isRagged && (c.words > 1 || c.fillers == 0)
		return !c.isToday && (!isUsable || occurrences[c.text] < 2 && c.words > 1 && !c.isDescribed)
	})
	return v
}

// plainKeywords returns a skill's triggers, without the /NAME that a user types on purpose.
func plainKeywords(s *skill.Skill) []string {
	return lists.Keep(s.Triggers, func(keyword string) bool { return !strings.HasPrefix(keyword, "/") })
}

// foldsOf deals conversations out in runs, since neighbours in a file tend to be alike and
// would flatter a score if they stood on both sides.
func foldsOf(positives []*example) map[int]int {
	conversations := union(lists.Map(positives, func(e *example) int { return e.conversation }))
	folds := map[int]int{}
	for i, conversation := range conversations {
		folds[conversation] = i * foldCount / len(conversations)
	}
	return folds
}

// addForms adds a pattern for each phrase that the examples have in several forms.
func (v *vocabulary) addForms() {
	families := map[string][]*candidate{}
	for _, c := range v.candidates {
		families[c.stem] = append(families[c.stem], c)
	}
	for _, c := range v.candidates {
		family := families[c.stem]
		if len(family) < 2 || family[0] != c || c.words > 1 {
			continue
		}
		pattern := &candidate{phrase: c.phrase, isPattern: true, isDescribed: c.isDescribed}
		var forms []string
		for _, member := range family {
			forms = append(forms, member.text)
			pattern.matches = append(pattern.matches, member.matches...)
		}
		pattern.text, pattern.matches = patternFor(forms), union(pattern.matches)
		v.candidates = append(v.candidates, pattern)
	}
}

// addTickets adds a pattern for each kind of numbered name, such as ENG-42.
func (v *vocabulary) addTickets(ctx context.Context, rule trigger.KeywordRule, wanted []*example, all []example) error {
	rule.Keywords = nil
	counts := map[string]int{}
	for _, e := range wanted {
		if m := ticket().FindStringSubmatch(e.text); m != nil {
			pattern := strings.ToUpper(m[1]) + `-\d+`
			counts[pattern]++
			if counts[pattern] == 2 {
				rule.Patterns = append(rule.Patterns, pattern)
			}
		}
	}
	if rule.Patterns == nil {
		return nil
	}
	matches, err := matchesOf(ctx, rule, all)
	for i, pattern := range rule.Patterns {
		c := &candidate{phrase: phrase{text: pattern, words: 1}, isPattern: true, matches: matches[i]}
		v.candidates = append(v.candidates, c)
	}
	return err
}
