package inject

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

// Message takes what the user typed, and returns the text to append to it: the
// skills whose keywords it holds, each once a conversation, and the skill that it
// invokes with /NAME. It allocates nothing when nothing matches.
func (c *Conversation) Message(ctx context.Context, message string) (Result, error) {
	cfg, snap := &c.lib.cfg, c.lib.current.Load()
	if err := cfg.checkSize("message", message); err != nil {
		return Result{}, err
	}
	matches := snap.keywords.Match(nil, message)
	_, _, isSlash := cfg.slash(message)
	if len(matches) == 0 && !isSlash && !cfg.mentions(message) && !c.load().hasNews(snap) {
		return Result{Placement: InUserMessage}, ctx.Err()
	}
	var call *invocation
	if isSlash {
		t, err := c.lib.begin(ctx, snap, c.load())
		if err != nil {
			return Result{}, err
		}
		if call, err = t.slashCall(message, cfg.RunCommand); err != nil {
			c.notify(t.events...)
			return Result{}, err
		}
	}
	return c.update(ctx, snap, func(t *turn) error { return t.message(message, matches, call) })
}

// Preview returns what Message would, but changes no state, runs no command and
// tells the observer nothing.
func (c *Conversation) Preview(ctx context.Context, message string) (Result, error) {
	t, err := c.look(ctx)
	if err == nil {
		err = t.preview(message)
	}
	if err != nil {
		return Result{}, err
	}
	return t.finish(), nil
}

func (t *turn) preview(message string) error {
	if err := t.cfg.checkSize("message", message); err != nil {
		return err
	}
	call, err := t.slashCall(message, nil)
	if err != nil {
		return err
	}
	return t.message(message, t.snap.keywords.Match(nil, message), call)
}

func (cfg *Config) checkSize(what, s string) error {
	if len(s) > cfg.Limits.MessageBytes {
		return refuse(OverLimit, "the %s has %d bytes, over the limit of %d; %s", what, len(s), cfg.Limits.MessageBytes, skill.Raise("message-bytes"))
	}
	return nil
}

func (t *turn) message(message string, matches []trigger.KeywordMatch, call *invocation) error {
	t.result.Placement = InUserMessage
	if err := t.announce(); err != nil {
		return err
	}
	if call != nil {
		if err := t.deliverSlash(call); err != nil {
			return err
		}
	}
	var fires []Fire
	for _, m := range matches {
		if s := t.snap.keyworded[m.Rule]; t.canFire(s) {
			t.markFired(s.Key)
			fires = append(fires, Fire{Skill: s, Name: s.Name, Trigger: s.Triggers[m.Keyword], Span: m.Span})
		}
	}
	if err := t.fire(templates.KeywordInfo, fires); err != nil {
		return err
	}
	if t.cfg.mentions(message) {
		return t.touchMentions(message)
	}
	return nil
}

func (t *turn) canFire(s *skill.Skill) bool {
	return !t.fired.has(s.Key) && !t.repeatsAlwaysOn(s) && t.chosen(s) && !t.gated(s)
}

// repeatsAlwaysOn reports whether s is a rule, or its import, whose file is always-on as well.
func (t *turn) repeatsAlwaysOn(s *skill.Skill) bool { return s.Anonymous && t.snap.always[s.Key] }

// fire renders the fires and adds them to the result.
func (t *turn) fire(name templates.Name, fires []Fire) error {
	if len(fires) == 0 {
		return nil
	}
	var all string
	for _, f := range fires {
		var err error
		if all, err = t.block(name, f); err != nil {
			return err
		}
		t.record(f, all)
	}
	// A template may write something once around all the skills.
	if len(fires) > 1 {
		var err error
		if all, err = t.renderFires(name, fires...); err != nil {
			return err
		}
	}
	t.say(all)
	return nil
}

func (t *turn) record(f Fire, block string) {
	f.Text, f.Tokens = block, t.cfg.CountTokens(block)
	t.result.Fired = append(t.result.Fired, f)
	if !f.Invoked {
		t.events = append(t.events, Event{Kind: Fired, Name: f.Name, Detail: f.Trigger, Tokens: f.Tokens})
	}
}

