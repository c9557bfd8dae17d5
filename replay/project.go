package replay

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A project is one set of skills, and the counts kept on it.
type project struct {
	// Workers read these, and nothing changes them.
	skills  *skillcue.Skills
	matcher trigger.KeywordMatcher
	near    *trigger.NearMisses

	opts    skillcue.Options
	scope   trigger.Scope
	prompt  skillcue.Prompt
	sampler sampler

	tallies []*tally
	byID    map[skill.ID]*tally
	byName  map[string]*tally
	byRule  []*tally // by the matcher's rule index

	turn                turn
	reached             int
	fired, invoked      int // tokens
	pairs               map[[2]*tally]int
	unpaired            int // skills that came into a conversation past maxPaired
	unloadedInvocations counter
	labels              scorer
	chooser             *asker  // nil without a chooser
	ranker              *ranker // nil unless descriptions are ranked
}

// openProject is the only place that opens skills, and so the one that keeps
// inline commands from running.
func openProject(ctx context.Context, opts skillcue.Options, samples sampler) (*project, error) {
	opts.AllowCommands, opts.RunCommand, opts.Observe = false, nil, nil
	opts.Bundled = true
	// Replay judges triggers. Under the default cap, a skill too large for a turn would seem never to fire.
	opts.TurnTokens = cmp.Or(opts.TurnTokens, -1)
	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	p := &project{
		skills: skills, opts: opts, scope: cmp.Or(opts.TriggerScope, trigger.ScopeAll), sampler: samples,
		byID: map[skill.ID]*tally{}, byName: map[string]*tally{}, pairs: map[[2]*tally]int{},
		labels: scorer{scores: map[string]*Score{}, mistakes: []Mistake{}},
	}
	p.prompt, err = skills.NewConversation().System(ctx)
	if err != nil {
		return nil, err
	}
	members, err := skills.NewConversation().Members(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range skills.Loaded().Skills {
		p.tallyOf(s).leftOut = opts.Selection.IDs != nil && s.Below == ""
	}
	for _, m := range members {
		p.tallyOf(m.Skill).leftOut = false
	}
	// A label may also use the front matter's name or the folder's, where no skill has that name.
	for _, t := range p.tallies {
		for _, name := range []string{t.skill.Alias, t.skill.DeclaredName, path.Base(string(t.ID))} {
			if name != "" && p.byName[name] == nil {
				p.byName[name] = t
			}
		}
	}
	for _, s := range p.prompt.AlwaysOn {
		p.tallyOf(s).inPrompt = true
	}
	for _, listing := range p.prompt.Listed {
		t := p.tallyOf(listing.Skill)
		t.listed, t.CatalogTokens = true, skills.Tokens(listing.Label+listing.Shown)
	}
	matcher, keyworded, rules := skills.Keywords()
	p.matcher, p.near = matcher, trigger.NewNearMisses(rules)
	for rule, s := range keyworded {
		t := p.tallyOf(s)
		t.rule, p.byRule = rule, append(p.byRule, t)
	}
	return p, nil
}

// countAsIfIn makes a project's tokens count as if it stood where another does. Injected text
// names each skill's file, so a copy under a longer path would seem to cost more.
func countAsIfIn(other *skillcue.Skills, opts skillcue.Options) (skillcue.Options, error) {
	own, err := filepath.Abs(opts.Workdir)
	count, sep := opts.CountTokens, string(filepath.Separator)
	if count == nil {
		count = inject.EstimateTokens
	}
	move := strings.NewReplacer(own+sep, other.Workdir()+sep, git.Project(own)+sep, other.Project()+sep)
	opts.CountTokens = func(text string) int { return count(move.Replace(text)) }
	return opts, err
}

// tallyOf returns the counts of s, which are new for a skill that a touch found.
func (p *project) tallyOf(s *skill.Skill) *tally {
	t := p.byID[s.ID]
	if t == nil {
		t = newTally(s, len(p.tallies), p.skills.Tokens(s.Body))
		access := p.skills.Access(s)
		t.needsModel = access.Waits || s.Kind == skill.OnDemand && access.ByModel
		p.tallies, p.byID[s.ID] = append(p.tallies, t), t
		if p.byName[s.Name] == nil {
			p.byName[s.Name] = t
		}
	}
	return t
}

// named returns the skill that a label or a transcript means, or nil. They may
// write "/name", or "plugin:name".
func (p *project) named(name string) *tally {
	name = strings.TrimPrefix(name, "/")
	return cmp.Or(p.byName[name], p.byName[name[strings.LastIndex(name, ":")+1:]])
}
