package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mend"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/reportfile"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/skill"
)

type lintFlags struct {
	*loadFlags
	strict, spec, rules, all bool
	fix, diff, unsafe        bool
	disable, enable          []string
	baseline, base           string
	updateBaseline           bool
}

func newLint() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find and mend what an agent would silently drop, cut or misread",
		Long: `Check skills and rules for what an agent would silently drop, cut or misread.

A PATH is a project, a skills folder, one skill's folder or a file. With none, lint
checks what an agent finds from the working folder, and a plugin at its root as one. Your
own skills give findings only with --home.
What an agent in use loses is a warning, and with --profile an error.

It exits 1 on an error, and with --strict on a warning too.`,
		Example: `  skillcue lint
  skillcue lint --agents claude-code,codex --strict
  skillcue lint --fix
  skillcue lint --spec skills/pdf-tools
  skillcue lint --base origin/main --strict --format github`,
	}
	f, flags := &lintFlags{}, cmd.Flags()
	flags.BoolVar(&f.fix, "fix", false, "mend what can be mended, and report the rest")
	flags.BoolVar(&f.diff, "diff", false, "show what --fix would change, and change nothing")
	flags.BoolVar(&f.unsafe, "unsafe", false, "with --fix or --diff, take guesses too")
	flags.BoolVar(&f.strict, "strict", false, "fail on a warning too")
	flags.BoolVar(&f.spec, "spec", false, "refuse all that validators of the Agent Skills specification refuse")
	flags.StringSliceVar(&f.disable, "disable", nil, "do not report these `CODES` (repeatable)")
	flags.StringSliceVar(&f.enable, "enable", nil, "run the opt-in rules with these `CODES` (repeatable)")
	flags.StringVar(&f.base, "base", "", "report only the findings that the git revision `REF` does not have")
	flags.StringVar(&f.baseline, "baseline", "", "report only the findings that are not in `FILE`")
	flags.BoolVar(&f.updateBaseline, "update-baseline", false, "write today's findings to the baseline")
	flags.BoolVar(&f.all, "all", false, "report a finding once for each file, and not for each cause")
	flags.BoolVar(&f.rules, "rules", false, "list the rules, and check nothing")
	f.loadFlags = addLoadFlags(cmd, "sarif", "github", "markdown")
	f.addAgents(cmd)
	cmd.MarkFlagsMutuallyExclusive("fix", "diff")
	complete(cmd, "disable", completeCodes)
	complete(cmd, "enable", completeCodes)
	cmd.RunE = f.run
	return cmd
}

func completeCodes(*cobra.Command, []string, string) (codes []string, _ cobra.ShellCompDirective) {
	for _, rule := range lint.Rules() {
		codes = append(codes, cobra.CompletionWithDesc(string(rule.Code), rule.Summary))
	}
	return codes, cobra.ShellCompDirectiveNoFileComp
}

// A lintResult is what one command found, in all its projects.
type lintResult struct {
	lint.Report
	root         string
	failing      map[skill.Diagnostic]bool // the findings that fail the command
	fingerprints []string                  // the fingerprint of each finding
	known        lint.Report               // the findings that the baseline or the base took out
	mended       []*mend.File
	// whole has the options of a run over all that agents find, with no home folder and no chosen profile.
	whole *lint.Options
}

func newLintResult(root string) *lintResult {
	return &lintResult{root: root, failing: map[skill.Diagnostic]bool{}}
}

