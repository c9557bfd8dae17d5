package inject

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// Caller says who asks for a skill.
type Caller string

// The callers.
const (
	ByModel Caller = "model"
	ByUser  Caller = "user"
)

// A Call asks for a skill by name.
type Call struct {
	Name string
	Args string // as typed
	By   Caller // ByModel if empty
}

// An Invocation is an invoked skill. Skill has what the host may want to enforce,
// such as AllowedTools.
type Invocation struct {
	Skill *skill.Skill
	Name  string
	Body  string // after arguments and commands

	// Text is Body with its folder note. ToolResult is what the skill tool returns:
	// the same, unless Placement is InOwnMessage.
	Text       string
	ToolResult string
	Placement  Placement
	Tokens     int // of Text
	// Repeated is set when Text is only a note that the model has this very text already.
	Repeated bool

	Diagnostics []skill.Diagnostic // unused arguments, and commands that failed, were cut, or stayed as text
}

// An invocation has been expanded, and is not yet part of the conversation.
type invocation struct {
	Invocation
	by      Caller
	session string
	events  []Event

	expansion Expansion
	lasting   string // the text that a compaction puts back

	mention Mention // for one that a message asked for
	typed   string
}

// Invoke serves the skill tool. A refusal is an [*Error] with the code
// UnknownSkill, NotInvocable, CommandFailed or OverLimit.
func (c *Conversation) Invoke(ctx context.Context, call Call) (Invocation, error) {
	// Commands may take seconds, so they run before the conversation is locked.
	t, err := c.look(ctx)
	if err != nil {
		return Invocation{}, err
	}
	inv, err := t.prepareCall(call)
	if err != nil {
		t.noteRefusal(call.Name, err)
		c.notify(ctx, t.events...)
		return Invocation{}, err
	}
	_, err = c.update(ctx, t.snap, func(t *turn) error {
		t.remember(inv)
		t.result.Placement, t.otherTokens = InToolResult, inv.Tokens
		if inv.Placement == InOwnMessage {
			t.otherTokens += t.cfg.CountTokens(inv.ToolResult)
		}
		return nil
	})
	if err != nil {
		return Invocation{}, err
	}
	return inv.Invocation, nil
}

func (t *turn) noteRefusal(name string, err error) {
	if refusal, ok := errors.AsType[*Error](err); ok {
		t.events = append(t.events, Event{Kind: Refused, Name: name, Detail: string(refusal.Code)})
	}
}

func (t *turn) prepareCall(call Call) (*invocation, error) {
	call.By = cmp.Or(call.By, ByModel)
	if call.By != ByModel && call.By != ByUser {
		return nil, refuse(BadRequest, "unknown caller %q: use %s or %s", call.By, ByModel, ByUser)
	}
	if err := t.cfg.checkSize("argument text", call.Args); err != nil {
		return nil, err
	}
	s, err := t.resolve(call.Name, call.By)
	if err != nil {
		return nil, err
	}
	return t.prepare(s, call, t.cfg.RunCommand)
}

func (t *turn) prepare(s *skill.Skill, call Call, run CommandRunner) (*invocation, error) {
	inv := &invocation{by: call.By, session: t.session}
	inv.Invocation = Invocation{Skill: s, Name: t.nameOf(s), Placement: InToolResult}
	if inv.by == ByUser {
		call.Args = text.Trim(call.Args)
	}
	if err := t.expand(inv, call, run); err != nil {
		return nil, err
	}
	t.session = inv.session // for the next skill of the same message
	render := func(template templates.Name, body string) string {
		item := t.item(s, body)
		item.Note = t.cfg.neutralise(inv.expansion.Note)
		return t.renderItems(template, item)
	}
	inv.Body = inv.expansion.Body
	inv.Text = render(templates.Invocation, inv.Body)
	inv.ToolResult, inv.lasting = inv.Text, inv.Text
	if inv.expansion.Lasting != "" {
		inv.lasting = render(templates.Invocation, inv.expansion.Lasting)
	}
	if t.cfg.Rules.Invocation.OwnMessage {
		inv.ToolResult = render(templates.ToolResult, "")
		inv.Placement = InOwnMessage
	}
	return inv, t.failure
}

// remember makes an invocation part of the conversation.
func (t *turn) remember(inv *invocation) {
	rules := t.cfg.Rules
	t.session = cmp.Or(t.session, inv.session)
	t.uses = with(t.uses, inv.Name, t.uses[inv.Name]+1)
	if rules.Compaction.SkillTokens > 0 || rules.Invocation.NoteRepeats {
		repeated := t.keepText(inv)
		inv.Repeated = repeated && inv.by == ByModel && rules.Invocation.NoteRepeats
	}
	if inv.Repeated {
		note := t.renderItems(templates.RepeatedSkill, t.item(inv.Skill, ""))
		inv.Text, inv.ToolResult, inv.Placement = note, note, InToolResult
	}
	inv.Tokens = t.cfg.CountTokens(inv.Text)
	t.events = append(t.events, inv.events...)
	t.events = append(t.events, Event{Kind: Invoked, Name: inv.Name, Detail: string(inv.by), Tokens: inv.Tokens})
}

// keepText stores the text for a compaction, and reports whether the model has it already.
func (t *turn) keepText(inv *invocation) (repeated bool) {
	sum := sha256.Sum256([]byte(inv.Text))
	latest := invoked{ID: inv.Skill.Key, Name: inv.Name, Digest: hex.EncodeToString(sum[:16])}
	latest.Text, latest.Cut = t.cfg.Rules.Compaction.head(inv.lasting)
	latest.Text = t.snap.share(latest.ID, latest.Text)
	isEarlier := func(old invoked) bool { return old.ID == latest.ID }
	repeated = slices.ContainsFunc(t.invoked, func(i invoked) bool { return isEarlier(i) && i.Digest == latest.Digest })
	t.invoked = append(without(t.invoked, isEarlier), latest)
	return repeated
}
