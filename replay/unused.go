package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/skill"
)

// A Removal is what one agent would gain without some unused skills. It comes from running its profile without them.
type Removal struct {
	Profile string   `json:"profile"`
	Skills  []string `json:"skills"` // the longest entry of the catalog first
	// Observed has the period in which nothing used each of Skills.
	Observed []Period `json:"observed"`
	// Tokens is the saving in each conversation. Over a budget it is little or below zero,
	// since the descriptions of the Restored skills take the room.
	Tokens   int      `json:"tokens"`
	Restored []string `json:"restored,omitempty"`
	// CatalogTokens is what their names and descriptions take now.
	CatalogTokens int `json:"catalog_tokens"`
	// Remedy says how to turn them off, and Setting is the lines that it speaks of.
	Remedy  string `json:"remedy"`
	Setting string `json:"setting,omitempty"`
	// Each has the removal of one skill alone, for the first 20 and for [Options.Skill].
	Each []Removal `json:"each,omitempty"`
}

// Gain says what the removal gains, as the end of a sentence.
func (r Removal) Gain() string {
	saving := "saves " + phrase.Count(max(r.Tokens, 0), "token") + " in every conversation"
	if len(r.Restored) == 0 {
		return saving
	}
	gain := fmt.Sprintf("brings back %s that the budget cuts (%s)",
		phrase.Count(len(r.Restored), "description"), phrase.List(r.Restored, mostNamed))
	if r.Tokens > 0 {
		gain += ", and " + saving
	}
	return gain
}

func (p Period) String() string {
	if p.Days == 0 {
		return phrase.Count(p.Conversations, "conversation")
	}
	return phrase.Count(p.Conversations, "conversation") + " over " + phrase.Count(p.Days, "day")
}

// priceUnused fills in o.Unused. The universal profile is no agent, so under it each agent that
// wrote transcripts is asked: it has its own catalog, plugins, budget and setting.
func (r *run) priceUnused(p *project, o *Outcome) error {
	agents := slices.Compact(slices.Sorted(slices.Values(
		lists.Map(r.usage.sessions, func(s session) string { return s.agent }))))
	if len(agents) > 0 && o.Profile != skillcue.Universal().Name {
		agents = []string{o.Profile}
	}
	statuses, isOffered := map[string]Status{}, map[string]bool{}
	for _, s := range o.Skills {
		statuses[s.Name], statuses[s.Source] = s.Status, s.Status
	}
	delete(statuses, "") // a skill that is built in code has no file
	for _, name := range agents {
		agent, err := r.asAgent(p, name)
		if err != nil {
			return err
		}
		var unused []*tally
		for _, t := range lists.Keep(agent.tallies, func(t *tally) bool { return t.listed }) {
			isOffered[t.Name], isOffered[t.Source] = true, true
			// A skill that the agent only lists may still fire through the hook.
			if t.useStatus() == Unused && cmp.Or(statuses[t.Source], statuses[t.Name], Unused) == Unused {
				unused = append(unused, t)
			}
		}
		removals, err := r.removals(agent, agent.switchable(unused))
		if err != nil {
			return err
		}
		o.Unused = append(o.Unused, removals...)
	}
	for _, s := range o.Skills {
		if s.Status == Unused && !isOffered[s.Name] && (s.Source == "" || !isOffered[s.Source]) {
			o.NotOffered = append(o.NotOffered, s.Name)
		}
	}
	return nil
}

// asAgent returns p's files as a built-in profile reads them, or p itself if there is no other of that name.
func (r *run) asAgent(p *project, name string) (*project, error) {
	opts := p.opts
	at := slices.IndexFunc(skillcue.Profiles(), func(profile skillcue.Profile) bool { return profile.Name == name })
	if at < 0 || name == p.skills.Profile().Name {
		return p, nil
	}
	opts.Profile, opts.Selection = skillcue.Profiles()[at], skillcue.Selection{}
	agent, err := openProject(r.ctx, opts, sampler{})
	if err != nil {
		return nil, fmt.Errorf("the skills as %s reads them: %w", name, err)
	}
	r.usage.judge(r.ctx, agent, name)
	return agent, nil
}

// switchable leaves out the skills that cannot go without the rest of their plugin.
func (p *project) switchable(unused []*tally) []*tally {
	isNeeded := map[string]bool{}
	for _, t := range p.tallies {
		isNeeded[t.skill.Plugin] = isNeeded[t.skill.Plugin] || !slices.Contains(unused, t)
	}
	return lists.Keep(unused, func(t *tally) bool { return !p.goesWithPlugin(t) || !isNeeded[t.skill.Plugin] })
}

func (p *project) goesWithPlugin(t *tally) bool {
	return t.skill.Plugin != "" && p.skills.Profile().Off.Plugins != ""
}

