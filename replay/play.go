package replay

import (
	"context"
	"errors"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/trigger"
)

// A thread is a conversation as one project sees it.
type thread struct {
	conv  *skillcue.Conversation // nil while it is as new
	marks []mark
}

// A mark says that a skill came into a conversation.
type mark struct {
	skill *tally
	by    *triggerTally // nil for a recorded invocation
	gone  bool          // a compaction has removed its text
}

// holds reports whether t's text is in the conversation now.
func (th *thread) holds(t *tally) bool {
	return slices.ContainsFunc(th.marks, func(m mark) bool { return m.skill == t && !m.gone })
}

// holdsName reports whether a skill of this name is in the conversation now, and whether /NAME brought it.
func (th *thread) holdsName(name string) (isHeld, isTyped bool) {
	for _, m := range th.marks {
		if m.skill.Name == name && !m.gone {
			isHeld = true
			isTyped = isTyped || m.by != nil && m.by.Cause == BySlash
		}
	}
	return isHeld, isTyped
}

// An arrival is a fire, or a choice of the chooser.
type arrival struct {
	*tally
	cause     Cause
	trigger   string
	span      trigger.Span
	in        trigger.Place // of span
	urlOrCode bool
	tokens    int
}

func (a *arrival) place() trigger.Place {
	if a.cause == ByKeyword && !a.urlOrCode {
		return trigger.InProse
	}
	return a.in
}

// A turn is a message, and the touches and invocations that follow it.
type turn struct {
	message  transcript.Event
	probe    probe     // empty if the message did nothing
	likely   *tally    // what the ranking takes for a miss
	answered bool      // by the chooser
	arrived  []arrival // in order
}

func (p *project) conversation(th *thread) *skillcue.Conversation {
	if th.conv == nil {
		th.conv = p.skills.NewConversation()
	}
	return th.conv
}

// play gives an event to the thread's conversation. It returns what arrived, which
// is valid until the turn ends.
func (p *project) play(ctx context.Context, th *thread, e *transcript.Event, pr *probe) (arrived []arrival, err error) {
	before := len(p.turn.arrived)
	var result skillcue.Result
	switch e.Kind {
	case transcript.Message:
		err = p.message(ctx, th, e, pr)
	case transcript.Invoke:
		err = p.recordedInvocation(ctx, th, e)
	case transcript.Touch:
		result, err = p.conversation(th).TouchInPast(ctx, activity.Access(e.Access), p.touched(e.Path))
	case transcript.Call:
		err = p.recordedCall(ctx, th, e)
	case transcript.Compact:
		result, err = p.conversation(th).Compact(ctx)
		for i := range th.marks {
			th.marks[i].gone = !slices.Contains(result.Restored, th.marks[i].skill.Name)
		}
	}
	p.takeFires(th, e, nil, result.Fired)
	return p.turn.arrived[before:], err
}

func (p *project) message(ctx context.Context, th *thread, e *transcript.Event, pr *probe) error {
	if pr != nil {
		result, err := pr.result, pr.err
		if th.conv == nil {
			th.conv = pr.conv
		} else if pr.conv != nil {
			result, err = th.conv.Message(ctx, e.Text)
		}
		if err != nil {
			return err
		}
		p.takeFires(th, e, pr, result.Fired)
		for ref := range pr.found {
			p.byRule[ref.rule].triggers[ref.keyword].Matches++
		}
		p.takeNearMisses(th, e, pr.near)
		p.turn.probe = *pr
	}
	p.turn.message = *e
	if p.chooser != nil {
		return p.choose(ctx, th, e)
	}
	return nil
}

// recordedCall plays each call by itself. So of the matching calls of one answer, one counts as held.
func (p *project) recordedCall(ctx context.Context, th *thread, e *transcript.Event) error {
	if e.Call == nil {
		return &skillcue.Error{Code: inject.BadRequest, Message: "the event of a call has no Call"}
	}
	hold, err := p.conversation(th).Before(ctx, *e.Call)
	for _, m := range hold.Matches {
		by := p.tallyOf(m.Skill).triggerNamed(m.Trigger, ByCall)
		by.Matches++
		if p.sampler.most > 0 {
			by.calls.add(head(m.Text, contextBytes))
		}
	}
	p.takeFires(th, e, nil, hold.Fired)
	return err
}

