package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

type lintFlags struct {
	*loadFlags
	strict, spec, rules bool
	disable             []string
}

func newLint() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find what an agent would silently drop, cut or misread",
		Long: `Check skills and rules for what an agent would silently drop, cut or misread.

A PATH is a project, a skills folder, one skill's folder or a file. With none, lint
checks what an agent finds from the working folder; your own skills count only with
--home. With --profile, whatever that agent loses is an error.

It exits 1 on an error, and with --strict on a warning too.`,
		Example: `  skillcue lint
  skillcue lint --profile openhands --strict
  skillcue lint --spec skills/pdf-tools
  skillcue lint --disable trigger-count --format sarif > skills.sarif`,
	}
	f := &lintFlags{}
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail on a warning too")
	cmd.Flags().BoolVar(&f.spec, "spec", false, "refuse keys that are not in the Agent Skills specification")
	cmd.Flags().StringSliceVar(&f.disable, "disable", nil, "do not report these `CODES` (repeatable)")
	cmd.Flags().BoolVar(&f.rules, "rules", false, "list the rules, and check nothing")
	f.loadFlags = addLoadFlags(cmd, "sarif")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("disable", func(*cobra.Command, []string, string) (codes []string, _ cobra.ShellCompDirective) {
		for _, rule := range lint.Rules() {
			codes = append(codes, cobra.CompletionWithDesc(string(rule.Code), rule.Summary))
		}
		return codes, cobra.ShellCompDirectiveNoFileComp
	}))
	cmd.RunE = f.run
	return cmd
}

func (f *lintFlags) run(cmd *cobra.Command, paths []string) error {
	p := &project{out: ui.New(cmd.OutOrStdout()), err: ui.New(cmd.ErrOrStderr()), short: pathShortener()}
	if f.rules {
		return f.printRules(p.out)
	}
	workdir, err := filepath.Abs(f.workdir)
	if err != nil {
		return err
	}
	groups, err := byConfig(workdir, paths)
	if err != nil {
		return err
	}
	var all lint.Report
	failed := false
	for _, dir := range slices.Sorted(maps.Keys(groups)) {
		report, fails, err := f.lint(cmd, dir, groups[dir])
		if err != nil {
			return err
		}
		all.Merge(report)
		failed = failed || fails
	}
	if err := f.print(p, all, git.Project(workdir)); err != nil || !failed {
		return err
	}
	return errCheckFailed
}

// byConfig sorts paths by the working folder to lint them from: that of their own
// .skillcue.yaml, where it is not the one that workdir has.
func byConfig(workdir string, paths []string) (map[string][]string, error) {
	if len(paths) == 0 {
		return map[string][]string{workdir: nil}, nil
	}
	own, err := config.Find(workdir)
	if err != nil {
		return nil, err
	}
	groups := map[string][]string{}
	for _, path := range paths {
		dir, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		file, err := findConfigAbove(workdir, dir)
		if err != nil {
			return nil, err
		}
		dir = workdir
		if file.Path != "" && file.Path != own.Path {
			dir = filepath.Dir(file.Path)
		}
		groups[dir] = append(groups[dir], path)
	}
	return groups, nil
}

// findConfigAbove is config.Find for any path. Where no repository marks the top
// of a project, it looks as far up as workdir.
func findConfigAbove(workdir, path string) (config.File, error) {
	for dir := path; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			if dir == filepath.Dir(dir) {
				return config.File{}, err
			}
			continue
		}
		file, err := config.Find(dir)
		rel, inside := fspath.Rel(workdir, dir)
		if err != nil || file.Path != "" || rel == "." || !inside || git.IsRoot(git.Project(dir)) {
			return file, err
		}
	}
}

// lint checks paths under the settings that hold in workdir.
func (f *lintFlags) lint(cmd *cobra.Command, workdir string, paths []string) (report lint.Report, failed bool, err error) {
	load := *f.loadFlags
	load.workdir = workdir
	opts := lint.Options{Paths: paths}
	opts.Load, err = load.options(cmd)
	if err != nil {
		return report, false, err
	}
	settings, strict := load.config.Lint, load.config.Lint.Strict
	opts.Spec = settings.Spec
	if cmd.Flags().Changed("spec") {
		opts.Spec = f.spec
	}
	if cmd.Flags().Changed("strict") {
		strict = f.strict
	}
	opts.Disable, err = load.config.LintExceptions()
	if err != nil {
		return report, false, fmt.Errorf("%s: %w", load.config.Path, err)
	}
	off := slices.Clone(settings.Disable)
	for _, code := range f.disable {
		off = append(off, skill.Code(code))
	}
	opts.Disable[0].Codes = off
	report, err = lint.Run(cmd.Context(), opts)
	if err != nil {
		return report, false, err
	}
	report.Merge(lint.Report{Diagnostics: slices.DeleteFunc(load.fetched, func(d skill.Diagnostic) bool { return slices.Contains(off, d.Code) })})
	return report, report.Count(skill.Error) > 0 || strict && report.Count(skill.Warning) > 0, nil
}

func (f *lintFlags) print(p *project, report lint.Report, root string) error {
	switch f.format {
	case "json":
		return writeJSON(p.out.Out, struct {
			Diagnostics []skill.Diagnostic `json:"diagnostics"`
			Checked     []string           `json:"checked"`
		}{append([]skill.Diagnostic{}, report.Diagnostics...), append([]string{}, report.Files...)})
	case "sarif":
		return report.WriteSARIF(p.out.Out, lint.SARIFOptions{Root: root, Version: version()})
	}
	p.printDiagnostics(p.out, report.Diagnostics)
	found := "nothing found"
	if len(report.Diagnostics) > 0 {
		found = fmt.Sprintf("%s, %s, %d info", ui.Count(report.Count(skill.Error), "error"),
			ui.Count(report.Count(skill.Warning), "warning"), report.Count(skill.Info))
	}
	p.err.Line(ui.Faint, fmt.Sprintf("Checked %s: %s.", ui.Count(len(report.Files), "file"), found))
	return nil
}

func (f *lintFlags) printRules(out *ui.Printer) error {
	type rule struct {
		Code        skill.Code     `json:"code"`
		Severity    skill.Severity `json:"severity"`
		Summary     string         `json:"summary"`
		Explanation string         `json:"explanation"`
		Remedy      string         `json:"remedy"`
	}
	var rules []rule
	var rows [][]ui.Cell
	for _, r := range lint.Rules() {
		rules = append(rules, rule{r.Code, r.Severity, r.Summary, r.Explanation, r.Remedy})
		rows = append(rows, []ui.Cell{{Text: string(r.Code), Style: ui.Strong}, {Text: string(r.Severity)}, {Text: r.Summary}})
	}
	switch f.format {
	case "json":
		return writeJSON(out.Out, map[string][]rule{"rules": rules})
	case "sarif":
		return errors.New("--rules is written as text or json")
	}
	out.Table([]string{"CODE", "SEVERITY", "FINDING"}, rows)
	return nil
}
