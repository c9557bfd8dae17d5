// Package replay plays recorded user messages against a set of skills, and
// reports what fired, what it cost, what nearly fired and what never did.
//
// [Run] drives real conversations of the chosen profile, so once-only firing, path
// rules and compaction count as they would live. It needs no model, and never
// runs a skill's inline commands. It streams its input, uses every core, and gives
// the same [Report] on any number of them.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/replay/transcript"
)

// Options configure [Run]. The zero value replays on the current folder's skills.
type Options struct {
	// Skills says what to load. Run opens the skills itself, and ignores
	// AllowCommands, RunCommand and Observe. It sets Bundled.
	Skills skillcue.Options
	// Against and Base are a second project to replay the same messages on: Against as the
	// state after a change, or Base as the state before it. At most one may be set.
	Against, Base *skillcue.Options
	// Rank scores how well descriptions share words with messages. See [Ranking].
	Rank bool

	// Format forces one of [transcript.Formats]. Otherwise each file's content decides.
	Format string
	// TextField names the field or column that holds the message.
	TextField string
	// Skill is the skill that should_trigger labels judge, unless their skill_name is that of a loaded skill.
	Skill string
	// SkillOf, by an input's path, is the skill that its should_trigger labels judge, whatever it names.
	SkillOf map[string]string
	// ProjectOnly leaves out the conversations that record a working folder outside the
	// repository of Skills and its worktrees.
	ProjectOnly bool
	// Strict makes the first bad line an error. Otherwise it is counted and reported.
	Strict bool
	// Stdin is what the input "-" reads.
	Stdin io.Reader

	// Samples is how many excerpts to keep of each sort; 3 if zero.
	Samples int
	// NoSamples keeps all text of the messages out of the report.
	NoSamples bool

	// Chooser, if set, stands in for the model that chooses from the catalog.
	Chooser Chooser
	// ChooserCalls bounds its calls, those for Against included; 1,000 if zero.
	ChooserCalls int
	// ChooserTimeout is the deadline of each call's context; 30 seconds if zero.
	ChooserTimeout time.Duration
	// ChooserWorkers, if above 1, is how many calls may run at once, each on a goroutine of its own.
	ChooserWorkers int

	// OnFire is called for each fire of Skills, in the order of the input. Its error
	// ends the run. It and the other functions run on the goroutine that called Run.
	OnFire func(Fire) error
	// OnCandidate is called likewise for each message that a person should label.
	OnCandidate func(Candidate) error
	// Progress is called often.
	Progress func(Progress)
	// Workers is the number of goroutines that decode and match; GOMAXPROCS if zero.
	Workers int
}

// Progress is how far a run has come.
type Progress struct {
	Messages int
	// Bytes of TotalBytes have been read. The total is 0 if an input is a pipe.
	Bytes, TotalBytes int64
}

// Run replays the inputs: files, folders, or "-" for [Options.Stdin], compressed or
// not. One that yields no message is an error, which wraps [transcript.ErrNoMessages].
func Run(ctx context.Context, inputs []string, opts Options) (*Report, error) {
	return replay(ctx, opts, func(r *run) error {
		var loaded []string
		for _, p := range r.projects {
			loaded = slices.AppendSeq(loaded, maps.Keys(p.byName))
		}
		return transcript.Read(ctx, inputs, transcript.Options{
			Format: opts.Format, TextField: opts.TextField, Skill: opts.Skill, Loaded: loaded, Strict: opts.Strict,
			LineBytes: opts.Skills.Limits.MessageBytes, Workers: opts.Workers, Stdin: opts.Stdin,
			Tools: opts.Skills.Tools, SkillOf: opts.SkillOf,
			Progress: func(done, total int64) {
				r.progress.Bytes, r.progress.TotalBytes = done, total
				r.showProgress()
			},
		}, r.newPrepare, r.take)
	})
}

// Play is [Run] on events from anywhere, such as a database. One with no Kind is a message, so
// a Text is enough. An error from events ends the replay. It matches on one goroutine.
func Play(ctx context.Context, events iter.Seq2[transcript.Event, error], opts Options) (*Report, error) {
	report, err := replay(ctx, opts, func(r *run) error {
		prepare := r.newPrepare()
		for e, err := range events {
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			var prepared probes
			e.Kind = cmp.Or(e.Kind, transcript.Message)
			if e.Kind == transcript.Message {
				prepared = prepare(e.Text)
			}
			if err := r.take(&e, prepared); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && report.Messages == 0 {
		return nil, transcript.ErrNoMessages
	}
	return report, err
}

// replay opens the projects, and lets feed give them the events.
func replay(ctx context.Context, opts Options, feed func(*run) error) (*Report, error) {
	switch {
	case opts.Samples < 0 || opts.ChooserCalls < 0 || opts.ChooserTimeout < 0:
		return nil, errors.New("the number of samples and the chooser's limits cannot be negative")
	case opts.Against != nil && opts.Base != nil:
		return nil, errors.New("compare with a base or against a draft, not both")
	}
	ctx, cancel := context.WithCancel(ctx)
	r, err := newRun(ctx, opts)
	if err != nil {
		cancel()
		return nil, err
	}
	defer r.ahead.calls.Wait()
	defer cancel() // before the wait, to end those calls
	hasSkill := func(p *project) bool { return p.named(opts.Skill) != nil }
	if opts.Skill != "" && !slices.ContainsFunc(r.projects, hasSkill) {
		return nil, fmt.Errorf("there is no skill %q to judge; skillcue list shows those that loaded", opts.Skill)
	}
	if err := feed(r); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.drain(0), r.endTurn()); err != nil {
		return nil, err
	}
	if r.report.Messages == 0 && r.report.Elsewhere > 0 {
		return nil, fmt.Errorf("%w: no conversation was held in %s or a worktree of it",
			transcript.ErrNoMessages, r.projects[0].skills.Project())
	}
	return r.finish()
}
