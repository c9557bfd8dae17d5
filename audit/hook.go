package audit

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/relay"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// This file asks package relay what an agent's hook makes up for.

// HasHook reports whether an agent that starts in workdir finds its hook installed.
func HasHook(agent skillcue.Profile, workdir string) bool {
	return agent.Hook.InstalledIn(workdir, agent.Name) != ""
}

// ForHook returns the profile from which a hook takes its texts. It passes over the skills and rules that
// sync wrote, which may be behind their sources. An AGENTS.md that sync wrote stays, since that is what
// shares one agent's file with all.
func ForHook(universal skillcue.Profile, project string) skillcue.Profile {
	synced, _ := syncfile.Read(project) // a damaged record names no output
	maps.DeleteFunc(synced.Files, func(name string, _ []string) bool {
		_, isInstructions := legacy.InstructionName(path.Base(name))
		return isInstructions
	})
	universal.Rules.TurnFraction = 0 // the hook fits its reply to the agent's own limit
	return WithoutOutputs(universal, synced)
}

// askHook credits an installed hook with what it delivers, and takes the hook out of the remedy for
// what it would not. Each text has its delivery at the same index.
func (j *judge) askHook(ctx context.Context, written []*content, deliveries []Delivery) (err error) {
	hook := j.Profile().Hook
	var texts []relay.Text
	var lacked []*Delivery
	isForOne := false
	for i, t := range written {
		d := &deliveries[i]
		if d.Verdict == Lost && !d.Off && !d.Personal || d.isOnlyListed || d.Unheld {
			files := slices.AppendSeq([]string{t.Source}, maps.Keys(t.copies))
			texts = append(texts, relay.Text{Skill: t.Skill, Files: files, Paths: t.examples()})
			lacked = append(lacked, d)
			isForOne = isForOne || t.named || len(t.Vendors) > 0
		}
	}
	if hook.File == "" || len(texts) == 0 {
		return nil
	}
	// The hook's load differs from the base only in what it makes of one agent's instruction files.
	skills := j.base.Skills
	if j.hook && isForOne {
		type modelKey string
		opts := j.base.opts
		opts.Profile = ForHook(skillcue.Universal(), j.Project())
		opts.Model = cmp.Or(hook.Model, j.Profile().DefaultModel)
		open := func() (*skillcue.Skills, error) { return skillcue.Open(ctx, opts) }
		skills, err = memo.Do(&j.base.asBase, modelKey(opts.Model), open)
		if err != nil {
			return err
		}
	}
	var own []string
	for _, c := range j.held.rules {
		own = append(own, c.Source)
	}
	reaches, err := relay.Forecast(ctx, &j.base.asBase, skills, hook, own, texts)
	for i, reach := range reaches {
		j.noteReach(lacked[i], reach)
	}
	return err
}

// examples returns paths whose touch should bring the text in.
func (t *content) examples() []string {
	if t.Format == skill.CopilotRule && t.Kind == skill.Always { // see asMeant
		return []string{"x"}
	}
	return examples(t.Paths)
}

func (j *judge) noteReach(d *Delivery, reach relay.Reach) {
	agent := j.Profile()
	room := phrase.Number(relay.RoomFor(d.Skill, agent.Hook))
	switch {
	case j.hook && len(d.Skill.TriggerBefore) > 0 && !agent.Hook.HoldsCalls(j.Workdir(), agent.Name):
		d.Cause = "its hook was installed without the event " + agent.Hook.BeforeEvent + ", and so holds no call"
		d.Remedy, d.Faulty, d.Code = hookRemedy(agent.Name, d.Skill), false, ""
		return
	case reach == relay.Sent:
		d.ByHook = j.hook
		return
	case reach == relay.Unsent:
		d.notByHook = "bring it to a folder that the agent reads, since the hook does not deliver it either"
	case d.Skill.Kind == skill.Always:
		d.notByHook = "shorten the always-on texts, since one reply of the hook holds at most " + room + " characters"
	default:
		d.notByHook = "split it, since one reply of the hook holds at most " + room + " characters"
	}
	if reach == relay.Pointed && j.hook {
		d.Cause = "it is too long for the hook, which can only tell the model to read the file"
		d.Faulty, d.Code = false, ""
	}
	switch InstallHook {
	case d.Remedy.Action:
		d.Remedy = byHand(d.notByHook)
	case d.Remedy.Else:
		d.Remedy = d.Remedy.or(Remedy{})
	}
}

// HookRemedy says what to do if no added file can bring the text to the agent.
func (d Delivery) HookRemedy(agent string) Remedy {
	remedy := hookRemedy(agent, d.Skill)
	if remedy.Action == InstallHook && d.notByHook != "" {
		return byHand(d.notByHook)
	}
	return remedy
}
