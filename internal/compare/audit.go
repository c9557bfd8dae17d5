package compare

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/hookfile"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A Verdict says how a text that people wrote reaches one agent.
type Verdict string

// The verdicts.
const (
	Once     Verdict = "once"     // with the scope that it was given
	Twice    Verdict = "twice"    // from more than one file
	Lost     Verdict = "lost"     // not at all
	Rescoped Verdict = "rescoped" // sooner or later than it was meant to
	Cut      Verdict = "cut"      // it is listed, without all of its description
)

// A Delivery is the verdict on one skill or rule.
type Delivery struct {
	Skill   *skill.Skill `json:"-"` // as its author meant it
	Source  string       `json:"source"`
	Verdict Verdict      `json:"verdict"`
	// ByHook is set if the agent alone falls short, and its installed hook makes up for that.
	ByHook bool `json:"by_hook,omitempty"`
	// Cause and Remedy name no file of the skill's, so that equal ones can be shown together.
	Cause  string `json:"cause,omitempty"`
	Remedy string `json:"remedy,omitempty"`
	// Code is that of the diagnostic behind a loss, whose Cause may be particular to the file.
	Code skill.Code `json:"code,omitempty"`
	// Carriers are the files from which the agent has the text.
	Carriers []string `json:"carriers,omitempty"`
	// Copies are the other files that have the text, whichever agent reads them.
	Copies map[string]bool `json:"-"`
	// Faulty is set if the agent found the file, and a diagnostic says what went wrong.
	Faulty bool `json:"-"`
	// Broken is set if no profile can read the file as it is. Skill then holds only its Source.
	Broken bool `json:"-"`
	// Widened is set if a text that should wait is in every prompt.
	Widened bool `json:"-"`
}

// IsSound reports whether nothing is left to mend.
func (d Delivery) IsSound() bool { return d.Verdict == Once || d.ByHook }

// An Audit is what one agent makes of all that a project has for it.
type Audit struct {
	Agent  string `json:"name"`
	Hook   bool   `json:"hook"`   // it is installed
	Tokens int    `json:"tokens"` // the standing cost, without what a hook adds
	// HookTokens is what the hook adds to that. It is for the caller to fill in, who can run the hook.
	HookTokens int        `json:"hook_tokens,omitempty"`
	Refusal    string     `json:"refusal,omitempty"`
	Deliveries []Delivery `json:"deliveries"`
}

// Count returns the number of deliveries with one of the verdicts. What a hook makes up for counts as Once.
func (a Audit) Count(verdicts ...Verdict) (n int) {
	for _, d := range a.Deliveries {
		if d.ByHook {
			d.Verdict = Once
		}
		if slices.Contains(verdicts, d.Verdict) {
			n++
		}
	}
	return n
}

// Audits judges agents by what the universal profile, base, finds in the project.
func Audits(ctx context.Context, base *View, agents ...*View) ([]Audit, error) {
	audits := []Audit{}
	if len(agents) == 0 {
		return audits, nil
	}
	all := &texts{cmp.Or(base.memo, new(memo.Memo))}
	written := all.written(base)
	for _, v := range agents {
		outcomes, err := v.outcomes(ctx)
		if err != nil {
			return nil, err
		}
		name := v.Profile().Name
		j := &judge{View: v, outcomes: outcomes, held: all.held(v, outcomes), hook: hookfile.IsInstalled(v.Workdir(), name) || hookfile.IsInstalled(v.Project(), name)}
		audit := Audit{Agent: name, Hook: j.hook, Tokens: v.Prompt.Tokens, Refusal: v.total().Refusal, Deliveries: make([]Delivery, 0, len(written))}
		for _, t := range written {
			if d, matters := j.deliver(t); matters {
				audit.Deliveries = append(audit.Deliveries, d)
			}
		}
		audit.Deliveries = append(audit.Deliveries, j.broken(base)...)
		audits = append(audits, audit)
	}
	adviseAgainstImports(audits)
	return audits, nil
}

