package cli

import (
	"context"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/skill"
)

// This file tells where the agents in use get something other than a command has shown.

// usedAgents is agentsInUse, or else those that the project's files are named for.
func (f *loadFlags) usedAgents(workdir string) ([]skillcue.Profile, error) {
	project := git.Project(workdir)
	agents, err := f.agentsInUse(project)
	if agents == nil && err == nil {
		agents = audit.Marked(project)
	}
	return agents, err
}

// whose says which profile an answer is for.
type whose struct {
	Profile string `json:"profile"`
	// Differing are the agents in use whose own answer, without a hook, has other files.
	Differing []string `json:"differing_agents,omitempty"`
}

// An outline lists the files of a command's answer, each with its role. It is empty after an error,
// which the command reports where it is its own.
type outline func(context.Context, *skillcue.Skills) []string

// role is an item of an outline. A link counts as the file that it leads to.
func role(s *skill.Skill, as string) string { return fspath.Real(s.Source) + " " + as }

// whoseAnswer asks the agents in use too, unless --profile has chosen one. If the output is text, it
// tells standard error.
func (p *project) whoseAnswer(ctx context.Context, of outline) whose {
	w := whose{Profile: p.Profile().Name}
	if p.flags.profile != "" {
		return w
	}
	opts := p.opts
	opts.AllowCommands = false // they have run once
	under := func(profile skillcue.Profile) (files []string) {
		opts.Profile = profile
		if skills, err := skillcue.Open(ctx, opts); err == nil {
			files = of(ctx, skills)
		}
		return slices.Sorted(slices.Values(files))
	}
	agents, _ := p.flags.usedAgents(opts.Workdir) // the answer does not depend on them, and lint reports the fault
	var shown, names []string
	if len(agents) > 0 {
		shown = under(p.opts.Profile)
	}
	for _, agent := range agents {
		if agent.Name == w.Profile || slices.Equal(shown, under(agent)) {
			continue
		}
		w.Differing, names = append(w.Differing, agent.Name), append(names, agent.Name)
		if audit.HasHook(agent, opts.Workdir) {
			names[len(names)-1] += " without its hook"
		}
	}
	switch {
	case p.json:
	case names == nil:
		p.err.Linef(ui.Faint, "This is for the %s profile.", w.Profile)
	default:
		p.err.Linef(ui.Warn, "This is for the %s profile. It differs for %s: see --profile %s, or skillcue explain.",
			w.Profile, phrase.List(names, len(names)), w.Differing[0])
	}
	return w
}

// printPersonalLosses tells standard error what the user's own files cost the agents in use. These are
// no findings, since lint finds the same on every machine.
func (p *project) printPersonalLosses(ctx context.Context, opts skillcue.Options, agents []skillcue.Profile) error {
	agents = lists.Keep(agents, func(agent skillcue.Profile) bool {
		home := opts
		home.Profile = audit.AtHome(agent)
		own, err := skillcue.Open(ctx, home)
		return err != nil || len(own.Loaded().Skills) > 0
	})
	if len(agents) == 0 {
		return nil
	}
	audits, _, err := audit.Project(ctx, opts, agents...)
	audits = keepDeliveries(audits, func(d audit.Delivery) bool { return d.Personal })
	if len(audit.Losses(audits)) > 0 {
		p.err.Line(ui.Warn, "On this machine, your own files get in the way. With --home DIR, these are findings:")
		p.printLosses(p.err, audits)
	}
	return err
}

func keepDeliveries(audits []audit.Audit, keep func(audit.Delivery) bool) []audit.Audit {
	return lists.Map(audits, func(a audit.Audit) audit.Audit {
		a.Deliveries = lists.Keep(a.Deliveries, keep)
		return a
	})
}
