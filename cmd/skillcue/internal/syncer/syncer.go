// Package syncer is "skillcue sync". It plans the fewest additions by which each agent gets
// each skill and rule once, with its scope. It holds no agent's rules: it tries an addition
// on a mirror of the project, and keeps it if the profiles say that it helps and harms none.
package syncer

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/internal/compare"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/syncfile"
	"github.com/skillcue/skillcue/legacy"
)

// Options configure [New].
type Options struct {
	Load skillcue.Options
	// Agents, if nil, are those of the last sync, or else those that the project's files are named for.
	Agents []skillcue.Profile
	Copy   bool // make no links
	// CopyAsBefore takes Copy from the last sync.
	CopyAsBefore bool
	Move         bool // carry out the moves, and do not only propose them
	Undo         bool // want no output at all
}

// An Output is a file or a link that sync writes.
type Output struct {
	Path string `json:"path"`           // from the project, as all paths here
	Link string `json:"link,omitempty"` // its target, if it is a link
	// From are the files that people wrote, whose text it carries.
	From []string `json:"from"`

	text       string
	executable bool
	folder     string // for the copy of a SKILL.md, the folder whose other files go with it
}

// An Action is what a [Step] does.
type Action string

// The actions.
const (
	Add    Action = "add"
	Update Action = "update"
	Remove Action = "remove"
	// Edited is an output that someone has changed. It stays as it is, and is drift.
	Edited Action = "edited"
)

// A Step is one difference between the project and what it should be.
type Step struct {
	Action Action `json:"action"`
	Output
}

// A Plan is all that sync has to do and to say.
type Plan struct {
	Steps []Step `json:"steps"`
	// Moves are carried out if IsMoving is set, and are else proposals.
	Moves    []Move `json:"moves"`
	IsMoving bool   `json:"moving"`
	// Before is the project as it stands, and After as the plan leaves it.
	Before []compare.Audit `json:"before"`
	After  []compare.Audit `json:"after"`
	// Dropped are the agents of the last sync that this one leaves out.
	Dropped []string `json:"dropped,omitempty"`

	project      string
	record, next record
}

// HasDrift reports whether the project differs from what sync would make of it.
func (p *Plan) HasDrift() bool { return len(p.Steps) > 0 || p.IsMoving }

// New makes a plan, and changes nothing.
func New(ctx context.Context, opts Options) (plan *Plan, err error) {
	project := git.Project(opts.Load.Workdir)
	opts.Load.Workdir, opts.Load.Home = project, ""
	plan = &Plan{project: project, Steps: []Step{}, Moves: []Move{}}
	plan.record, err = readRecord(project)
	if err != nil {
		return nil, err
	}
	opts, err = opts.completed(project, plan.record)
	if err != nil {
		return nil, err
	}
	m, err := mirror.New(ctx, project, opts.Load, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	t := &trial{Mirror: m, opts: opts}
	t.opts.Load = m.Options(opts.Load)
	if err := t.start(ctx, plan); err != nil {
		return nil, err
	}
	if !opts.Undo {
		if err := t.addAll(ctx); err != nil {
			return nil, err
		}
		if err := t.tryMoves(ctx, plan); err != nil {
			return nil, err
		}
	}
	plan.Before, plan.After = t.outside(plan.Before), t.outside(t.explained(plan.Moves))
	outputs, err := withBundles(project, t.outputs, opts.Load.Limits.WithDefaults())
	if err != nil {
		return nil, err
	}
	plan.compareWith(outputs, opts)
	return plan, nil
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
		opts.Agents = compare.Marked(project)
	}
	if err == nil && len(opts.Agents) == 0 {
		err = errors.New("no file here is named for an agent; name yours with --agents, or under agents: in .skillcue.yaml")
	}
	return opts, err
}

// compareWith fills in the steps from what the project has to the wanted outputs.
func (p *Plan) compareWith(wanted []Output, opts Options) {
	p.next = record{Version: syncfile.Version, Copy: opts.Copy, Files: map[string][]string{}, Sources: map[string][]string{}}
	for _, agent := range opts.Agents {
		p.next.Agents = append(p.next.Agents, agent.Name)
	}
	p.Dropped = slices.DeleteFunc(slices.Clone(p.record.Agents), func(name string) bool { return slices.Contains(p.next.Agents, name) })
	for _, path := range p.record.paths() {
		isWanted := slices.ContainsFunc(wanted, func(o Output) bool { return o.Path == path })
		switch state := p.record.state(p.project, path); {
		case state == edited:
			p.Steps = append(p.Steps, Step{Edited, Output{Path: path}})
			p.next.Files[path] = p.record.Files[path]
			if sources := p.record.Sources[path]; sources != nil {
				p.next.Sources[path] = sources
			}
		case state == untouched && !isWanted:
			p.Steps = append(p.Steps, Step{Remove, Output{Path: path}})
		}
	}
	for _, o := range wanted {
		state := p.record.state(p.project, o.Path)
		if state == edited {
			continue
		}
		p.next.Files[o.Path] = []string{o.digest()}
		if _, isInstructions := legacy.InstructionName(path.Base(o.Path)); isInstructions || o.Link != "" {
			p.next.Sources[o.Path] = o.From
		}
		if now, _ := syncfile.ReadEntry(p.project, o.Path); state == missing {
			p.Steps = append(p.Steps, Step{Add, o})
		} else if now.Digest() != o.digest() || (now.Link == "") != (o.Link == "") {
			p.Steps = append(p.Steps, Step{Update, o})
		}
	}
	slices.SortStableFunc(p.Steps, func(a, b Step) int { return strings.Compare(a.Path, b.Path) })
}
