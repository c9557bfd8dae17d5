// Package syncer is "skillcue sync". It plans the fewest additions by which each agent gets
// each skill and rule once, with its scope. It holds no agent's rules: it tries an addition
// on an overlay of the project, and keeps it if the profiles say that it helps and harms none.
package syncer

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/skill"
)

// Options configure [New].
type Options struct {
	Load skillcue.Options
	// Agents, if nil, are those of the last sync, or else those that the project's files are named for.
	Agents []skillcue.Profile
	Copy   bool // make no links; a checkout that cannot have them implies it
	// CopyAsBefore takes Copy from the last sync.
	CopyAsBefore bool
	Move         bool // carry out the moves, and do not only propose them
	Undo         bool // want no output at all
	// AllowIgnored adds outputs that git ignores too. Those that are there already stay without it.
	AllowIgnored bool
}

// A Plan is all that sync has to do and to say.
type Plan struct {
	Steps []Step `json:"steps"`
	// Moves are carried out if IsMoving is set, and are else proposals.
	Moves    []Move `json:"moves"`
	IsMoving bool   `json:"moving"`
	// Before is the project as it stands, and After as the plan leaves it.
	Before []audit.Audit `json:"before"`
	After  []audit.Audit `json:"after"`
	// Dropped are the agents of the last sync that this one leaves out.
	Dropped []string `json:"dropped,omitempty"`

	// Omitted says for each bundled file that is left out of a skill's copy why that is.
	Omitted []string `json:"omitted,omitempty"`

	ledger *ledger
	next   record
	moving edit.Plan // the changes of the moves
}

// HasDrift reports whether the project differs from what sync would make of it.
func (p *Plan) HasDrift() bool { return len(p.Steps) > 0 || p.IsMoving }

// New makes a plan, and changes nothing.
func New(ctx context.Context, opts Options) (plan *Plan, err error) {
	project := git.Project(opts.Load.Workdir)
	opts.Load.Workdir, opts.Load.Home = project, ""
	plan = &Plan{Moves: []Move{}}
	plan.ledger, err = readLedger(project)
	if err != nil {
		return nil, err
	}
	opts, err = opts.completed(project, plan.ledger.record)
	if err != nil {
		return nil, err
	}
	m := mirror.Over(project, opts.Load)
	opts.Copy = opts.Copy || !git.ChecksOutLinks(ctx, project) || !canLink()
	t := &trial{Overlay: m, opts: opts, ledger: plan.ledger}
	t.opts.Load = m.Options(opts.Load)
	if err := t.start(ctx, plan); err != nil {
		return nil, err
	}
	written := map[string]*skill.Skill{}
	for _, s := range t.base.Inventory.Skills {
		written[t.rel(s.Source)] = s
	}
	if !opts.Undo {
		if err := t.addAll(ctx); err != nil {
			return nil, err
		}
		if err := t.tryMoves(ctx, plan); err != nil {
			return nil, err
		}
	}
	plan.Before, plan.After = t.outside(plan.Before), t.outside(t.explained())
	wanted := map[string]Output{}
	for _, o := range t.outputs {
		for _, file := range append([]Output{o}, o.bundle...) {
			wanted[file.Path] = file
		}
		plan.Omitted = append(plan.Omitted, o.omitted...)
	}
	plan.Steps = plan.ledger.findSteps(ctx, wanted, written)
	if err := plan.keepRefused(ctx); err != nil {
		return nil, err
	}
	plan.next = plan.ledger.next(wanted, plan.Steps, opts)
	isServed := func(agent string) bool { return slices.Contains(plan.next.Agents, agent) }
	plan.Dropped = slices.DeleteFunc(slices.Clone(plan.ledger.Agents), isServed)
	return plan, nil
}

// canLink reports false on a Windows machine whose user lacks the right to make links.
func canLink() bool {
	if runtime.GOOS != "windows" {
		return true
	}
	probe := filepath.Join(os.TempDir(), "skillcue-"+rand.Text())
	return os.Symlink(".", probe) == nil && os.Remove(probe) == nil
}

// completed fills in what the options leave to the last sync.
func (opts Options) completed(project string, last record) (_ Options, err error) {
	if opts.CopyAsBefore {
		opts.Copy = last.Copy
	}
	switch {
	case opts.Agents != nil:
	case len(last.Agents) > 0:
		opts.Agents, err = config.Agents(last.Agents)
	default:
		opts.Agents = audit.Marked(project)
	}
	if err == nil && len(opts.Agents) == 0 {
		err = errors.New("no file here is named for an agent; name yours with --agents, " +
			"or under agents: in .skillcue.yaml")
	}
	return opts, err
}
