// Package audit says what each agent gets of the skills and rules of a project, what it loses, and why.
// It holds no agent's rules: it loads the project under each profile, and compares the result with
// what the authors meant, which is what the universal profile reads. It changes no file.
//
// Start with [Project]. It returns an [Audit] for each agent, with a [Delivery] for each text, and a
// [Remedy] where that falls short. [Losses] groups those by cause. [Harms] compares the audits from
// before and after a change. [Marked] and [Readers] tell which agents a project concerns.
//
// [Look] and [Audits] are the two halves of Project, for those who keep a [View] across audits.
package audit

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/skill"
)

// A Verdict says how a text that people wrote reaches one agent.
type Verdict string

// The verdicts.
const (
	Once     Verdict = "once"     // with the scope that it was given
	Twice    Verdict = "twice"    // from more than one file
	Lost     Verdict = "lost"     // not at all
	Rescoped Verdict = "rescoped" // sooner or later than it was meant to
	Cut      Verdict = "cut"      // without all of its description, or of its text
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
	Remedy Remedy `json:"remedy,omitzero"`
	// Code is that of the diagnostic behind a loss, whose Cause may be particular to the file.
	Code skill.Code `json:"code,omitempty"`
	// Carriers are the files from which the agent has the text.
	Carriers []string `json:"carriers,omitempty"`
	// Personal is set if a file outside the project is the cause, so that teammates may not see it.
	Personal bool `json:"personal,omitempty"`
	// Off is set if the text is lost because a setting turns it off.
	Off bool `json:"off,omitempty"`
	// BySync is set if one of Carriers is a copy that sync made, and keeps up to date.
	BySync bool `json:"-"`
	// Faulty is set if the agent found the file, and a diagnostic says what went wrong.
	Faulty bool `json:"-"`
	// Broken is set if no profile can read the file as it is. Skill then holds only its Source.
	Broken bool `json:"-"`
	// Widened is set if a text that should wait is in every prompt.
	Widened bool `json:"-"`
	// Shortfall is set, whatever the verdict, if the text or its description arrives in part.
	Shortfall Shortfall `json:"-"`
	// Unheld is set if the text arrives as it was meant to, except before a tool call.
	Unheld bool `json:"-"`

	held   []*content      // the Carriers
	copies map[string]bool // the other files that have the text, whichever agent reads them
	// ownVersion is the only carrier, if that has the name of the text and other words.
	ownVersion string
	// isOnlyListed is set if the agent lists a text that should fire.
	isOnlyListed bool
	// notByHook is what a person must do for a text that the agent lacks, and that its hook would not deliver.
	notByHook string
}

// A Shortfall is why a text or its description arrives in part. An agent that withholds
// every description causes none.
type Shortfall struct {
	Cause, Remedy string
	IsOfBudget    bool // the catalog as a whole is too large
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

// Project audits agents on the project that opts load. It also returns their views, in the same order.
func Project(ctx context.Context, opts skillcue.Options, agents ...skillcue.Profile) ([]Audit, []*View, error) {
	workdir, err := filepath.Abs(opts.Workdir)
	if err != nil {
		return nil, nil, err
	}
	synced, _ := syncfile.ReadIn(opts.Cache, git.Project(workdir)) // a damaged record names no output
	base := WithoutOutputs(skillcue.Universal(), synced)
	views, err := LookAll(ctx, opts, append([]skillcue.Profile{base}, agents...))
	if err != nil {
		return nil, nil, err
	}
	audits, err := Audits(ctx, views[0], views[1:]...)
	return audits, views[1:], err
}

// Audits judges agents by what the universal profile, base, finds in the project.
func Audits(ctx context.Context, base *View, agents ...*View) ([]Audit, error) {
	audits := []Audit{}
	if len(agents) == 0 {
		return audits, nil
	}
	all := &texts{cmp.Or(base.opts.Cache, new(vfs.FS))}
	type writtenKey struct{}
	written := memo.Get(&base.asBase, writtenKey{}, func() []*content { return all.written(base) })
	synced, _ := syncfile.ReadIn(all.files, base.Project()) // a damaged record names no output
	for _, v := range agents {
		if v.judgedBy != base {
			judged, err := (&judge{View: v, base: base, synced: synced}).audit(ctx, all, written)
			if err != nil {
				return nil, err
			}
			v.judged, v.judgedBy = judged, base
		}
		audit := v.judged
		audit.Deliveries = slices.Clone(audit.Deliveries)
		audits = append(audits, audit)
	}
	adviseAgainstImports(audits)
	adviseOnRepeats(audits, base)
	return audits, nil
}

func (j *judge) audit(ctx context.Context, all *texts, written []*content) (audit Audit, err error) {
	j.outcomes, err = j.outcomesToJudge(ctx)
	if err != nil {
		return Audit{}, err
	}
	j.held, j.hook = all.held(j.View, j.outcomes), HasHook(j.Profile(), j.Workdir())
	audit = Audit{Agent: j.Profile().Name, Hook: j.hook, Tokens: j.Prompt.Tokens}
	if j.Refusal != nil {
		audit.Refusal = j.Refusal.Message
	}
	deliveries, err := j.deliverAll(ctx, written)
	if err != nil {
		return Audit{}, err
	}
	audit.Deliveries = append(j.withNamesakes(append(deliveries, j.ofPlugins()...)), j.broken()...)
	return audit, nil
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
				audit.Deliveries[i].Remedy = Remedy{Action: Sync}.or(d.HookRemedy(audit.Agent))
			}
		}
	}
}
