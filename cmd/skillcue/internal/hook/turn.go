package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// A turn is one event in progress.
type turn struct {
	*payload
	use    toolUse
	memory *memory
	start  string
	opts   skillcue.Options
	warn   func(string)
}

// run returns the text to add to the context, and notes it in the memory.
func (t *turn) run(ctx context.Context, cfg Config) (_ string, err error) {
	t.use, err = t.tool()
	if err != nil {
		return "", err
	}
	skills, err := t.open(ctx, cfg)
	if err != nil {
		return "", err
	}
	fired, err := t.fired(ctx, skills)
	if err != nil {
		return "", err
	}
	var always, catalog []piece
	if t.memory.Open {
		prompt, err := skills.NewConversation().System(ctx)
		if err != nil {
			return "", err
		}
		always, err = alwaysOnPieces(prompt)
		if err != nil {
			return "", err
		}
		catalog = catalogPieces(prompt)
	}
	dropKnown := func() (left int) {
		fired, always, catalog = slices.DeleteFunc(fired, t.knows), slices.DeleteFunc(always, t.knows), slices.DeleteFunc(catalog, t.knows)
		return len(fired) + len(always) + len(catalog)
	}
	// Most prompts end here. A touch or a /NAME goes on, since what Claude Code
	// delivers for it now may be what we would fire later.
	mayDeliver := len(t.use.paths) > 0 || t.use.skill != "" || strings.HasPrefix(text.Trim(t.Prompt), "/") || strings.Contains(t.Prompt, "@")
	if dropKnown() == 0 && !mayDeliver {
		return "", nil
	}
	expands, err := t.playNative(ctx)
	if err != nil {
		return "", err
	}
	fired = slices.DeleteFunc(fired, func(p piece) bool { return expands && p.asked })
	dropKnown()
	return t.deliver(fired, always, catalog), nil
}

func (t *turn) open(ctx context.Context, cfg Config) (_ *skillcue.Skills, err error) {
	workdir := t.Cwd
	if fspath.Within(t.start, t.Cwd) && !git.IsRoot(git.Project(t.Cwd)) {
		workdir = t.start // with no repository to climb to, a cd would lose the project's skills
	}
	t.opts, err = cfg.Options(workdir)
	if err != nil {
		return nil, err
	}
	opts := t.opts
	opts.Workdir, opts.Profile, opts.Model = workdir, skillcue.Universal(), skillcue.ClaudeCode().DefaultModel
	opts.Profile.Rules.Touch.Mentions = true // Claude Code reads an @file with no tool call
	opts.AllowCommands, opts.RunCommand, opts.Templates = false, nil, nil
	opts.Variables = map[string]string{"CLAUDE_SESSION_ID": t.Session, "CLAUDE_PROJECT_DIR": t.start}
	skills, err := skillcue.Open(ctx, opts)
	if err == nil && t.Event == sessionStart {
		t.report(skills.Loaded().Diagnostics)
	}
	return skills, err
}

func (t *turn) report(diagnostics []skill.Diagnostic) {
	const most = 5
	diagnostics = slices.DeleteFunc(slices.Clone(diagnostics), func(d skill.Diagnostic) bool { return d.Severity == skill.Info })
	for _, d := range diagnostics[:min(len(diagnostics), most)] {
		t.warn(d.String())
	}
	if len(diagnostics) > most {
		t.warn(fmt.Sprintf("and %d more; see skillcue lint", len(diagnostics)-most))
	}
}

// play gives the event's prompt or touches to a conversation.
func (t *turn) play(ctx context.Context, conv *skillcue.Conversation) ([]skillcue.Result, error) {
	if t.Event == promptSubmit {
		result, err := conv.Message(ctx, t.Prompt)
		return []skillcue.Result{result}, err
	}
	touch := conv.Touch
	if t.use.fromShell {
		touch = conv.TouchFromShell
	}
	var results []skillcue.Result
	for _, path := range t.use.paths {
		result, err := touch(ctx, path)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// fired returns what the event fires in a new conversation. For a compaction, that
// is the skills that the user had invoked, newest first.
func (t *turn) fired(ctx context.Context, skills *skillcue.Skills) ([]piece, error) {
	var pieces []piece
	if t.Event == sessionStart && t.Source == "compact" {
		for _, inv := range slices.Backward(t.memory.Invoked) {
			result, err := skills.NewConversation().Message(ctx, inv.Prompt)
			if err != nil {
				return nil, err
			}
			if len(result.Fired) > 0 && result.Fired[0].Invoked {
				pieces = append(pieces, restoredPiece(result.Fired[0]))
			}
		}
	}
	results, err := t.play(ctx, skills.NewConversation())
	for _, result := range results {
		t.report(result.Diagnostics)
		for _, f := range result.Fired {
			pieces = append(pieces, firedPiece(f))
		}
	}
	return pieces, err
}

func (t *turn) knows(p piece) bool {
	if p.listing {
		return t.memory.ListedUnits >= maxCatalogUnits || t.memory.Listed.holds(p.skill) || t.memory.Has.holds(p.skill)
	}
	return !p.asked && t.memory.Has.holds(p.skill)
}

// maxCatalogUnits bounds the catalog of one context, which arrives over several events.
const maxCatalogUnits = 3 * maxUnits

// deliver fits the pieces into one reply, and remembers only those that got in.
func (t *turn) deliver(fired, always, catalog []piece) string {
	page := newPage()
	for _, tier := range [][]piece{fired, always, catalog} {
		placed, omitted := page.fit(slices.DeleteFunc(tier, t.knows))
		for _, p := range placed {
			t.remember(p)
		}
		if len(omitted) == 0 {
			continue
		}
		var names []string
		for _, p := range omitted[:min(len(omitted), 10)] {
			names = append(names, p.skill.Name)
		}
		when := "with the next event"
		if omitted[0].frame == (frame{}) {
			when = "when they next match"
		} else if omitted[0].listing && t.memory.ListedUnits >= maxCatalogUnits {
			when = "only by a trigger, for the catalog is full"
		}
		t.warn(fmt.Sprintf("%d more did not fit in Claude Code's %d characters, and come %s: %s",
			len(omitted), maxUnits, when, strings.Join(names, ", ")))
	}
	return page.String()
}

func (t *turn) remember(p piece) {
	m := t.memory
	if p.listing {
		m.Listed.add(p.skill)
		m.ListedUnits += text.Units(p.whole)
		return
	}
	m.Has.add(p.skill)
	if p.asked {
		m.Invoked = slices.DeleteFunc(m.Invoked, func(inv invocation) bool { return inv.Name == p.skill.Name })
		// Arguments past the size of a reply could not be put back anyway.
		m.Invoked = append(m.Invoked, invocation{p.skill.Name, text.HeadUnits(t.Prompt, maxUnits)})
	}
}
