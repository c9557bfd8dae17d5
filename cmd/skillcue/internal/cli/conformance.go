package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/conformance"
)

func newConformance() *cobra.Command {
	runner := conformance.Runner{Implementation: conformance.Builtin()}
	program, knownFailures, format := "", "", "text"
	cmd := &cobra.Command{
		Use:   "conformance [FILE...]",
		Short: "Run the conformance suite, against skillcue or another program",
		Long: `Run the conformance suite, against skillcue or any program that speaks the line
protocol. With no FILE, the embedded cases run. See docs/conformance.md.`,
		Example: `  skillcue conformance
  skillcue conformance --program "python3 engine.py" --profile openhands --portable`,
	}
	flags := cmd.Flags()
	flags.StringVar(&program, "program", "", "test the program that `CMD` starts")
	addProfile(cmd, choice{value: &runner.Profile}, "run one profile's cases")
	flags.StringVar(&runner.Only, "only", "", "run the cases whose id holds `TEXT`")
	flags.BoolVar(&runner.Portable, "portable", false, "leave out skillcue's own diagnostics and rulings")
	flags.StringVar(&knownFailures, "known-failures", "", "a `FILE` of the ids of cases that should fail")
	flags.DurationVar(&runner.Timeout, "timeout", conformance.DefaultTimeout, "the time allowed for each reply")
	addChoice(cmd, &format, "format", "the output's format", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		cases, err := readCases(files)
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
		if format == "json" {
			err = writeJSON(cmd.OutOrStdout(), report)
		} else {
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
	}
	for _, id := range report.UnknownIDs {
		out.Line(ui.Warn, "the known failure "+id+" names none of these cases")
	}
	out.Line(ui.Plain, report.Summary())
}
