package inject

import (
	"context"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

// Message takes what the user typed, and returns the text to append to it: the
// skills whose keywords it holds, each once a conversation, and the skills that it
// invokes by name, as with /NAME. It allocates nothing when nothing matches.
func (c *Conversation) Message(ctx context.Context, message string) (Result, error) {
	snap := c.lib.current.Load()
	cfg := snap.cfg
	if err := cfg.checkSize("message", message); err != nil {
		return Result{}, err
	}
	matches := snap.keywords.matcher.Match(nil, message)
	mayInvoke := cfg.mayInvoke(message)
	if len(matches) == 0 && !mayInvoke && !cfg.mayMentionFiles(message) && c.load().isQuiet(snap) {
		return Result{Placement: InUserMessage}, ctx.Err()
	}
	var calls []*invocation
	if mayInvoke {
		t, err := snap.begin(ctx, c.load())
		if err != nil {
			return Result{}, err
		}
		calls, err = t.mentioned(message, t.cfg.RunCommand)
		if err != nil {
			c.notify(ctx, t.events...)
			return Result{}, err
		}
	}
	return c.update(ctx, snap, func(t *turn) error { return t.message(message, matches, calls) })
}

// Preview returns what Message would, but changes no state, runs no command and
// tells the observer nothing.
func (c *Conversation) Preview(ctx context.Context, message string) (Result, error) {
	t, err := c.lib.current.Load().run(ctx, c.load(), func(t *turn) error { return t.preview(message) })
	if err != nil {
		return Result{}, err
	}
	return t.finish(), nil
}

func (t *turn) preview(message string) error {
	if err := t.cfg.checkSize("message", message); err != nil {
		return err
	}
	calls, err := t.mentioned(message, nil)
	if err != nil {
		return err
	}
	return t.message(message, t.snap.keywords.matcher.Match(nil, message), calls)
}

func (cfg *Config) checkSize(what, s string) error {
	if len(s) > cfg.Limits.MessageBytes {
		return refuse(OverLimit, "the %s has %d bytes, over the limit of %d; %s",
			what, len(s), cfg.Limits.MessageBytes, skill.Raise("message-bytes"))
	}
	return nil
}

func (t *turn) message(message string, matches []trigger.KeywordMatch, calls []*invocation) error {
	t.result.Placement = InUserMessage
	if err := t.announce(); err != nil {
		return err
	}
	for _, call := range calls {
		t.deliverMention(call)
	}
	fires := t.addKeywordFires(nil, t.snap.keywords, matches)
	if revealed := t.nestedKeywords; revealed != nil {
		fires = t.addKeywordFires(fires, revealed, revealed.matcher.Match(nil, message))
	}
	t.fire(templates.KeywordInfo, fires)
	if t.cfg.mayMentionFiles(message) {
		return t.touchMentions(message)
	}
	return nil
}

// isQuiet reports whether a message that holds none of the snapshot's keywords has nothing to add.
func (st *state) isQuiet(snap *snapshot) bool {
	staleFolders := len(st.folders) > 0 && st.generation != snap.generation
	return !st.mayHaveUpdates(snap) && st.nestedKeywords == nil && !staleFolders
}

func (t *turn) addKeywordFires(fires []Fire, set *keywordSet, matches []trigger.KeywordMatch) []Fire {
	for _, m := range matches {
		if s := set.skills[m.Rule]; t.canFire(s) {
			t.markFired(s.Key)
			fires = append(fires, Fire{Skill: s, Name: t.nameOf(s), Trigger: s.Trigger(m.Keyword), Span: m.Span})
		}
	}
	return fires
}

func (t *turn) canFire(s *skill.Skill) bool {
	return !t.fired.has(s.Key) && !t.repeatsAlwaysOn(s) && t.chosen(s) && !t.gated(s)
}

// repeatsAlwaysOn reports whether s is a rule, or its import, whose file is always-on as well.
func (t *turn) repeatsAlwaysOn(s *skill.Skill) bool { return s.Anonymous && t.snap.always[s.Key] }

// fire renders the fires and adds them to the result.
func (t *turn) fire(name templates.Name, fires []Fire) {
	fires, over := t.fitFires(name, fires)
	var all string
	for _, f := range fires {
		r := t.block(name, f)
		t.record(f, r.block)
		t.noteVersion(f.Skill)
		t.result.Parts = append(t.result.Parts, Part{Skill: f.Skill, Name: f.Name, Text: r.body})
		all = r.block
	}
	if len(fires) > 1 { // a template may write something once around all the skills
		items := make([]templates.Item, len(fires))
		for i, f := range fires {
			items[i] = t.firedItem(f)
		}
		all = t.renderItems(name, items...)
	}
	t.addBlock(all)
	t.offer(over)
}

func (t *turn) record(f Fire, block string) {
	f.Text, f.Tokens = block, t.cfg.CountTokens(block)
	t.result.Fired = append(t.result.Fired, f)
	if !f.Invoked {
		t.events = append(t.events, Event{Kind: Fired, Name: f.Name, Detail: f.Trigger, Tokens: f.Tokens})
	}
}
