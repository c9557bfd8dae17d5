package cli

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/report"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/skill"
)

type replayFlags struct {
	*loadFlags
	chooserFlags
	gateFlags
	opts                 replay.Options
	against, base        string
	html, events, export string
	verbose              bool
	commits              int
	files                replayOutputs
}

func newReplay() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [FILE_OR_FOLDER...]",
		Short: "Play recorded messages against the skills, and report what fires and what it costs",
		Long: `Play recorded messages against the skills, and report what fires, what it costs, what
nearly fires and what nobody uses. It needs no model, and runs no inline command.

An input is a file, a folder, or - for standard input, compressed or not: JSON Lines or an array
of {"conversation", "text"}, CSV, plain text, OpenAI chat, or the transcripts of an agent
(--input-format names them). A message with "expect": [NAMES] or "should_trigger" is scored.
With no input, those of .skillcue.yaml are replayed, or else each skill's evals/*.json.
See docs/replay.md.

Exit codes: 1 when a gate fails, 2 when nothing could be measured or read.`,
		Example: `  skillcue replay ~/.claude/projects --html report.html
  skillcue replay --commits 200 --base main
  skillcue replay ~/.codex --export-labels labels.jsonl
  skillcue replay labels.jsonl --base main --min-recall 0.8 --max-token-growth 10
  skillcue replay labels.jsonl --rank
  skillcue replay labels.jsonl --chooser-url http://localhost:11434/v1 --chooser-model NAME`,
	}
	f, flags := &replayFlags{}, cmd.Flags()
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show every finding, keyword, sample and near miss")
	flags.StringVar(&f.opts.Skill, "skill", "",
		"show only the skill with this `NAME`, which should_trigger labels then judge")
	flags.StringVar(&f.html, "html", "", "also write the report as one page, to `FILE`")
	flags.StringVar(&f.events, "events", "", "also write a JSON line for each fire, to `FILE`")
	flags.StringVar(&f.export, "export-labels", "",
		"also write fires and near misses as labels to correct, to a new `FILE`")
	flags.IntVar(&f.opts.Samples, "samples", 3, "keep `N` samples of each sort")
	flags.BoolVar(&f.opts.NoSamples, "no-samples", false, "keep the messages' text out of the report")
	flags.StringVar(&f.base, "base", "", "compare with a git revision or a folder, `REF_OR_DIR`, as the state before")
	flags.StringVar(&f.against, "against", "", "compare with the project in `DIR`, as the state after")
	flags.BoolVar(&f.opts.Rank, "rank", false,
		"rank the described skills by the words that they share with each message")
	flags.IntVar(&f.commits, "commits", 0, "replay the last `N` commits, with their changed paths as touches")
	flags.BoolVar(&f.opts.ProjectOnly, "project-only", false,
		"keep only the conversations of this repository and its worktrees")
	addInputFlags(cmd, &f.opts.Format, &f.opts.TextField, &f.opts.Strict)
	f.gateFlags.add(cmd)
	f.chooserFlags.add(cmd, &f.opts)
	f.loadFlags = addLoadFlags(cmd, "markdown")
	cmd.MarkFlagsMutuallyExclusive("base", "against")
	cobra.CheckErr(cmd.MarkFlagDirname("against"))
	complete(cmd, "skill", f.completeSkills)
	cmd.RunE = f.run
	return cmd
}

func addInputFlags(cmd *cobra.Command, format, textField *string, strict *bool) {
	formats := transcript.Formats()
	usage := "read every input as `FORMAT`: " + strings.Join(formats, ", ")
	addChoice(cmd, format, "input-format", usage, append(formats, "jsonl")...)
	cmd.Flags().StringVar(textField, "text-field", "", "the `NAME` of the field or column that holds the message")
	cmd.Flags().BoolVar(strict, "strict", false, "fail at the first bad line")
}