func (p *project) takeFires(th *thread, e *transcript.Event, pr *probe, fires []skillcue.Fire) {
	for _, f := range fires {
		a := arrival{tally: p.tallyOf(f.Skill), cause: ByPath, trigger: f.Trigger, span: f.Span, tokens: f.Tokens}
		if f.Invoked {
			a.cause = BySlash
		} else if f.Held {
			a.cause = ByCall
		} else if f.Span.End > 0 {
			at, urlOrCode := pr.locate(a.tally, f.Trigger)
			a.cause, a.span, a.in, a.urlOrCode = ByKeyword, at.Span, at.Place, urlOrCode
		}
		p.fired += a.tokens
		p.take(th, e, a)
	}
}

func (p *project) take(th *thread, e *transcript.Event, a arrival) {
	p.turn.arrived = append(p.turn.arrived, a)
	p.mark(th, a.tally, a.count(e, p.sampler))
}

// maxPaired bounds the marks of one conversation that count as firing together.
const maxPaired = 64

// mark notes that t came into the thread, and counts what is new about that.
func (p *project) mark(th *thread, t *tally, by *triggerTally) {
	if at := slices.IndexFunc(th.marks, func(m mark) bool { return m.skill == t && m.by == by }); at >= 0 {
		th.marks[at].gone = false
		return
	}
	if len(th.marks) == 0 {
		p.reached++
	}
	if by != nil {
		by.Conversations++
	}
	first := func(t *tally) int { return slices.IndexFunc(th.marks, func(m mark) bool { return m.skill == t }) }
	if first(t) < 0 {
		t.Conversations++
		if len(th.marks) >= maxPaired {
			p.unpaired++
		}
		for i := 0; i < len(th.marks) && len(th.marks) < maxPaired; i++ {
			if other := th.marks[i].skill; first(other) == i {
				p.pairs[pairOf(t, other)]++
			}
		}
	}
	th.marks = append(th.marks, mark{skill: t, by: by})
}

func pairOf(a, b *tally) [2]*tally {
	if a.index > b.index {
		a, b = b, a
	}
	return [2]*tally{a, b}
}

func (p *project) takeNearMisses(th *thread, e *transcript.Event, misses []trigger.NearMiss) {
	for i, miss := range misses {
		t := p.byRule[miss.Rule]
		if th.holds(t) || t.leftOut {
			continue
		}
		if i == 0 || misses[i-1].Rule != miss.Rule {
			t.NearMisses++
		}
		t.triggers[miss.Keyword].countMiss(e, miss, p.sampler)
	}
}

func (p *project) recordedInvocation(ctx context.Context, th *thread, e *transcript.Event) error {
	t := p.named(e.Skill)
	if t == nil {
		p.unloadedInvocations.add(head(e.Skill, contextBytes))
		return nil
	}
	t.Invocations++
	// The message may have brought the skill in already, as /NAME or through the chooser.
	isSame := func(a arrival) bool { return a.tally == t && (e.ByUser || a.cause == ByChooser) }
	if slices.ContainsFunc(p.turn.arrived, isSame) {
		return nil
	}
	call := skillcue.Call{Name: t.Name, By: skillcue.ByModel}
	if e.ByUser {
		call.By = skillcue.ByUser
	}
	tokens, err := p.invoke(ctx, th, call)
	if tokens > 0 {
		t.Tokens += tokens
		p.mark(th, t, nil)
	}
	return err
}

// invoke returns the tokens that a call adds: none if these skills refuse it.
func (p *project) invoke(ctx context.Context, th *thread, call skillcue.Call) (tokens int, err error) {
	invocation, err := p.conversation(th).Invoke(ctx, call)
	if _, refused := errors.AsType[*skillcue.Error](err); refused {
		return 0, nil
	}
	p.invoked += invocation.Tokens
	return invocation.Tokens, err
}
