package inject

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/expand"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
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

	typed string // for one that a message asked for
	span  trigger.Span
}

// Invoke serves the skill tool. A refusal is an [*Error] with the code
// UnknownSkill, NotInvocable, CommandFailed or OverLimit.
func (c *Conversation) Invoke(ctx context.Context, call Call) (Invocation, error) {
	// Commands may take seconds, so they run before the conversation is locked.
	t, err := c.look(ctx)
	if err != nil {
		return Invocation{}, err
	}
	inv, err := t.prepare(call, t.cfg.RunCommand)
	if err != nil {
		c.notify(t.events...)
		return Invocation{}, err
	}
	if _, err = c.update(ctx, t.snap, func(t *turn) error { t.remember(inv); return nil }); err != nil {
		return Invocation{}, err
	}
	return inv.Invocation, nil
}

func (t *turn) prepare(call Call, run CommandRunner) (inv *invocation, err error) {
	defer func() {
		if refusal, ok := errors.AsType[*Error](err); ok {
			t.events = append(t.events, Event{Kind: Refused, Name: call.Name, Detail: string(refusal.Code)})
		}
	}()
	inv = &invocation{by: cmp.Or(call.By, ByModel), session: t.session}
	if inv.by != ByModel && inv.by != ByUser {
		return nil, refuse(BadRequest, "unknown caller %q: use %s or %s", call.By, ByModel, ByUser)
	}
	if err := t.cfg.checkSize("argument text", call.Args); err != nil {
		return nil, err
	}
	if inv.Skill, err = t.resolve(call.Name, inv.by); err != nil {
		return nil, err
	}
	if inv.by == ByUser {
		call.Args = text.Trim(call.Args)
	}
	if err := t.expand(inv, call.Args, run); err != nil {
		return nil, err
	}
	inv.Name, inv.Placement = t.nameOf(inv.Skill), InToolResult
	inv.Text, err = t.render(templates.Invocation, templates.Data{Skills: []templates.Item{t.item(inv.Skill, inv.Body)}})
	if inv.ToolResult = inv.Text; t.cfg.Rules.Invocation.OwnMessage {
		inv.ToolResult, inv.Placement = "Launching skill: "+inv.Name, InOwnMessage
	}
	return inv, err
}

// maxSuggestions bounds the names in the error for an unknown skill.
const maxSuggestions = 500

func (t *turn) resolve(name string, by Caller) (*skill.Skill, error) {
	name = text.Trim(name)
	found := t.candidates(name)
	if len(found) == 0 && t.cfg.Rules.Invocation.Slash {
		found = t.candidates(strings.TrimPrefix(name, "/"))
	}
	switch {
	case len(found) == 0:
		names := t.invocableNames()
		if len(names) > maxSuggestions {
			names = append(names[:maxSuggestions], ellipsis)
		}
		return nil, refuse(UnknownSkill, "There is no skill '%s'. Skills that can be invoked: %s.",
			text.HeadRunes(name, 200), cmp.Or(strings.Join(names, ", "), "none"))
	case by == ByUser && t.cfg.Rules.Invocation.Slash:
		if found[0].DisableUserInvocation {
			return nil, refuse(NotInvocable, "Skill '%s' is for the model alone (user-invocable: false).", name)
		}
		return found[0], nil
	}
	at := slices.IndexFunc(found, func(s *skill.Skill) bool { return !t.hiddenFromModel(s) })
	switch {
	case at >= 0:
		return found[at], nil
	case t.cfg.Rules.Invocation.Slash && found[0].Kind == skill.OnDemand:
		return nil, refuse(NotInvocable, "Skill '%s' cannot be invoked by the model. The user can ask for it with /%[1]s.", name)
	}
	return nil, refuse(NotInvocable, "Skill '%s' cannot be invoked directly. It can only be activated by trigger matching.", name)
}