// adviseAgainstImports replaces an agent's own advice, to import an instruction file that it
// passes over, where another agent reads both files and might then get the text twice.
func adviseAgainstImports(audits []Audit) {
	readsSeveral := func(a Audit) bool {
		files := 0
		for _, d := range a.Deliveries {
			if d.Skill.Format == skill.Instructions && d.Skill.Below == "" && d.Verdict != Lost {
				files++
			}
		}
		return files > 1
	}
	if !slices.ContainsFunc(audits, readsSeveral) {
		return
	}
	for _, audit := range audits {
		for i, d := range audit.Deliveries {
			if d.Verdict == Lost && d.Code == skill.CodeNotRead && d.Skill.Format == skill.Instructions {
				audit.Deliveries[i].Remedy = "run skillcue sync, which adds it if no agent then gets it twice, or " + HookRemedy(audit.Agent)
			}
		}
	}
}

// A judge follows texts to one agent.
type judge struct {
	*View
	outcomes map[string]Outcome
	held     *holdings
	hook     bool
}

// deliver reports false for a text that is meant for other agents, and does not reach this one.
func (j *judge) deliver(t *content) (d Delivery, matters bool) {
	d = Delivery{Skill: t.Skill, Source: t.Source, Verdict: Once, Copies: t.copies}
	carriers := j.held.carriersOf(t)
	for _, c := range carriers {
		d.Carriers = append(d.Carriers, c.Source)
	}
	switch {
	case len(carriers) == 0 && !j.isOwed(t):
		return d, false
	case len(carriers) == 0:
		j.lost(&d, t)
	case len(carriers) > 1:
		d.Verdict, d.Cause = Twice, "the text stands in "+phrase.List(j.placesOf(carriers), 3)
		d.Remedy = "keep it in one of them; skillcue sync brings it to any agent that then lacks it"
		if !slices.ContainsFunc(carriers, func(c *content) bool { return c.Source != carriers[0].Source }) {
			d.Cause = "it reads " + j.placeOf(carriers[0].Source) + ", and gets it again through an import"
			d.Remedy = "remove the import; skillcue sync or a hook brings the text to any agent that then lacks it"
		}
	case scopeOf(carriers[0].Skill) != scopeOf(t.Skill) || !j.matchesTheSame(carriers[0], t):
		j.rescoped(&d, carriers[0])
	default:
		j.checkListing(&d, carriers[0])
	}
	return d, true
}

// broken returns the files that the agent finds and refuses, and that not even base can read.
func (j *judge) broken(base *View) (lost []Delivery) {
	for _, s := range base.Inventory.Skipped {
		o, isFound := j.outcomes[s.Source]
		if isFound && o.Fault && !o.Status.Loads() && s.Cause.Code != "" && s.Winner == "" && fspath.Within(j.Project(), s.Source) {
			lost = append(lost, Delivery{
				Skill: &skill.Skill{Source: s.Source, Kind: skill.OnDemand}, Source: s.Source, Verdict: Lost,
				Cause: o.Reason, Remedy: o.remedy, Code: o.code, Faulty: true, Broken: true,
			})
		}
	}
	return lost
}

// isOwed reports whether the agent should have a text. Of the instruction files that are
// named for an agent, it should have one only if its folder has nothing else for it.
func (j *judge) isOwed(t *content) bool {
	if !t.named {
		return t.Format != skill.Command
	}
	return t.standsIn && !slices.ContainsFunc(j.held.all, func(c *content) bool { return c.Format == skill.Instructions && c.Below == t.Below })
}

func (j *judge) lost(d *Delivery, t *content) {
	place := j.placeOf(t.Source)
	d.Verdict, d.Cause, d.Remedy = Lost, "it does not read "+place, j.remedy(t.Skill)
	// The agent's own advice, to make a skill of a single file, would cost a rule its scope.
	isRuleAmongSkills := t.Kind != skill.OnDemand && strings.HasPrefix(place, singleFiles)
	if o, found := j.outcomes[t.Source]; found && o.Fault && (o.code != skill.CodeNotRead || !isRuleAmongSkills) {
		d.Cause, d.Code, d.Faulty = o.Reason, o.code, true
		d.Remedy = cmp.Or(o.remedy, d.Remedy)
	}
	d.ByHook = j.hook && len(t.Vendors) == 0
}