func (f *replayFlags) run(cmd *cobra.Command, inputs []string) (err error) {
	opts := f.opts
	opts.Stdin, opts.NoSamples = cmd.InOrStdin(), opts.NoSamples || opts.Samples == 0
	opts.Skills, err = f.options(cmd)
	if err != nil {
		return err
	}
	least, err := f.gates(cmd, f.config.Replay, f.base+f.against != "")
	if err != nil {
		return err
	}
	// The settings' minimums are for the settings' inputs, and for others only if they have labels.
	namesMinimum := cmd.Flags().Changed("min-precision") || cmd.Flags().Changed("min-recall")
	isExploring := (len(inputs) > 0 || f.commits > 0) && f.config.Replay.Inputs != nil && !namesMinimum
	switch {
	case !cmd.Flags().Changed("commits"):
		inputs, err = f.inputs(inputs)
	case f.commits < 1 || len(inputs) > 0:
		err = errors.New("--commits takes a number from 1 up, and no other input")
	}
	if err != nil {
		return err
	}
	p, err := f.openWith(cmd, opts.Skills)
	if err != nil {
		return err
	}
	if len(inputs) == 0 && f.commits == 0 {
		inputs, opts.SkillOf = p.evals(cmd.Context())
		if len(inputs) == 0 {
			return p.fail(p.noInput())
		}
	}
	f.files, err = f.outputs(inputs, opts)
	if err != nil {
		return err
	}
	defer f.files.discard()
	show := report.Options{Shorten: p.short, Verbose: f.verbose, Skill: opts.Skill}
	removeBase, err := f.addSecondProject(cmd, &opts, &show)
	defer removeBase()
	if err != nil {
		return err
	}
	p.warn(false, nil)
	r, err := f.play(cmd, p, inputs, opts)
	if err != nil {
		return p.fail(err)
	}
	mayHideLabels := r.Skipped > 0 && !least.AllowUnmeasured
	if isExploring && r.Labels == nil && !mayHideLabels && cmp.Or(least.Precision, least.Recall) != nil {
		least.Precision, least.Recall = nil, nil
		p.err.Line(ui.Warn, "The settings' minimums are not judged, since these inputs have no labels.")
	}
	failures, gateErr := r.Check(least)
	shownFailures := failures
	if gateErr != nil {
		shownFailures = append(slices.Clip(failures), gateErr.Error())
	}
	if err := f.print(p, r, show, shownFailures); err != nil {
		return err
	}
	for _, failure := range failures {
		p.err.Line(ui.Bad, failure)
		gateErr = errCheckFailed
	}
	return gateErr
}

// inputs returns the named ones, or else those of the settings. It comes after options.
func (f *loadFlags) inputs(named []string) ([]string, error) {
	if len(named) > 0 || f.config.Replay.Inputs == nil {
		return named, nil
	}
	return f.config.ReplayInputs()
}

func (f *replayFlags) print(p *project, r *replay.Report, show report.Options, failures []string) (err error) {
	// The page comes first: printing may wait for a pager, and be interrupted there.
	if f.html != "" {
		err = report.HTML(f.files.page, r, show)
	}
	if f.html != "" && err == nil {
		err = f.files.page.Commit()
	}
	switch f.format {
	case "json":
		return errors.Join(err, writeJSON(p.out.Out, r))
	case "markdown":
		report.Markdown(p.out, r, show, failures)
	default:
		report.Terminal(p.out, r, show)
	}
	return err
}

// play runs with the chooser, the output files and the progress line, and ends them all.
func (f *replayFlags) play(cmd *cobra.Command, p *project, inputs []string, opts replay.Options,
) (*replay.Report, error) {
	stopChooser, err := f.startChooser(cmd.Context(), &opts)
	if err != nil {
		return nil, err
	}
	defer stopChooser()
	if p.err.Terminal {
		line := &progressLine{to: p.err, last: time.Now()}
		defer line.clear()
		opts.Progress = line.show
	}
	if f.events != "" {
		opts.OnFire = jsonLines[replay.Fire](f.files.events)
	}
	exported := map[[sha256.Size]byte]bool{}
	if f.export != "" {
		opts.OnCandidate = labelLines(f.files.labels, exported)
	}
	r, err := f.replay(cmd.Context(), p, inputs, opts)
	if err == nil && f.events != "" {
		err = f.files.events.Commit()
	}
	if err != nil || f.export == "" {
		return r, err
	}
	if err := f.files.labels.Commit(); err != nil {
		return nil, err
	}
	wrote := fmt.Sprintf("Wrote %s to %s. ", phrase.Count(len(exported), "message"), f.export)
	if len(exported) == 0 {
		p.err.Line(ui.Good, wrote+"No skill fired or came close.")
	} else {
		p.err.Line(ui.Good, wrote+`Correct each "expect". Then replay that file, or find triggers with:`)
		p.err.Line(ui.Plain, "  "+f.suggestCommand(cmd, inputs))
	}
	if !opts.Rank && slices.ContainsFunc(r.Skills, func(s replay.Skill) bool { return s.Kind == skill.OnDemand }) {
		p.err.Line(ui.Faint, "With --rank, it would also hold the messages that are close to a description.")
	}
	return r, nil
}
