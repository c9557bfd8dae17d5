package suggest

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/terms"
	"github.com/skillcue/skillcue/trigger"
)

// mostExceptions keeps the list one that an author would read.
const mostExceptions = 12

// refine adds the scope and the exceptions that hold false fires back, and cost no right one.
func (l *learner) refine(rule trigger.KeywordRule, examples []example, fired []int32) trigger.KeywordRule {
	before := l.firesOf(rule, examples, fired)
	if rule.Scope != trigger.ScopeProse {
		prose := rule
		prose.Scope = trigger.ScopeProse
		after := l.firesOf(prose, examples, fired)
		if after.right == before.right && len(before.wrong)-len(after.wrong) >= 2 {
			rule, before = prose, after
		}
	}
	open := surroundings(rule, examples, before.wrong)
	for len(rule.Except) < mostExceptions && len(open) > 0 {
		// An exception must be seen in two conversations, or it is only a memory of one.
		best := slices.MaxFunc(open, func(a, b surrounding) int { return len(a.conversations) - len(b.conversations) })
		if len(best.conversations) < 2 {
			break
		}
		open = slices.DeleteFunc(open, func(s surrounding) bool { return strings.Contains(s.text, best.text) })
		if !l.occursInPositive(best.text, examples, fired) {
			rule.Except = append(slices.Clip(rule.Except), best.text)
		}
	}
	return rule
}

// fires is what a rule does on the examples that a learner may see.
type fires struct {
	right int
	wrong []int32
}

func (l *learner) firesOf(rule trigger.KeywordRule, examples []example, among []int32) (f fires) {
	index := indexOf(rule)
	for _, i := range among {
		switch role := l.roles[i]; {
		case role == silent || len(index.Match(nil, examples[i].text)) == 0:
		case role == positive:
			f.right++
		default:
			f.wrong = append(f.wrong, i)
		}
	}
	return f
}

func (l *learner) occursInPositive(phrase string, examples []example, among []int32) bool {
	positives := lists.Keep(among, func(i int32) bool { return l.roles[i] == positive })
	return l.firesOf(trigger.KeywordRule{Keywords: []string{phrase}}, examples, positives).right > 0
}

// A surrounding is a phrase that holds a keyword in a false fire.
type surrounding struct {
	text          string
	conversations map[int]bool
}

func surroundings(rule trigger.KeywordRule, examples []example, wrong []int32) (all []surrounding) {
	index, places := indexOf(rule), map[string]int{}
	for _, i := range wrong {
		e := &examples[i]
		for o := range index.Occurrences(e.text) {
			if !o.Counts {
				continue
			}
			for _, phrase := range around(e.text, o.Span) {
				if _, isKnown := places[phrase]; !isKnown {
					places[phrase] = len(all)
					all = append(all, surrounding{phrase, map[int]bool{}})
				}
				all[places[phrase]].conversations[e.conversation] = true
			}
		}
	}
	return all
}

// around returns a keyword with the word before it, and with the one after. Next to a word
// such as "the", it may still be meant, so that makes no exception.
func around(message string, at trigger.Span) (phrases []string) {
	const reach = 40
	keyword := trigger.Lower(message[at.Start:at.End])
	from := max(at.Start-reach, 0)
	window := strings.ToValidUTF8(message[from:min(at.End+reach, len(message))], " ")
	for p := range phrasesOf(window) {
		added := strings.TrimSuffix(strings.TrimPrefix(p.text, keyword), keyword)
		isApart := strings.Trim(added, joiners) != added || strings.ContainsFunc(added, terms.IsIdeograph)
		if added != p.text && isApart && len(terms.Of(added)) == 1 && len(slices.Collect(terms.Runs(added))) == 1 {
			phrases = append(phrases, p.text)
		}
	}
	return phrases
}
