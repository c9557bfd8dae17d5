package hook

import (
	"context"
	"os"
	"path/filepath"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// This file plays the event under the claude-code profile, and notes in the
// context's memory what Claude Code delivers by itself.

// playNative returns whether Claude Code expands the prompt's /NAME.
func (t *turn) playNative(ctx context.Context) (expands bool, err error) {
	profile := skillcue.ClaudeCode()
	profile.Rules.Compaction = inject.CompactionRules{Rearm: true} // see revealAgain
	skills, err := skillcue.Open(ctx, skillcue.Options{
		Profile: profile, Workdir: t.start, Home: t.opts.Home, Managed: t.opts.Managed, Limits: t.opts.Limits,
	})
	if err != nil {
		return false, err
	}
	for _, skipped := range skills.Loaded().Skipped {
		if skipped.Reason == skill.NotRead && skipped.Cause.Code == "" {
			t.memory.Has[fileKey(skipped.Source)] = true // it holds only comments, meant for people
		}
	}
	conv := skills.NewConversation()
	if t.Cwd != t.start {
		// The instruction files and skills between the two folders are always-on to
		// us. To Claude Code they are nested ones, which come with the first touch.
		below, err := conv.Touch(ctx, filepath.Join(t.Cwd, "_"))
		if err != nil {
			return false, err
		}
		for _, f := range below.Fired {
			if f.Skill.Below != "" {
				t.delivered(f.Skill)
			}
		}
	}
	if err := t.revealAgain(ctx, conv); err != nil {
		return false, err
	}
	results, err := t.play(ctx, conv)
	if err != nil {
		return false, err
	}
	for i, result := range results {
		if len(result.Revealed) > 0 && i < len(t.use.paths) {
			t.memory.Revealers = append(t.memory.Revealers, t.use.paths[i])
		}
		for _, f := range result.Fired {
			expands = expands || f.Invoked
			t.delivered(f.Skill)
		}
	}
	if t.use.skill != "" {
		// A refusal means a bundled skill or a plugin's, which is none of ours.
		if call, err := conv.Invoke(ctx, skillcue.Call{Name: t.use.skill}); err == nil {
			t.delivered(call.Skill)
		}
	}
	prompt, err := conv.System(ctx)
	for _, s := range prompt.AlwaysOn {
		t.delivered(s)
	}
	for _, listing := range prompt.Listed {
		t.memory.Listed.add(listing.Skill)
	}
	return expands, err
}

// revealAgain tells conv of the skills that earlier touches revealed. The rules that
// those touches fire are armed again, since the model may have lost them in a compaction.
func (t *turn) revealAgain(ctx context.Context, conv *skillcue.Conversation) error {
	if len(t.memory.Revealers) == 0 {
		return nil
	}
	for _, path := range t.memory.Revealers {
		if _, err := conv.Touch(ctx, path); err != nil {
			return err
		}
	}
	_, err := conv.Compact(ctx)
	return err
}

func (t *turn) delivered(s *skill.Skill) {
	has := t.memory.Has
	has.add(s)
	if !s.Anonymous {
		return // the same words in another skill's folder may mean other bundled files
	}
	has[textKey(s.Body)] = true
	// Claude Code drops front matter and comments, which are part of a copy's body.
	if data, err := os.ReadFile(s.Source); err == nil {
		if whole, err := text.Decode(data); err == nil {
			has[textKey(whole)] = true
		}
	}
}
