package inject

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// A Hold says which tool calls of one answer must not run. The first held call gets Text
// as its result, and each later one gets Note.
type Hold struct {
	Result
	Held []bool // for each call
	Note string // empty unless a call is held
	// Matches are all that matched, by call, whether or not the skill was there already.
	Matches []CallMatch
}

// A CallMatch says that a pattern of a skill's trigger-before matches a call.
type CallMatch struct {
	Call    int // its index
	Skill   *skill.Skill
	Trigger string // the pattern as written
	Text    string // the first command or path that it matches, or the tool's name
}

// Before takes the tool calls of one answer of the model, before any of them runs. It holds
// each call that matches the trigger-before of a skill that the model does not have yet. The
// skill then counts as fired, so the same call runs when the model makes it again.
func (c *Conversation) Before(ctx context.Context, calls ...activity.Call) (Hold, error) {
	var hold Hold
	result, err := c.update(ctx, c.lib.current.Load(), func(t *turn) (err error) {
		hold, err = t.holdCalls(calls)
		return err
	})
	if err != nil {
		return Hold{}, err
	}
	hold.Result = result
	return hold, nil
}

// PreviewBefore returns what Before would, but changes no state and tells the observer nothing.
func (c *Conversation) PreviewBefore(ctx context.Context, calls ...activity.Call) (Hold, error) {
	var hold Hold
	t, err := c.lib.current.Load().run(ctx, c.load(), func(t *turn) (err error) {
		hold, err = t.holdCalls(calls)
		return err
	})
	if err != nil {
		return Hold{}, err
	}
	hold.Result = t.finish()
	return hold, nil
}

func (t *turn) holdCalls(calls []activity.Call) (Hold, error) {
	t.result.Placement = InToolResult
	hold := Hold{Held: make([]bool, len(calls))}
	var fires []Fire
	arrives := map[skill.ID]bool{}
	for i, call := range calls {
		matches, err := t.matchCall(call)
		if err != nil {
			return Hold{}, err
		}
		for _, m := range matches {
			m.Call = i
			if s := m.Skill; t.canFire(s) && !t.inPrompt(s) && !t.hasInvoked(s) {
				t.markFired(s.Key)
				arrives[s.Key] = true
				fires = append(fires, Fire{Skill: s, Name: t.nameOf(s), Trigger: m.Trigger, Held: true})
			}
			hold.Held[i] = hold.Held[i] || arrives[m.Skill.Key]
			hold.Matches = append(hold.Matches, m)
		}
		if errors.Is(call.Fault, activity.ErrOverLimit) {
			t.report(skill.Diagnostic{
				Code: skill.CodeOverLimit, Severity: skill.Warning, Remedy: "split the line",
				Message: fmt.Sprintf("the commands of call %d were not matched: %v", i+1, call.Fault),
			})
		}
	}
	if fires != nil {
		t.fire(templates.HeldCall, fires)
		hold.Note = t.renderItems(templates.HeldCall)
		later := len(without(hold.Held, func(isHeld bool) bool { return !isHeld })) - 1
		t.otherTokens = later * t.cfg.CountTokens(hold.Note)
	}
	return hold, nil
}

// hasInvoked reports whether the model has the whole text of s from an invocation.
func (t *turn) hasInvoked(s *skill.Skill) bool {
	return slices.ContainsFunc(t.invoked, func(i invoked) bool { return i.ID == s.Key && i.Digest != "" })
}
