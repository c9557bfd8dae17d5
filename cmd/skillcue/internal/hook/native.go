package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// This file asks the agent's own profile what the agent delivers by itself.

// A step is an event as the agent's profile needs it. One of its fields is set.
type step struct {
	Message    string        `json:"message,omitempty"`
	Call       activity.Call `json:"call,omitzero"`
	Compaction bool          `json:"compaction,omitempty"`
}

// maxUnplayed bounds the steps that wait in the state.
const maxUnplayed = 50

// noteSteps keeps what of the event may make the agent deliver something.
func (t *turn) noteSteps() {
	var steps []step
	if strings.ContainsAny(t.typed, "/@$") {
		steps = append(steps, step{Message: text.HeadBytes(t.typed, maxSavedPrompt)})
	}
	for _, call := range t.calls {
		if len(call.Paths) > 0 || call.Skill != "" {
			steps = append(steps, step{Call: call})
		}
	}
	t.memory.Unplayed = append(t.memory.Unplayed, steps...)
}

func (t *turn) nativeOptions() skillcue.Options {
	return skillcue.Options{
		Profile: t.cfg.Host.Profile, Workdir: t.start, Bundled: true,
		Home: t.opts.Home, Managed: t.opts.Managed, Getenv: t.opts.Getenv, Limits: t.opts.Limits,
	}
}

// openPersonal loads what the agent finds through the user's settings, such as the skills
// of its plugins, where the universal profile does not look.
func (t *turn) openPersonal(ctx context.Context) (*skillcue.Skills, error) {
	opts := t.nativeOptions()
	opts.Profile = audit.AtHome(opts.Profile)
	return skillcue.Open(ctx, opts)
}

// triggeredSources returns a source for each of the skills that has triggers.
func triggeredSources(personal *skillcue.Skills) (sources []skillcue.Source) {
	for _, s := range personal.Loaded().Skills {
		if s.Anonymous || s.Line("triggers", "trigger-patterns", "trigger-before", "paths") == 0 {
			continue
		}
		entry := s.Source
		if s.Format == skill.AgentSkill {
			entry = filepath.Dir(entry)
		}
		sources = append(sources, skillcue.Source{
			Path: filepath.Dir(entry), Only: []string{filepath.Base(entry)}, ID: digest(s.Source), Namespace: s.Plugin,
		})
	}
	return sources
}

// playNative catches up with the agent, and notes in the memory what it has delivered.
func (t *turn) playNative(ctx context.Context) error {
	m := t.memory
	// The agent follows links that the hook would not. This load only tells what not to
	// repeat, and none of its text is delivered.
	opts := t.nativeOptions()
	opts.Unconfined = true
	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return err
	}
	conv, err := skills.Restore(m.Native)
	if err != nil { // there is none yet
		conv = skills.NewConversation()
		if err := t.revealAgain(ctx, conv); err != nil {
			return err
		}
	}
	for i, s := range m.Unplayed {
		parts, err := s.play(ctx, conv)
		if _, refused := errors.AsType[*skillcue.Error](err); err != nil && !refused {
			return err // a refusal means one of the agent's built-in skills, which is none of ours
		}
		if !slices.ContainsFunc(m.Unplayed[i+1:], func(later step) bool { return later.Compaction }) {
			t.noteNative(parts)
		}
		if s.Message != "" && i == len(m.Unplayed)-1 && t.kind == prompted {
			t.expanded = parts
		}
	}
	prompt, err := conv.System(ctx)
	if err != nil {
		return err
	}
	t.noteNative(prompt.Parts)
	t.noteLeftOut(skills.Loaded().Skipped)
	m.Unplayed = nil
	m.Native, err = conv.Save()
	return err
}

// play returns what the model gets.
func (s step) play(ctx context.Context, conv *skillcue.Conversation) (parts []skillcue.Part, err error) {
	var result skillcue.Result
	switch {
	case s.Compaction:
		result, err = conv.Compact(ctx)
	case s.Message != "":
		result, err = conv.Message(ctx, s.Message)
	case s.Call.Skill != "":
		invocation, err := conv.Invoke(ctx, skillcue.Call{Name: s.Call.Skill})
		if err != nil {
			invocation, err = conv.Invoke(ctx, skillcue.Call{Name: s.Call.Skill, By: skillcue.ByUser})
		}
		return []skillcue.Part{{Skill: invocation.Skill}}, err
	}
	parts = result.Parts
	for _, path := range s.Call.Paths {
		result, err = conv.TouchBy(ctx, s.Call.Access, path)
		parts = append(parts, result.Parts...)
	}
	return parts, err
}

func (t *turn) noteNative(parts []skillcue.Part) {
	for _, part := range parts {
		switch s := part.Skill; {
		case s == nil:
		case part.Listed:
			t.memory.Listed.add(s)
		case s.Anonymous:
			t.noteInstructions(s)
		default:
			t.memory.Has.add(s) // the same words in another skill's folder may mean other bundled files
		}
	}
}

// noteInstructions also notes the text, under whatever name the other profile has it.
func (t *turn) noteInstructions(s *skill.Skill) {
	has := t.memory.Has
	has.add(s)
	has[textKey(s.Body)] = true
	t.nativeTexts = append(t.nativeTexts, "\n"+normal(s.Body)+"\n")
	t.nativeFiles = append(t.nativeFiles, s.Source)
	// An agent may drop front matter and comments, which are part of a copy's body.
	if data, err := os.ReadFile(s.Source); err == nil {
		if whole, err := text.Decode(data); err == nil {
			has[textKey(whole)] = true
		}
	}
}

// noteLeftOut keeps the hook from delivering what the user has turned off for the agent.
func (t *turn) noteLeftOut(skipped []skill.Skipped) {
	for _, s := range skipped {
		if s.Reason == skill.Disabled || s.Empty {
			t.memory.Has[fileKey(s.Source)] = true
		}
	}
}