// slash returns the span of a leading /NAME, and what follows it.
func (cfg *Config) slash(message string) (span trigger.Span, args string, ok bool) {
	rest := message
	if cfg.Rules.Invocation.TrimMessage {
		rest = strings.TrimLeftFunc(message, text.IsSpace)
	}
	if !cfg.Rules.Invocation.Slash || !strings.HasPrefix(rest, "/") {
		return span, "", false
	}
	span = trigger.Span{Start: len(message) - len(rest), End: len(message)}
	if end := strings.IndexFunc(rest, text.IsSpace); end >= 0 {
		span.End = span.Start + end
	}
	return span, message[span.End:], true
}

// slashCall prepares the invocation that a message asks for, or returns nil. A
// first word that names no skill may be a path, or a command of the host's.
func (t *turn) slashCall(message string, run CommandRunner) (*invocation, error) {
	span, args, ok := t.cfg.slash(message)
	if !ok {
		return nil, nil
	}
	name := message[span.Start+1 : span.End]
	for _, longer := range t.snap.spaced {
		rest, ok := strings.CutPrefix(message[span.Start+1:], longer)
		if next, _ := utf8.DecodeRuneInString(rest); ok && len(longer) > len(name) && (rest == "" || text.IsSpace(next)) {
			name, args, span.End = longer, rest, len(message)-len(rest)
		}
	}
	if len(t.candidates(name)) == 0 {
		return nil, nil
	}
	call, err := t.prepare(Call{Name: name, Args: args, By: ByUser}, run)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Code == NotInvocable {
		return &invocation{events: t.events, Invocation: Invocation{Diagnostics: []skill.Diagnostic{{
			Path: t.candidates(name)[0].Source, Code: skill.CodeNotInvocable, Severity: skill.Warning, Message: refusal.Message,
		}}}}, nil
	}
	if err == nil {
		call.span, call.typed = span, "/"+name
	}
	return call, err
}

func (t *turn) deliverSlash(call *invocation) error {
	t.result.Diagnostics = append(t.result.Diagnostics, call.Diagnostics...)
	if call.Skill == nil {
		t.events = append(t.events, call.events...)
		return nil
	}
	t.remember(call)
	t.markFired(call.Skill.Key)
	item := t.item(call.Skill, "")
	item.Trigger, item.Content = t.label(call.typed), call.Text
	block, err := t.render(templates.SlashCommand, templates.Data{Skills: []templates.Item{item}})
	t.record(Fire{Skill: call.Skill, Name: call.Name, Trigger: call.typed, Span: call.span, Invoked: true}, block)
	t.say(block)
	if t.cfg.Rules.Invocation.OwnMessage {
		t.result.Placement = InOwnMessage
	}
	return err
}

var mention = regexp.MustCompile(`(?:^|\s)@(?:"([^"\n]+)"|([^\s#]+))`)

// maxMentions bounds the look-ups on disk that one message can cause.
const maxMentions = 256

func (cfg *Config) mentions(message string) bool {
	return cfg.Rules.Touch.Mentions && strings.Contains(message, "@")
}

func (t *turn) touchMentions(message string) error {
	mentions := mention.FindAllStringSubmatch(message, maxMentions+1)
	if len(mentions) > maxMentions {
		mentions = mentions[:maxMentions]
		t.report(skill.Diagnostic{
			Code: skill.CodeOverLimit, Severity: skill.Warning, Remedy: "name the other files in a further message",
			Message: fmt.Sprintf("only the first %d words that start with @ were tried as files, so rules for the others did not fire", maxMentions),
		})
	}
	for _, m := range mentions {
		path := m[1] + strings.TrimRight(m[2], ".,;:!?)")
		if !filepath.IsAbs(path) {
			path = filepath.Join(t.cfg.Workdir, path)
		}
		if _, isFile := t.snap.source.Resolve(path); isFile {
			if err := t.touch(path, true); err != nil {
				return err
			}
		}
	}
	return nil
}
