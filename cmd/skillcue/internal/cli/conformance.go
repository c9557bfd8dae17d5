package cli

import (
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/conformance"
)

func newConformance() *cobra.Command {
	runner := conformance.Runner{Implementation: conformance.Builtin()}
	program, knownFailures, format := "", "", "text"
	suite, skillsDir := "profiles", conformance.DefaultSkillsDir
	cmd := &cobra.Command{
		Use:   "conformance [FILE...]",
		Short: "Run the conformance suite, against skillcue or another program",
		Long: `Run the conformance suite, against skillcue or any program that speaks the line
protocol. The suite agent-skills tests any loader against the Agent Skills
standard, and exits 1 when a "must" case fails. The suite profiles holds the exact
behaviour of each profile. Each FILE holds cases to run in place of a suite.
See docs/conformance.md.`,
		Example: `  skillcue conformance --suite agent-skills --program ./my-loader
  skillcue conformance --program "python3 engine.py" --profile openhands --portable`,
	}
	flags := cmd.Flags()
	addChoice(cmd, &suite, "suite", "the cases to run", "profiles", "agent-skills")
	flags.StringVar(&skillsDir, "skills-dir", skillsDir, "the `DIR` in which the suite agent-skills keeps its skills")
	flags.StringVar(&program, "program", "", "test the program that `CMD` starts")
	addProfile(cmd, choice{value: &runner.Profile}, "test one profile")
	flags.StringVar(&runner.Only, "only", "", "run the cases whose id holds `TEXT`")
	flags.BoolVar(&runner.Portable, "portable", false, "leave out skillcue's own diagnostics and rulings")
	flags.StringVar(&knownFailures, "known-failures", "", "a `FILE` of the ids of cases that should fail")
	flags.DurationVar(&runner.Timeout, "timeout", conformance.DefaultTimeout, "the time allowed for each reply")
	addChoice(cmd, &format, "format", "the output's format", "text", "json", "junit")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		var cases []conformance.Case
		var err error
		switch {
		case flags.Changed("suite") && len(files) > 0:
			err = errors.New("give --suite or case files, not both")
		case suite == "agent-skills":
			cases, err = conformance.AgentSkills{SkillsDir: skillsDir, Profile: runner.Profile}.Cases()
		case flags.Changed("skills-dir"):
			err = errors.New("--skills-dir needs --suite agent-skills")
		default:
			cases, err = readCases(files)
		}
		if err != nil {
			return err
		}
		if knownFailures != "" {
			f, err := os.Open(knownFailures)
			if err != nil {
				return err
			}
			runner.KnownFailures, err = conformance.ReadKnownFailures(f)
			if err := errors.Join(err, f.Close()); err != nil {
				return err
			}
		}
		if program != "" {
			process := conformance.Program(program)
			defer process.Close()
			runner.Implementation = process
		}
		report, err := runner.Run(cmd.Context(), cases)
		if err != nil {
			return err
		}
		switch format {
		case "json":
			err = writeJSON(cmd.OutOrStdout(), report)
		case "junit":
			err = report.WriteJUnit(cmd.OutOrStdout())
		default:
			printConformance(ui.New(cmd.OutOrStdout()), report)
		}
		if err == nil && !report.OK() {
			return errCheckFailed
		}
		return err
	}
	return cmd
}

func readCases(files []string) ([]conformance.Case, error) {
	if len(files) == 0 {
		return conformance.Cases()
	}
	var all []conformance.Case
	for _, name := range files {
		f, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		cases, err := conformance.ReadCases(name, f)
		if err := errors.Join(err, f.Close()); err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	return all, nil
}

func printConformance(out *ui.Printer, report conformance.Report) {
	for _, result := range report.Results {
		if result.Outcome.Fails() {
			out.Line(ui.Bad, result.String())
		}
		for _, line := range result.Details() {
			out.Line(ui.Plain, "  "+line)
		}
	}
	for _, id := range report.UnknownIDs {
		out.Line(ui.Warn, "the known failure "+id+" names none of these cases")
	}
	if report.Failed == 0 && !report.OK() {
		out.Line(ui.Bad, "nothing was measured: the program lacks an op for every case; start with open and list")
	}
	for _, level := range slices.Sorted(maps.Keys(report.Scores)) {
		out.Linef(ui.Plain, "%s: %s", level, report.Scores[level])
	}
	out.Line(ui.Plain, report.Summary())
}