func (t *turn) expand(inv *invocation, args string, run CommandRunner) (err error) {
	body := strings.ToValidUTF8(inv.Skill.Body, "\uFFFD")
	commands := t.cfg.Rules.Invocation.Commands.Syntax.scan(body)
	// The sum leaves room for a body of any allowed size around the largest message.
	limit := t.cfg.Limits.MessageBytes + len(body) + 1<<20
	values := t.values(inv, args)
	if values != nil && args != "" {
		if surplus := expand.Surplus(body, *values); len(surplus) > 0 {
			inv.Diagnostics = append(inv.Diagnostics, skill.Diagnostic{
				Path: inv.Skill.Source, Code: skill.CodeArgumentsUnused, Severity: skill.Warning,
				Message: fmt.Sprintf("no placeholder takes the arguments from %.80q on, so they are left out", surplus[0]),
				Remedy:  "put a value of several words in quotes, or add $ARGUMENTS to the skill",
			})
		}
	}
	inv.Body, err = expand.Body(body, values, commands, limit, t.commandRunner(inv, commands, run))
	if errors.Is(err, expand.ErrTooLarge) {
		return refuse(OverLimit, "with its arguments filled in, skill '%s' is over the limit of %d bytes; %s", inv.Skill.Name, limit, skill.Raise("message-bytes"))
	}
	return err
}

const sessionVariable = "CLAUDE_SESSION_ID"

func (t *turn) values(inv *invocation, args string) *expand.Values {
	s, style := inv.Skill, t.cfg.Rules.Invocation.Arguments
	if style == NoArguments {
		return nil
	}
	if inv.session == "" && strings.Contains(s.Body, sessionVariable) {
		inv.session = rand.Text()
	}
	v := &expand.Values{Raw: args, Names: s.Arguments, Variables: map[string]string{"CLAUDE_PROJECT_DIR": t.cfg.Workdir}}
	if inv.session != "" {
		v.Variables[sessionVariable] = inv.session
	}
	if s.Source != "" && s.Format != skill.Command {
		v.Variables["CLAUDE_SKILL_DIR"] = folderOf(s)
	}
	maps.Copy(v.Variables, t.cfg.Variables)
	if style == EagerArguments {
		v.Digits, v.InFences, v.Defuse = true, true, true
		return v
	}
	v.Digits = len(s.Arguments) > 0 || s.ArgumentHint != ""
	for _, input := range s.Inputs {
		v.Inputs = append(v.Inputs, input.Name)
	}
	return v
}

// remember makes an invocation part of the conversation.
func (t *turn) remember(inv *invocation) {
	t.session = cmp.Or(t.session, inv.session)
	t.uses = with(t.uses, inv.Name, t.uses[inv.Name]+1)
	if rules := t.cfg.Rules; rules.Compaction.SkillTokens > 0 || rules.Invocation.NoteRepeats {
		sum := sha256.Sum256([]byte(inv.Text))
		latest := invoked{ID: inv.Skill.Key, Name: inv.Name, Digest: hex.EncodeToString(sum[:16])}
		latest.Text, latest.Cut = rules.Compaction.head(inv.Text)
		latest.Text = t.snap.share(latest.ID, latest.Text)
		earlier := slices.DeleteFunc(slices.Clone(t.invoked), func(old invoked) bool {
			inv.Repeated = inv.Repeated || old.ID == latest.ID && old.Digest == latest.Digest
			return old.ID == latest.ID
		})
		t.invoked = append(earlier, latest)
		if inv.Repeated = inv.Repeated && inv.by == ByModel && rules.Invocation.NoteRepeats; inv.Repeated {
			inv.Text = "Skill '" + inv.Name + "' is loaded above, and has not changed."
			inv.ToolResult, inv.Placement = inv.Text, InToolResult
		}
	}
	inv.Tokens = t.cfg.CountTokens(inv.Text)
	t.events = append(append(t.events, inv.events...), Event{Kind: Invoked, Name: inv.Name, Detail: string(inv.by), Tokens: inv.Tokens})
}
