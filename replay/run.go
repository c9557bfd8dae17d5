package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/replay/transcript"
)

const (
	maxProjects = 2 // Options.Skills, and Options.Against or Options.Base
	maxProblems = 100
)

// A run takes the events in the order of the input, and hands each to the projects.
type run struct {
	ctx      context.Context
	opts     Options
	projects []*project
	report   Report
	progress Progress
	changes  changes
	ahead    lookahead
	usage    *usage

	open map[string]*conversation // those of the present file
	// current is the conversation whose turn is open: its message was the last, and
	// touches and invocations may yet follow.
	current *conversation
	blank   threads
}

// A conversation is all that is kept of one. There may be millions, so keep it small.
type conversation struct {
	number          int32 // from 1; 0 until it has a message or a fire
	session         int32 // in the usage, from 1
	touched, called bool
	threads         *threads // nil while they are all as new
}

type threads [maxProjects]thread

// threadsOf returns c's threads, or lends it blank ones. See [run.keepThreads].
func (r *run) threadsOf(c *conversation) *threads { return cmp.Or(c.threads, &r.blank) }

// keepThreads gives c the lent threads if something has happened in them.
func (r *run) keepThreads(c *conversation) {
	if r.blank[0].conv != nil || r.blank[1].conv != nil {
		c.threads, r.blank = new(r.blank), threads{}
	}
}

func newRun(ctx context.Context, opts Options) (*run, error) {
	samples := sampler{most: cmp.Or(opts.Samples, 3)}
	if opts.NoSamples {
		samples.most = 0
	}
	first, err := openProject(ctx, opts.Skills, samples)
	if err != nil {
		return nil, err
	}
	r := &run{ctx: ctx, opts: opts, projects: []*project{first}, open: map[string]*conversation{}}
	r.usage = newUsage(ctx, first.skills)
	r.changes = newChanges(samples, opts.Base != nil)
	if other := cmp.Or(opts.Against, opts.Base); other != nil {
		against, err := countAsIfIn(first.skills, *other)
		if err != nil {
			return nil, err
		}
		second, err := openProject(ctx, against, samples)
		if err != nil {
			return nil, fmt.Errorf("the project to compare with: %w", err)
		}
		r.projects = append(r.projects, second)
	}
	for _, p := range r.projects {
		if opts.Chooser != nil {
			p.chooser = newAsker(p, opts, len(r.projects))
		}
		if opts.Rank {
			p.ranker = newRanker(p)
		}
	}
	if opts.Chooser != nil && opts.ChooserWorkers > 1 {
		r.ahead.slots = make(chan struct{}, opts.ChooserWorkers)
	}
	return r, nil
}

type probes [maxProjects]*probe

func (r *run) newPrepare() func(string) probes {
	probers := lists.Map(r.projects, func(p *project) func(string) *probe { return p.newProber(r.ctx) })
	return func(message string) (out probes) {
		for i, prober := range probers {
			out[i] = prober(message)
		}
		return out
	}
}

func (r *run) consume(e *transcript.Event, prepared probes) error {
	switch e.Kind {
	case transcript.Bad:
		return r.skip(e, e.Cause)
	case transcript.Passed:
		r.report.Passed++
		note(&r.report.PassedFiles, e, e.Cause)
		return nil
	case transcript.End:
		r.report.Files++
		if e.Cause != "" {
			r.report.Untyped++
			note(&r.report.UntypedFiles, e, e.Cause)
		}
		err := r.endTurn()
		r.changes.settleAll()
		r.open = map[string]*conversation{}
		return err
	}
	r.usage.count(e)
	if e.Subagent {
		return nil
	}
	c := r.open[e.Conversation]
	if c == nil {
		c = &conversation{}
		if e.Conversation != "" {
			r.open[e.Conversation] = c
		}
	}
	if e.Kind == transcript.Message || c != r.current {
		if err := r.endTurn(); err != nil {
			return err
		}
		r.current = c
	}
	err := r.play(c, e, prepared)
	if e.Last || e.Conversation == "" {
		r.changes.settle(c)
		delete(r.open, e.Conversation)
	}
	if refusal, ok := errors.AsType[*skillcue.Error](err); ok {
		return r.skip(e, refusal.Message)
	}
	return err
}

