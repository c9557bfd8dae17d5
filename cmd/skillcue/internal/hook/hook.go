// Package hook delivers to an agent what the universal profile would, less what the
// agent's own profile says that it delivers itself.
//
// A [Host] turns an agent's payload into an event, and our text into its reply. The rest
// is the same for all agents: turn.go plays the event, native.go asks the agent's profile,
// memory.go knows what a context holds, hold.go stops a call, and outline.go spares the load where
// nothing can fire. Package relay, which the audit shares, words the text and fits it to the agent's limit.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/relay"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/skill"
)

// Config is what a run needs besides its payload.
type Config struct {
	Host Host
	// Options returns the options for a working folder. Their profile and model are
	// not used, and no command is run whatever they allow.
	Options func(workdir string) (skillcue.Options, error)
	// StateDir holds the sessions; skillcue/AGENT in the user's cache folder if empty.
	StateDir string
	// ProjectDir is where the agent was started, if known. Otherwise the first cwd of a session is.
	ProjectDir string
	Limits     skill.Limits
	// Warn is told of each problem that does not stop the run.
	Warn func(message string)
}

// Run reads one payload, and writes the reply if there is anything to add. After
// an error it has written nothing, and marked nothing as delivered unless it was holding a call.
func Run(ctx context.Context, in io.Reader, out io.Writer, cfg Config) error {
	e, err := readEvent(in, cfg.Host, cfg.Limits.WithDefaults().MessageBytes)
	switch {
	case err != nil || e.kind == ignored:
		return err
	case e.kind == unhandled:
		cfg.Warn(fmt.Sprintf("the event %q is not handled; skillcue hook %s --install sets up the right ones",
			e.name, cfg.Host.Name))
		return nil
	}
	file := openStore(ctx, cfg, e)
	defer file.close()
	st := file.load()
	if st == nil && e.parent != "" {
		st = file.peek(e.parent)
	}
	if st == nil {
		st = &state{Start: absolute(e.cwd, cmp.Or(cfg.ProjectDir, e.cwd)), Contexts: map[string]*memory{}}
	}
	t := &turn{event: e, cfg: cfg, memory: st.enter(e)}
	t.start = st.Start
	if e.kind != prompted && !e.isOfTool() {
		file.save(st) // if the rest fails, the next event still knows that the context is empty
	}
	if e.mute {
		return nil
	}
	text, err := t.run(ctx)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if e.kind == calling {
		// The state goes first: a hold that is not saved would refuse the model for ever.
		file.save(st)
		if text == "" || !file.isKept() {
			return nil
		}
		return encoder.Encode(cfg.Host.deny(e, text))
	}
	// The reply goes first: a failure between the two then repeats a skill, and loses none.
	if text != "" {
		if err := encoder.Encode(cfg.Host.reply(e, text)); err != nil {
			return err
		}
	}
	file.save(st)
	return nil
}

// StandingTokens counts what the hook adds to every context in the working folder of opts, which
// must be absolute: the always-on skills and the catalog that the agent lacks. It keeps no state.
func (h Host) StandingTokens(ctx context.Context, opts skillcue.Options) (tokens int, err error) {
	_, tokens, err = h.rehearse(ctx, opts)
	return tokens, err
}

// Preview plays a new session with a question, whose touches are reads, as [Host.StandingTokens] plays
// its start. It returns the files that the hook delivers or points to, and those that it only lists.
func (h Host) Preview(
	ctx context.Context, opts skillcue.Options, q skillcue.Question,
) (delivered, listed map[string]bool, err error) {
	events := []event{{kind: prompted, typed: q.Message}}
	if h.Hook.HoldsCalls(opts.Workdir, h.Name) {
		events = append(events, event{kind: calling, calls: q.Calls})
	}
	for _, path := range q.Touches {
		read := activity.Call{Access: activity.Read, Paths: []string{path}}
		events = append(events, event{kind: usedTool, calls: []activity.Call{read}})
	}
	pieces, _, err := h.rehearse(ctx, opts, events...)
	delivered, listed = map[string]bool{}, map[string]bool{}
	for _, p := range pieces {
		if p.Listing {
			listed[p.Skill.Source] = true
		} else {
			delivered[p.Skill.Source] = true
		}
	}
	return delivered, listed, err
}

// rehearse plays the start of a session and then events, and returns what the replies hold.
func (h Host) rehearse(ctx context.Context, opts skillcue.Options, events ...event) ([]relay.Piece, int, error) {
	st := &state{Start: opts.Workdir, Contexts: map[string]*memory{}}
	t := &turn{cfg: Config{Host: h, Warn: func(string) {}}, start: st.Start, opts: opts}
	var skills *skillcue.Skills
	tokens := 0
	for _, e := range append([]event{{kind: started}}, events...) {
		e.room, e.model, e.cwd = h.roomFor(e), h.Hook.Model, opts.Workdir
		t.event, t.memory, t.expanded = e, st.enter(e), nil
		t.noteEvent()
		var err error
		if skills == nil {
			skills, err = t.open(ctx, "")
		}
		// What does not fit in the first reply comes with the next.
		for isOpen := err == nil; isOpen; {
			var text string
			text, err = t.answer(ctx, skills)
			tokens += skills.Tokens(text)
			isOpen = text != "" && e.kind == started
		}
		if err != nil {
			return nil, 0, err
		}
	}
	return t.placed, tokens, nil
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
