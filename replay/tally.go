package replay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A tally is a [Skill] that is being counted.
type tally struct {
	Skill
	skill *skill.Skill
	index int // in the project's tallies
	rule  int // in the matcher, if it has keywords

	inPrompt   bool // its whole body is in the system prompt
	listed     bool // it is in the catalog
	leftOut    bool // the selection does not have it
	needsModel bool // the model's choice is the usual way in
	isTooNew   bool // it came after the conversations that could have used it

	triggers []*triggerTally // its keywords first, by their index
}

type triggerTally struct {
	Trigger
	elsewhere []Sample // in a URL or code
	misses    []*missTally
	calls     counter // the commands, paths or tools that it matched
}

type missTally struct {
	NearMiss
	forms counter
}

func newTally(s *skill.Skill, index, bodyTokens int) *tally {
	t := &tally{skill: s, index: index, Skill: Skill{
		Name: s.Name, DeclaredName: s.DeclaredName, ID: s.ID, Kind: s.Kind, Source: s.Source, BodyTokens: bodyTokens,
	}}
	declared, cause := keywordsOf(s), ByKeyword
	if s.Kind == skill.Path {
		declared, cause = s.Paths, ByPath
	}
	for _, text := range declared {
		t.triggers = append(t.triggers, &triggerTally{Trigger: Trigger{Text: text, Cause: cause}})
	}
	for _, pattern := range s.TriggerBefore {
		t.triggerNamed(pattern, ByCall)
	}
	return t
}

// triggerNamed returns the counts of a trigger, which are new if it has none yet.
func (t *tally) triggerNamed(text string, cause Cause) *triggerTally {
	// A typed /NAME may be a declared keyword too, but a tool's name is no keyword.
	isSame := func(by *triggerTally) bool { return by.Text == text && (by.Cause == ByCall) == (cause == ByCall) }
	at := slices.IndexFunc(t.triggers, isSame)
	if at < 0 {
		at = len(t.triggers)
		t.triggers = append(t.triggers, &triggerTally{Trigger: Trigger{Text: strings.Clone(text), Cause: cause}})
	}
	return t.triggers[at]
}

// keywordsOf returns the keywords and then the patterns, as the matcher numbers them.
func keywordsOf(s *skill.Skill) []string { return slices.Concat(s.Triggers, s.TriggerPatterns) }

// count adds the arrival to its skill, and returns the trigger that it belongs to.
func (a *arrival) count(e *transcript.Event, samples sampler) *triggerTally {
	by := a.triggerNamed(a.trigger, a.cause)
	by.Fires++
	by.Tokens += a.tokens
	a.Tokens += a.tokens
	if a.cause == ByChooser {
		a.Chosen++
	} else {
		a.Fires++
	}
	list := &by.Samples
	if a.urlOrCode {
		by.URLOrCode++
		a.URLOrCode++
		a.URLOrCodeTokens += a.tokens
		list = &by.elsewhere
	}
	samples.add(list, e, a.span, a.in)
	return by
}

func (t *triggerTally) countMiss(e *transcript.Event, miss trigger.NearMiss, samples sampler) {
	at := slices.IndexFunc(t.misses, func(m *missTally) bool { return m.Kind == miss.Kind })
	if at < 0 {
		at, t.misses = len(t.misses), append(t.misses, &missTally{NearMiss: NearMiss{Kind: miss.Kind}})
	}
	m := t.misses[at]
	m.Messages++
	samples.add(&m.Samples, e, miss.Span, "")
	// A longer word is the message's own text. The other forms only respell the keyword.
	if form := trigger.Lower(e.Text[miss.Span.Start:miss.Span.End]); miss.Kind != trigger.MissInsideWord {
		m.forms.add(strings.Join(strings.Fields(form), " "))
	} else if samples.most > 0 {
		m.forms.add(form)
	}
}

// A counter counts strings: the first maxCounted different ones, and all others as one.
type counter struct {
	counts    map[string]*int
	uncounted int
}

const maxCounted = 1000

func (c *counter) add(text string) {
	switch n := c.counts[text]; {
	case n != nil:
		*n++
	case len(c.counts) == maxCounted:
		c.uncounted++
	default:
		if c.counts == nil {
			c.counts = map[string]*int{}
		}
		c.counts[strings.Clone(text)] = new(1)
	}
}

// top returns the most common.
func (c *counter) top(most int) []Count {
	var counts []Count
	for text, n := range c.counts {
		counts = append(counts, Count{text, *n})
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Text, b.Text)) })
	return lists.Head(counts, most)
}
