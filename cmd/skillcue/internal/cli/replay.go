package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/report"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/replay"
)

type replayFlags struct {
	*loadFlags
	opts                    replay.Options
	against, chooser        string
	html, events            string
	minPrecision, minRecall float64
	verbose                 bool
}

func newReplay() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay FILE_OR_FOLDER...",
		Short: "Play recorded messages against the skills, and report what fires and what it costs",
		Long: `Play recorded messages against the skills, and report what fires, what it costs, what
nearly fires and what never does. It needs no model, and runs no inline command.

An input is a file, a folder, or - for standard input, gzipped or not: JSON Lines or an array
of {"conversation", "text"}, CSV, plain text, OpenAI chat, or the transcripts of Claude Code,
Codex or OpenHands. A message with "expect": [NAMES] or "should_trigger" is scored.

A chooser stands in for the model that picks skills by description. For each message it reads
the line {"message": TEXT, "catalog": [{"name", "description"}]}, and writes {"skills": [NAMES]}.

Exit codes: 1 when a skill is below a minimum, 2 when nothing could be measured or read.`,
		Example: `  skillcue replay ~/.claude/projects
  skillcue replay messages.jsonl --html report.html
  skillcue replay labels.jsonl --min-precision 0.9 --min-recall 0.8
  skillcue replay evals.json --skill review --chooser ./chooser
  skillcue replay messages.jsonl --against ../draft`,
	}
	f, flags := &replayFlags{}, cmd.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show every finding, keyword, sample and near miss")
	flags.StringVar(&f.html, "html", "", "also write the report as one page, to `FILE`")
	flags.StringVar(&f.events, "events", "", "also write a JSON line for each fire, to `FILE`")
	flags.IntVar(&f.opts.Samples, "samples", 3, "keep `N` samples of each sort")
	flags.BoolVar(&f.opts.NoSamples, "no-samples", false, "keep the messages' text out of the report")
	flags.StringVar(&f.against, "against", "", "replay on the project in `DIR` too, and show what changes")
	addChoice(cmd, &f.opts.Format, "input-format", "read every input as `FORMAT`: "+strings.Join(replay.Formats(), ", "), append(replay.Formats(), "jsonl")...)
	flags.StringVar(&f.opts.TextField, "text-field", "", "the `NAME` of the field or column that holds the message")
	flags.BoolVar(&f.opts.Strict, "strict", false, "fail at the first bad line")
	flags.StringVar(&f.opts.Skill, "skill", "", "the `NAME` of the skill that should_trigger labels judge")
	flags.Float64Var(&f.minPrecision, "min-precision", 0, "fail if a skill's precision is below `SCORE`, from 0 to 1")
	flags.Float64Var(&f.minRecall, "min-recall", 0, "fail if a skill's recall is below `SCORE`, from 0 to 1")
	flags.StringVar(&f.chooser, "chooser", "", "ask the program `CMD` which skills of the catalog the model would choose")
	flags.IntVar(&f.opts.ChooserCalls, "chooser-calls", 1000, "call the chooser at most `N` times")
	flags.DurationVar(&f.opts.ChooserTimeout, "chooser-timeout", 30*time.Second, "the `TIME` that the chooser has for each answer")
	f.loadFlags = addLoadFlags(cmd)
	cobra.CheckErr(cmd.MarkFlagDirname("against"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("skill", f.completeSkills))
	cmd.RunE = f.run
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, inputs []string) error {
	least, err := f.minimums(cmd)
	if err != nil {
		return err
	}
	if err := checkOutputs(inputs, f.html, f.events); err != nil {
		return err
	}
	opts, err := f.replayOptions(cmd)
	if err != nil {
		return err
	}
	p, err := f.openWith(cmd, opts.Skills)
	if err != nil {
		return err
	}
	p.warn(false, nil)
	r, err := f.replay(cmd, p, inputs, opts)
	if err != nil {
		return p.fail(err)
	}
	show := report.Options{Shorten: p.short, Verbose: f.verbose}
	// The page comes first: printing may wait for a pager, and be interrupted there.
	if f.html != "" {
		err = writeHTML(f.html, r, show)
	}
	if p.json {
		err = errors.Join(err, writeJSON(p.out.Out, r))
	} else {
		report.Terminal(p.out, r, show)
	}
	if err != nil {
		return err
	}
	failures, err := r.Check(least)
	for _, failure := range failures {
		p.err.Line(ui.Bad, failure)
		err = errCheckFailed
	}
	return err
}

func (f *replayFlags) minimums(cmd *cobra.Command) (least replay.Minimums, err error) {
	given := func(name string, score float64) *float64 {
		if !cmd.Flags().Changed(name) {
			return nil
		}
		if !(score >= 0 && score <= 1) {
			err = fmt.Errorf("--%s takes a score from 0 to 1, such as 0.9, not %g", name, score)
		}
		return &score
	}
	least = replay.Minimums{Precision: given("min-precision", f.minPrecision), Recall: given("min-recall", f.minRecall)}
	return least, err
}

func (f *replayFlags) replayOptions(cmd *cobra.Command) (opts replay.Options, err error) {
	opts = f.opts
	if opts.ChooserCalls <= 0 || opts.ChooserTimeout <= 0 {
		return opts, errors.New("--chooser-calls and --chooser-timeout must be above 0")
	}
	opts.Stdin, opts.NoSamples = cmd.InOrStdin(), opts.NoSamples || opts.Samples == 0
	opts.Skills, err = f.options(cmd)
	if err != nil || f.against == "" {
		return opts, err
	}
	// The second project gets the same flags, over its own .skillcue.yaml.
	other := *f.loadFlags
	other.workdir = f.against
	against, err := other.options(cmd)
	opts.Against = &against
	return opts, err
}

// replay runs with the chooser, the events file and the progress line, and ends all three.
func (f *replayFlags) replay(cmd *cobra.Command, p *project, inputs []string, opts replay.Options) (*replay.Report, error) {
	if f.chooser != "" {
		chooser, err := newChooser(f.chooser)
		if err != nil {
			return nil, err
		}
		defer chooser.Close()
		// A signal must end it even while the replay waits for standard input.
		defer context.AfterFunc(cmd.Context(), chooser.Close)()
		opts.Chooser = chooser.choose
	}
	if p.err.Terminal {
		line := &progressLine{to: p.err, last: time.Now()}
		defer line.clear()
		opts.Progress = line.show
	}
	if f.events == "" {
		return replay.Run(cmd.Context(), inputs, opts)
	}
	events := &eventFile{path: f.events}
	opts.OnFire = events.write
	r, err := replay.Run(cmd.Context(), inputs, opts)
	return r, errors.Join(err, events.close(err == nil))
}