func (f *lintFlags) run(cmd *cobra.Command, paths []string) error {
	p := printer(cmd)
	switch {
	case f.rules:
		return f.printRules(p.out)
	case f.unsafe && !f.fix && !f.diff:
		return errors.New("--unsafe goes with --fix or --diff")
	case f.updateBaseline && f.baseline == "":
		return errors.New("--update-baseline needs --baseline FILE")
	case f.diff && f.format != "text":
		return errors.New("--diff is written as text")
	}
	workdir, err := filepath.Abs(f.workdir)
	if err != nil {
		return err
	}
	result, commit := newLintResult(git.Project(workdir)), ""
	if cmd.Flags().Changed("base") {
		commit = mirror.Commit(cmd.Context(), result.root, f.base)
		if commit == "" {
			const remedy = "a shallow clone must fetch it first"
			return fmt.Errorf("--base %q is no revision of %s; "+remedy, f.base, result.root)
		}
	}
	var update *reportfile.File
	if f.updateBaseline {
		update, err = reportfile.New(result.root, f.baseline, reportfile.Baseline)
		if err != nil {
			return err
		}
		defer update.Discard()
	}
	if err := f.lintAll(cmd, workdir, paths, result); err != nil {
		return err
	}
	result.fingerprints = result.Fingerprints(result.root)
	if err := f.applyBaseline(result, update); err != nil {
		return err
	}
	if err := f.applyBase(cmd, workdir, commit, paths, result); err != nil {
		return err
	}
	if err := f.print(p, result); err != nil {
		return err
	}
	if whole := result.whole; whole != nil && f.format == "text" {
		if whole.Agents == nil {
			whole.Agents = audit.Marked(result.root)
		}
		if err := p.printPersonalLosses(cmd.Context(), whole.Load, whole.Agents); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(result.Diagnostics, func(d skill.Diagnostic) bool { return result.failing[d] }) {
		return errCheckFailed
	}
	return nil
}

func (f *lintFlags) lintAll(cmd *cobra.Command, workdir string, paths []string, result *lintResult) error {
	groups, err := byConfig(workdir, paths)
	for _, dir := range slices.Sorted(maps.Keys(groups)) {
		if err := f.lintGroup(cmd, dir, groups[dir], result); err != nil {
			return err
		}
	}
	return err
}

// lintGroup checks paths under the settings that hold in workdir, once for each --profile.
func (f *lintFlags) lintGroup(cmd *cobra.Command, workdir string, paths []string, result *lintResult) error {
	load := *f.loadFlags
	load.workdir = workdir
	profiles := f.profiles
	if len(profiles) == 0 {
		profiles = []string{""}
	}
	reports := make([]lint.Report, len(profiles))
	for i, profile := range profiles {
		load.profile = profile
		opts, err := f.lintOptions(cmd, &load, paths)
		if err != nil {
			return err
		}
		if !f.fix { // nothing is written, so the trials and the report can share it
			opts.Load.Cache = new(loader.Cache)
		}
		if f.fix || f.diff {
			paths, err = f.mend(cmd, opts, result)
			if err != nil {
				return err
			}
			opts.Paths = paths
		}
		if len(paths) == 0 && profile == "" && f.home == "" {
			opts.Load.Cache, result.whole = cmp.Or(opts.Load.Cache, new(loader.Cache)), &opts
		}
		if !f.diff { // which prints no findings
			opts.Advise = load.adviseSync
		}
		reports[i], err = lint.Run(cmd.Context(), opts)
		if err != nil {
			return err
		}
		isOff := func(d skill.Diagnostic) bool { return slices.Contains(opts.Disable[0].Codes, d.Code) }
		reports[i].Merge(lint.Report{Diagnostics: slices.DeleteFunc(load.fetched, isOff)})
	}
	strict := orSetting(cmd, "strict", f.strict, load.config.Lint.Strict)
	for _, report := range attributed(reports, profiles) {
		result.Merge(report)
		for _, d := range report.Diagnostics {
			result.failing[d] = result.failing[d] || d.Severity == skill.Error || strict && d.Severity == skill.Warning
		}
	}
	return nil
}

// attributed names the profile in each finding that not all profiles have.
func attributed(reports []lint.Report, profiles []string) []lint.Report {
	holders := map[skill.Diagnostic]int{}
	for _, report := range reports {
		for _, d := range report.Diagnostics {
			holders[d]++
		}
	}
	for i, report := range reports {
		name := func(d *skill.Diagnostic) {
			if holders[*d] < len(reports) {
				*d = lint.Under(profiles[i], *d)
			}
		}
		for j := range report.Diagnostics {
			name(&report.Diagnostics[j])
		}
		for j := range report.Fixes {
			name(&report.Fixes[j].Finding)
		}
	}
	return reports
}

func (f *lintFlags) lintOptions(cmd *cobra.Command, load *loadFlags, paths []string) (opts lint.Options, err error) {
	opts = lint.Options{Paths: paths, OfferFixes: f.format == "sarif" || f.format == "text"}
	opts.Load, err = load.options(cmd)
	if err != nil {
		return opts, err
	}
	opts.Spec = orSetting(cmd, "spec", f.spec, load.config.Lint.Spec)
	return f.withSettings(opts, load)
}

// withSettings adds the agents in use, and the rules that are turned off or on.
func (f *lintFlags) withSettings(opts lint.Options, load *loadFlags) (_ lint.Options, err error) {
	opts.Agents, err = load.agentsInUse(git.Project(opts.Load.Workdir))
	if err != nil {
		return opts, err
	}
	settings := load.config.Lint
	opts.Disable, err = load.config.LintExceptions()
	if err != nil {
		return opts, fmt.Errorf("%s: %w", load.config.Path, err)
	}
	opts.Disable[0].Codes, opts.Enable = withCodes(settings.Disable, f.disable), withCodes(settings.Enable, f.enable)
	return opts, nil
}

func withCodes(codes []skill.Code, more []string) []skill.Code {
	return slices.Concat(codes, lists.Map(more, func(code string) skill.Code { return skill.Code(code) }))
}
