package inject

import (
	"cmp"
	"fmt"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

// Mentions is an agent's syntax for naming skills in a message, such as $NAME. It
// may be called from many goroutines at once.
type Mentions interface {
	// Possible reports whether the message may name a skill. It runs on every message,
	// and should not allocate.
	Possible(message string) bool
	// Find returns the mentions, in the order in which the agent delivers them.
	Find(message string, skills Roster) []Mention
	// Spell returns what the user types to invoke a skill, and when that counts. Explain
	// puts the rule after "the message invokes it only", as in `if it starts with "/a"`.
	Spell(name string) (typed, rule string)
}

// A Mention is a place in a message that names a skill.
type Mention struct {
	Skill *skill.Skill
	Span  trigger.Span
	Args  string
	// Refusal, if set, is why the agent does not invoke the skill all the same. It
	// becomes a diagnostic.
	Refusal string
}

func (cfg *Config) mayInvoke(message string) bool {
	syntax := cfg.Rules.Invocation.Mentions
	return syntax != nil && syntax.Possible(message)
}

// mentioned prepares the invocations that a message asks for, once for each skill.
func (t *turn) mentioned(message string, run CommandRunner) ([]*invocation, error) {
	if !t.cfg.mayInvoke(message) {
		return nil, nil
	}
	type outcome struct {
		skill   *skill.Skill
		refused bool
	}
	var calls []*invocation
	seen := map[outcome]bool{}
	for _, m := range t.cfg.Rules.Invocation.Mentions.Find(message, Roster{t}) {
		if m.Skill == nil || m.Span.Start < 0 || m.Span.End < m.Span.Start || m.Span.End > len(message) {
			return nil, fmt.Errorf("the profile %q found a mention with no skill, or outside the message", t.cfg.Profile)
		}
		if m.Skill.DisableUserInvocation {
			m.Refusal = cmp.Or(m.Refusal, forModelAlone(t.nameOf(m.Skill)))
		}
		key := outcome{m.Skill, m.Refusal != ""}
		if seen[key] {
			continue
		}
		seen[key] = true
		call, err := t.prepareMention(m, run)
		if err != nil {
			return nil, err
		}
		call.mention, call.typed = m, message[m.Span.Start:m.Span.End]
		calls = append(calls, call)
	}
	return calls, nil
}

func (t *turn) prepareMention(m Mention, run CommandRunner) (*invocation, error) {
	name := t.nameOf(m.Skill)
	if m.Refusal != "" {
		refusal := skill.Diagnostic{Path: m.Skill.Source, Code: skill.CodeNotInvocable, Severity: skill.Warning, Message: m.Refusal}
		return &invocation{
			Invocation: Invocation{Diagnostics: []skill.Diagnostic{refusal}},
			events:     []Event{{Kind: Refused, Name: name, Detail: string(NotInvocable)}},
		}, nil
	}
	call, err := t.prepare(m.Skill, Call{Name: name, Args: m.Args, By: ByUser}, run)
	t.noteRefusal(name, err)
	return call, err
}

func (t *turn) deliverMention(call *invocation) error {
	t.result.Diagnostics = append(t.result.Diagnostics, call.Diagnostics...)
	if call.Skill == nil {
		t.events = append(t.events, call.events...)
		t.refused = append(t.refused, call.mention)
		return nil
	}
	if err := t.remember(call); err != nil {
		return err
	}
	t.markFired(call.Skill.Key)
	t.forgetVersion(call.Skill)
	item := t.item(call.Skill, "")
	item.Trigger, item.Content = t.label(call.typed), call.Text
	block, err := t.render(templates.SlashCommand, templates.Data{Skills: []templates.Item{item}})
	t.record(Fire{Skill: call.Skill, Name: call.Name, Trigger: call.typed, Span: call.mention.Span, Invoked: true}, block)
	if t.cfg.Rules.Invocation.OwnMessage {
		t.result.Placement = InOwnMessage
	}
	t.say(block, Part{Skill: call.Skill, Name: call.Name, Text: call.Text})
	return err
}
