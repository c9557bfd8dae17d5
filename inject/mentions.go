package inject

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/text"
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
			return nil, fmt.Errorf("the profile %q found a mention with no skill, or outside the message",
				t.cfg.Profile)
		}
		if m.Skill.DisableUserInvocation {
			m.Refusal = cmp.Or(m.Refusal, fmt.Sprintf(forModelAlone, t.nameOf(m.Skill)))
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
		refused := &invocation{events: []Event{{Kind: Refused, Name: name, Detail: string(NotInvocable)}}}
		refused.Diagnostics = []skill.Diagnostic{
			{Path: m.Skill.Source, Code: skill.CodeNotInvocable, Severity: skill.Warning, Message: m.Refusal},
		}
		return refused, nil
	}
	call, err := t.prepare(m.Skill, Call{Name: name, Args: m.Args, By: ByUser}, run)
	t.noteRefusal(name, err)
	return call, err
}

func (t *turn) deliverMention(call *invocation) {
	t.result.Diagnostics = append(t.result.Diagnostics, call.Diagnostics...)
	if call.Skill == nil {
		t.events = append(t.events, call.events...)
		t.refused = append(t.refused, call.mention)
		return
	}
	t.remember(call)
	t.markFired(call.Skill.Key)
	t.forgetVersion(call.Skill)
	item := t.item(call.Skill, "")
	item.Trigger, item.Content = t.label(call.typed), call.Text
	block := t.renderItems(templates.SlashCommand, item)
	fire := Fire{Skill: call.Skill, Name: call.Name, Trigger: call.typed, Span: call.mention.Span, Invoked: true}
	t.record(fire, block)
	if t.cfg.Rules.Invocation.OwnMessage {
		t.result.Placement = InOwnMessage
	}
	t.addBlock(block, Part{Skill: call.Skill, Name: call.Name, Text: call.Text})
}

// mentions returns the syntax in force, or nil if the user cannot name a skill.
func (r InvocationRules) mentions() Mentions {
	if r.Mentions == nil && r.Slash {
		return leadingSlash{trim: r.LooseSlash}
	}
	return r.Mentions
}

// leadingSlash is the built-in syntax: /NAME starts the message, and the rest is its
// arguments. A first word that names no skill may be a path, or a command of the host's.
type leadingSlash struct {
	trim bool // white space may come first
}

func (s leadingSlash) fromSlash(message string) string {
	if s.trim {
		return strings.TrimLeftFunc(message, text.IsSpace)
	}
	return message
}

func (s leadingSlash) Possible(message string) bool {
	return strings.HasPrefix(s.fromSlash(message), "/")
}

func (s leadingSlash) Find(message string, skills Roster) []Mention {
	rest := s.fromSlash(message)[1:]
	name := rest
	if end := strings.IndexFunc(rest, text.IsSpace); end >= 0 {
		name = rest[:end]
	}
	for _, longer := range skills.turn.snap.spaced {
		after, ok := strings.CutPrefix(rest, longer)
		next, _ := utf8.DecodeRuneInString(after)
		if ok && len(longer) > len(name) && (after == "" || text.IsSpace(next)) {
			name = longer
		}
	}
	found := skills.Named(name)
	if len(found) == 0 {
		return nil
	}
	start := len(message) - len(rest)
	span := trigger.Span{Start: start - 1, End: start + len(name)}
	return []Mention{{Skill: found[0], Span: span, Args: rest[len(name):]}}
}

func (leadingSlash) Spell(name string) (typed, rule string) {
	return "/" + name, fmt.Sprintf("if its first word is exactly %q", "/"+name)
}