func (j *judge) rescoped(d *Delivery, carrier *content) {
	meant, got := scopeOf(d.Skill), scopeOf(carrier.Skill)
	d.Verdict, d.Widened = Rescoped, got == skill.Always
	d.Cause = fmt.Sprintf("what should %s %s", intents[meant], effects[got])
	d.ByHook = j.hook && got == skill.OnDemand
	switch o := j.outcomes[carrier.Source]; {
	case meant == got:
		d.Cause, d.Remedy = "its copy in "+j.placeOf(carrier.Source)+" matches other files", "give both the same globs"
	case o.Fault && got != skill.OnDemand:
		d.Faulty, d.Remedy = true, "run skillcue lint --fix"
	case got == skill.OnDemand:
		d.Remedy = j.hookRemedy()
	case d.Skill.Format == skill.CopilotRule && meant == skill.OnDemand && carrier.Source == d.Source:
		d.Remedy = `say under applyTo which files it is for, or "**" for all`
	default:
		d.Remedy = "take the text out of " + j.placeOf(carrier.Source) + ", and " + j.remedy(d.Skill)
	}
}

var (
	intents = map[skill.Kind]string{
		skill.Always: "be always-on", skill.Path: "wait for a file", skill.Keyword: "fire on a keyword", skill.OnDemand: "wait to be asked for",
	}
	effects = map[skill.Kind]string{
		skill.Always: "is in every prompt", skill.Path: "waits for a file", skill.Keyword: "waits for a keyword", skill.OnDemand: "is only listed",
	}
)

func (j *judge) checkListing(d *Delivery, carrier *content) {
	switch l := j.listed()[carrier.ID]; {
	case l.Cut:
		d.Verdict, d.Cause = Cut, "the catalog is over its budget, so descriptions are dropped or shortened"
		d.Remedy = cmp.Or(j.ofPrompt(skill.CodeCatalogBudget).Remedy, "shorten the longest descriptions, or turn skills off")
	case l.Why != "":
		said := j.ofPrompt(skill.CodeDescriptionCut)
		d.Verdict, d.Cause, d.Remedy = Cut, cmp.Or(said.Message, l.Why), said.Remedy
	case l.Clipped:
		d.Verdict, d.Cause, d.Remedy = Cut, "a description is over its limit for one, and loses its end", "shorten it"
	}
}

// ofPrompt returns the opening prompt's first diagnostic with a code, or a zero one.
func (j *judge) ofPrompt(code skill.Code) skill.Diagnostic {
	for _, d := range j.Prompt.Diagnostics {
		if d.Code == code {
			return d
		}
	}
	return skill.Diagnostic{}
}

// scopeOf says what brings a text in. A sub-folder's skill waits for a file in that folder.
func scopeOf(s *skill.Skill) skill.Kind {
	if s.Kind == skill.Task {
		return skill.Keyword
	}
	return s.Kind
}

// matchesTheSame compares the globs of a rule and of its copy, on paths made from both.
func (j *judge) matchesTheSame(carrier, t *content) bool {
	if t.Kind != skill.Path || t.Below != "" || carrier.Below != "" || t.copies[carrier.Source] && carrier.real != t.real || carrier.Source == t.Source {
		return true
	}
	meant, _ := trigger.CompileGlobs(t.Paths, trigger.GlobOptions{Dialect: trigger.Extended}) // the loader has reported faults
	got, _ := trigger.CompileGlobs(carrier.Paths, trigger.GlobOptions{Dialect: j.Profile().Rules.Touch.Globs})
	return !slices.ContainsFunc(examples(slices.Concat(t.Paths, carrier.Paths)), func(path string) bool {
		_, should := meant.Match(path)
		_, does := got.Match(path)
		return should != does
	})
}

// examples returns paths that the globs suggest, at the top and deeper down.
func examples(globs []string) (paths []string) {
	for _, glob := range globs {
		expanded, _ := trigger.ExpandBraces(strings.TrimLeft(glob, "!"), 64) // too many are no examples
		for _, one := range expanded {
			if strings.HasSuffix(one, "/") {
				one += "*"
			}
			example := path.Clean("./" + strings.NewReplacer("**/", "a/", "**", "a/x", "*", "x", "?", "x").Replace(one))
			paths = append(paths, example, "top/"+example)
		}
	}
	return paths
}