// removals returns the removal of all the skills, if there are any.
func (r *run) removals(p *project, unused []*tally) ([]Removal, error) {
	const mostEach = 20 // each costs a load
	if len(unused) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(unused, func(a, b *tally) int { return b.CatalogTokens - a.CatalogTokens })
	p.opts.Cache = cmp.Or(p.opts.Cache, new(loader.Cache))
	all, err := p.without(r.ctx, unused, r.opts.ProjectOnly)
	for i, t := range unused {
		if err == nil && (i < mostEach || t == p.named(r.opts.Skill)) {
			var one Removal
			one, err = p.without(r.ctx, unused[i:i+1], r.opts.ProjectOnly)
			all.Each = append(all.Each, one)
		}
	}
	return []Removal{all}, err
}

func (p *project) without(ctx context.Context, unused []*tally, isProjectOnly bool) (Removal, error) {
	r := Removal{Profile: p.skills.Profile().Name}
	for _, t := range unused {
		r.Skills = append(r.Skills, t.Name)
		r.Observed = append(r.Observed, t.Observed)
		r.CatalogTokens += t.CatalogTokens
	}
	r.Remedy, r.Setting = p.howToTurnOff(unused, isProjectOnly)
	opts := p.opts
	opts.Disabled = slices.Concat(opts.Disabled, r.Skills)
	isUnused := func(id skill.ID) bool { return slices.Contains(unused, p.byID[id]) }
	opts.Selection.IDs = slices.DeleteFunc(slices.Clone(opts.Selection.IDs), isUnused)
	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return r, err
	}
	prompt, err := skills.NewConversation().System(ctx)
	r.Tokens = p.prompt.Tokens - prompt.Tokens
	shown := map[string]int{}
	for _, listing := range p.prompt.Listed {
		shown[listing.Skill.Source+listing.Name] = len(listing.Shown)
	}
	for _, listing := range prompt.Listed {
		if len(listing.Shown) > shown[listing.Skill.Source+listing.Name] {
			r.Restored = append(r.Restored, listing.Name)
		}
	}
	return r, err
}

func (p *project) howToTurnOff(unused []*tally, isProjectOnly bool) (remedy, setting string) {
	off := p.skills.Profile().Off
	if off.Format == "" {
		return "Move the files out of the folder of skills.", ""
	}
	var items, plugins []string
	file := cmp.Or(off.HomeFile, off.File)
	for _, t := range unused {
		quoted, _ := json.Marshal(t.Name) // it is a string in TOML and YAML too
		if p.goesWithPlugin(t) {
			plugins = append(plugins, t.skill.Plugin)
		} else {
			items = append(items, fmt.Sprintf(off.Item, quoted))
		}
		if isProjectOnly || p.owns(t) {
			file = cmp.Or(off.File, file)
		}
	}
	if plugins != nil {
		plugins = slices.Compact(slices.Sorted(slices.Values(plugins)))
		remedy = fmt.Sprintf("A plugin goes only as a whole: under %s in the settings, set %s to false. ",
			off.Plugins, phrase.List(plugins, len(plugins)))
	}
	if items == nil {
		return strings.TrimSpace(remedy), ""
	}
	if isProjectOnly && off.File == "" {
		file += ", which holds for your other projects too"
	}
	remedy += "Merge this into " + file + ":"
	return remedy, fmt.Sprintf(off.Format, strings.Join(items, off.Separator))
}

func (f *finder) unused() {
	const mostUnused = 10
	for _, r := range f.Unused {
		longest := slices.MaxFunc(r.Observed, func(a, b Period) int { return a.Conversations - b.Conversations })
		names := slices.Clone(r.Skills)
		for i, period := range r.Observed {
			if period != longest {
				names[i] += " (" + period.String() + ")"
			}
		}
		message := fmt.Sprintf("Nothing used %s in %s: ", phrase.Count(len(names), "skill"), longest)
		them := "them"
		if len(names) == 1 {
			them = "it"
		}
		found := f.add("unused", nil, message, r.Remedy)
		found.endWith(names, mostUnused, fmt.Sprintf(". Under %s, turning %s off %s.", r.Profile, them, r.Gain()))
		found.Setting, found.Tokens = r.Setting, float64(max(r.Tokens, r.CatalogTokens))
	}
	if len(f.NotOffered) > 0 {
		const remedy = "Turning off saves nothing there, and another agent may use such a skill. See skillcue compare."
		message := "The recorded agent's catalog lacks " + phrase.Count(len(f.NotOffered), "unused skill") + ": "
		f.add("not-offered", nil, message, remedy).endWith(f.NotOffered, mostNamed, ".")
	}
}
