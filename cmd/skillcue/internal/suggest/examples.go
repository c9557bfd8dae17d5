package suggest

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/terms"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/skill"
)

// An example is one message, and what is known of the skills that it should fire.
type example struct {
	text         string
	conversation int
	wanted       []*skill.Skill
	neutral      []*skill.Skill // these may fire or not
	// only, if isJudgingOne is set, is the one skill that the message says anything of.
	only         *skill.Skill
	isJudgingOne bool
	isBackground bool
}

// A role is what an example is to one skill.
type role uint8

const (
	negative role = iota
	positive
	silent // it says nothing
	background
)

func (e *example) roleFor(s *skill.Skill) role {
	switch {
	case slices.Contains(e.wanted, s):
		return positive
	case slices.Contains(e.neutral, s) || e.isJudgingOne && e.only != s:
		return silent
	case e.isBackground:
		return background
	}
	return negative
}

// A collector turns events into examples.
type collector struct {
	byName   map[string]*skill.Skill
	examples []example
	open     map[string]*thread
	threads  int
	unknown  map[string]bool
	skipped  int
	// isLabelled is set once an input has a label or invokes a loaded skill. Until then, no fire is known to be false.
	isLabelled bool
}

// A thread is a conversation so far.
type thread struct {
	number int
	last   int            // its latest example, or -1
	has    []*skill.Skill // what it has brought in, which cannot fire again
}

func newCollector(skills []*skill.Skill) *collector {
	c := &collector{byName: map[string]*skill.Skill{}, open: map[string]*thread{}, unknown: map[string]bool{}}
	for _, s := range skills {
		c.byName[s.Name] = cmp.Or(c.byName[s.Name], s)
	}
	for _, s := range skills {
		for _, name := range []string{s.Alias, s.DeclaredName, path.Base(string(s.ID))} {
			c.byName[name] = cmp.Or(c.byName[name], s)
		}
	}
	delete(c.byName, "")
	return c
}

// named returns the skill that a label or a transcript means, or nil.
func (c *collector) named(name string) *skill.Skill {
	name = strings.TrimPrefix(name, "/")
	return cmp.Or(c.byName[name], c.byName[name[strings.LastIndex(name, ":")+1:]])
}

func (c *collector) all(names []string) (skills []*skill.Skill) {
	for _, name := range names {
		if s := c.named(name); s != nil {
			skills = append(skills, s)
		} else {
			c.unknown[text.HeadRunes(name, 80)] = true
		}
	}
	return skills
}

func (c *collector) read(events iter.Seq2[transcript.Event, error], isBackground bool) error {
	first := len(c.examples)
	for e, err := range events {
		if err != nil {
			return err
		}
		switch e.Kind {
		case transcript.Message:
			c.message(e, isBackground)
		case transcript.Invoke:
			c.invocation(e)
		case transcript.Compact:
			c.threadOf(e).has = nil
		case transcript.Bad:
			c.skipped++
		case transcript.End:
			clear(c.open)
		}
		if e.Last {
			delete(c.open, e.Conversation)
		}
	}
	if isBackground {
		c.asBackground(first)
	}
	return nil
}

// asBackground keeps the examples from first on from teaching what should fire. One that is
// among the inputs too counts there alone.
func (c *collector) asBackground(first int) {
	known := map[string]bool{}
	for _, e := range c.examples[:first] {
		known[e.text] = true
	}
	for i := range c.examples[first:] {
		e := &c.examples[first+i]
		e.neutral, e.wanted = append(e.neutral, e.wanted...), nil
	}
	kept := slices.DeleteFunc(c.examples[first:], func(e example) bool { return known[e.text] })
	c.examples = c.examples[:first+len(kept)]
}

func (c *collector) threadOf(e transcript.Event) *thread {
	th := c.open[e.Conversation]
	if th == nil {
		c.threads++
		th = &thread{number: c.threads, last: -1}
	}
	if e.Conversation != "" {
		c.open[e.Conversation] = th
	}
	return th
}

func (c *collector) message(e transcript.Event, isBackground bool) {
	th := c.threadOf(e)
	x := example{text: e.Text, conversation: th.number, neutral: slices.Clone(th.has), isBackground: isBackground}
	if e.Label != nil {
		x.wanted, x.neutral = c.all(e.Label.Expect), append(x.neutral, c.all(e.Label.Allow)...)
		x.only, x.isJudgingOne = c.named(e.Label.Only), e.Label.Only != "" && !isBackground
		th.has = append(th.has, x.wanted...)
		c.isLabelled = c.isLabelled || !isBackground
	}
	th.last = len(c.examples)
	c.examples = append(c.examples, x)
}

// invocation labels the message before it. Where the user named the skill, only the rest of the
// message shows what it was wanted for.
func (c *collector) invocation(e transcript.Event) {
	th := c.threadOf(e)
	for _, s := range c.all([]string{e.Skill}) {
		th.has = append(th.has, s)
		if th.last < 0 {
			return
		}
		x := &c.examples[th.last]
		if e.ByUser {
			x.text = strings.NewReplacer("/"+e.Skill, "", "$"+e.Skill, "").Replace(x.text)
		}
		if e.ByUser && len(terms.Of(x.text)) < 2 {
			x.neutral = append(x.neutral, s)
		} else if !slices.Contains(x.wanted, s) {
			x.wanted = append(x.wanted, s)
			c.isLabelled = c.isLabelled || !x.isBackground
		}
	}
}