// play gives one event to each project.
func (r *run) play(c *conversation, e *transcript.Event, prepared probes) error {
	if e.Outside {
		return nil
	}
	var arrived [maxProjects][]arrival
	th := r.threadsOf(c)
	defer r.keepThreads(c)
	for i, p := range r.projects {
		var err error
		arrived[i], err = p.play(r.ctx, &th[i], e, prepared[i])
		if err != nil {
			return err
		}
	}
	switch e.Kind {
	case transcript.Message:
		r.report.Messages++
		r.usage.extend(c, e)
		if r.opts.Chooser != nil {
			r.showProgress()
		}
	case transcript.Touch:
		r.report.Touches++
		c.touched = true
	case transcript.Call:
		r.report.Calls++
		c.called = true
	case transcript.Compact:
		r.report.Compactions++
	}
	if c.number == 0 && (e.Kind == transcript.Message || len(th[0].marks)+len(th[1].marks) > 0) {
		r.report.Conversations++
		c.number = int32(r.report.Conversations)
	}
	if len(r.projects) > 1 {
		r.changes.compare(c, e, arrived, r.projects)
	}
	return r.tell(c, e, arrived[0])
}

func (r *run) tell(c *conversation, e *transcript.Event, arrived []arrival) error {
	if r.opts.OnFire == nil {
		return nil
	}
	for _, a := range arrived {
		err := r.opts.OnFire(Fire{
			File: e.File, Line: e.Line, Conversation: int(c.number), ConversationID: e.Conversation, Path: e.Path,
			Skill: a.Name, ID: a.ID, Cause: a.cause, Trigger: a.trigger, Place: a.place(), Tokens: a.tokens,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) endTurn() (err error) {
	c := r.current
	if c == nil {
		return nil
	}
	r.current = nil
	threads, first := r.threadsOf(c), r.projects[0]
	if first.turn.message.Label != nil {
		score(r.projects, threads, c)
	}
	var firsts [maxProjects][]string
	for i, p := range r.projects {
		if p.ranker != nil && p.turn.message.Kind == transcript.Message {
			firsts[i] = p.ranker.take(&threads[i])
		}
	}
	r.changes.compareRanks(firsts)
	if r.opts.OnCandidate != nil {
		if candidate, ok := first.candidate(); ok {
			err = r.opts.OnCandidate(candidate)
		}
	}
	for _, p := range r.projects {
		p.turn = turn{arrived: p.turn.arrived[:0]}
	}
	return err
}

func (r *run) skip(e *transcript.Event, cause string) error {
	if r.opts.Strict {
		return fmt.Errorf("%s:%d: %s", e.File, e.Line, cause)
	}
	r.report.Skipped++
	note(&r.report.BadLines, e, cause)
	return nil
}

func note(list *[]Problem, e *transcript.Event, cause string) {
	if len(*list) < maxProblems {
		*list = append(*list, Problem{File: e.File, Line: e.Line, Cause: cause})
	}
}

func (r *run) showProgress() {
	r.progress.Messages = r.report.Messages
	if r.opts.Progress != nil {
		r.opts.Progress(r.progress)
	}
}

func (r *run) finish() (*Report, error) {
	report := r.report
	var outcomes [maxProjects]Outcome
	for i, p := range r.projects {
		r.usage.judge(r.ctx, p, "")
		outcomes[i] = p.outcome(&report)
		if err := r.priceUnused(p, &outcomes[i]); err != nil {
			return nil, err
		}
	}
	report.Outcome = outcomes[0]
	var limits finder
	limits.countLimits(r.projects[0], "")
	if len(r.projects) > 1 {
		report.Against = r.changes.comparison(&report.Outcome, outcomes[1])
		limits.countLimits(r.projects[1], " This concerns the project to compare with.")
	}
	report.Findings = slices.Insert(findings(&report), 0, limits.found...)
	return &report, r.ctx.Err()
}
