// Package hook is a Claude Code hook that delivers what the universal profile
// would, less what the claude-code profile says that Claude Code delivers itself.
//
// Each event is played in a new conversation under both profiles. What a context
// already holds is remembered here, since it spans working folders and profiles.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/skill"
)

// Config is what a run needs besides its payload.
type Config struct {
	// Options returns the options for a working folder. Their profile and model are
	// not used, and no command is run whatever they allow.
	Options func(workdir string) (skillcue.Options, error)
	// StateDir holds the sessions; skillcue/claude-code in the user's cache folder if empty.
	StateDir string
	// ProjectDir is where Claude Code was started, if known. Otherwise the first cwd of a session is.
	ProjectDir string
	Limits     skill.Limits
	// Warn is told of each problem that does not stop the run.
	Warn func(message string)
}

// Run reads one payload, and writes the reply if there is anything to add. After
// an error it has written nothing, and marked nothing as delivered.
func Run(ctx context.Context, in io.Reader, out io.Writer, cfg Config) error {
	p, err := readPayload(in, cfg.Limits.WithDefaults().MessageBytes)
	if err != nil {
		return err
	}
	if p.Event != sessionStart && p.Event != promptSubmit && p.Event != postToolUse {
		cfg.Warn(fmt.Sprintf("the event %q is not handled; skillcue hook claude-code --install sets up the right ones", p.Event))
		return nil
	}
	if cfg.StateDir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("cannot keep state: %w", err)
		}
		cfg.StateDir = filepath.Join(cache, "skillcue", "claude-code")
	}
	if p.Event == sessionStart {
		sweep(cfg.StateDir)
	}
	file, err := openStore(ctx, cfg.StateDir, p.Session)
	if err != nil {
		return err
	}
	defer file.close()
	st, err := file.load()
	if err != nil {
		cfg.Warn(fmt.Sprintf("starting afresh, so skills may fire again: %s: %v", file.path, err))
	}
	if st == nil {
		st = &state{Start: p.abs(cmp.Or(cfg.ProjectDir, p.Cwd)), Contexts: map[string]*memory{}}
	}
	t := &turn{payload: p, memory: st.enter(p), start: st.Start, warn: cfg.Warn}
	if p.Event == sessionStart {
		// If the rest fails, the next event still knows that the context is empty.
		if err := file.save(st); err != nil {
			return fmt.Errorf("cannot keep state: %w", err)
		}
	}
	text, err := t.run(ctx, cfg)
	if err != nil {
		return err
	}
	// The reply goes first: a failure between the two then repeats a skill, and loses none.
	if err := reply(out, p.Event, text); err != nil {
		return err
	}
	if err := file.save(st); err != nil {
		cfg.Warn("cannot keep state, so skills may fire again: " + err.Error())
	}
	return nil
}

// enter returns the memory of the payload's context, emptied if the context was.
func (st *state) enter(p *payload) *memory {
	m := st.Contexts[p.Agent]
	switch {
	case m == nil:
		m = &memory{Open: p.Event == sessionStart || p.Agent != ""}
	case p.Event != sessionStart:
	case p.Source == "compact":
		m = &memory{Open: true, Invoked: m.Invoked, Revealers: m.Revealers}
	case p.Source == "startup" || p.Source == "clear":
		m = &memory{Open: true}
	default: // resumed, with its history
		m.Open = true
	}
	if info, err := os.Stat(st.Start); err != nil || !info.IsDir() || p.Event == sessionStart && p.Source == "startup" {
		st.Start = p.Cwd
	}
	if m.Has == nil {
		m.Has = keySet{}
	}
	if m.Listed == nil {
		m.Listed = keySet{}
	}
	st.Contexts[p.Agent] = m
	return m
}

func reply(out io.Writer, event, text string) error {
	if text == "" {
		return nil
	}
	type output struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Output output `json:"hookSpecificOutput"`
	}{output{event, text}})
}
