// Package lint finds what is wrong with skills before an agent silently drops,
// cuts or misreads them.
//
// [Run] loads the files under every profile, reports the loaders' own diagnostics,
// and applies [Rules]. A [Rule] is a value, so a host can add its own. Linting runs
// nothing that a skill or a repository names, and changes no file.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/skill"
)

// Options configure [Run]. The zero value lints the project in the current folder.
type Options struct {
	// Load says where the project is and how it is read. Under a Profile other than
	// the default, what that agent loses is an error. Unlike [skillcue.Open], lint
	// reads no home folder unless Home names one, so that it says the same everywhere.
	Load skillcue.Options
	// Paths are what to lint: projects, skills folders, single skills' folders and
	// files. Each is read among its neighbours, and only its own findings are
	// reported. With none, it is all that an agent finds from Load.Workdir, and the
	// skills built in code, each under the path code/NAME/SKILL.md.
	Paths []string
	// Agents are those that the project uses. If nil, they are those that its files are named for.
	Agents []skillcue.Profile
	// Enable lists the opt-in rules to run.
	Enable []skill.Code
	// OfferFixes fills in [Report].Fixes.
	OfferFixes bool
	// Advise, if set, may change the remedies in the audits of a project, which load loads. Lint itself
	// makes no trial of sync, and so promises nothing of it.
	Advise func(ctx context.Context, load skillcue.Options, audits []audit.Audit) error
	// Spec holds skills to the letter of the Agent Skills specification.
	Spec bool
	// Disable lists the findings that are not wanted.
	Disable []Exception
	// Extra rules run after the built-in ones.
	Extra []Rule
}

// A Report is what [Run] found.
type Report struct {
	Files       []string           // those that were checked, sorted
	Diagnostics []skill.Diagnostic // sorted by path, line and code
	// Unchecked are the SKILL.md files that stand where no agent looks, which only a path makes lint check.
	Unchecked []string
	// Fixes each apply to a file as it is now. After one, lint that file again.
	Fixes []Fix
}

// Count returns the number of findings of one severity.
func (r Report) Count(severity skill.Severity) int {
	n := 0
	for _, d := range r.Diagnostics {
		if d.Severity == severity {
			n++
		}
	}
	return n
}

// Merge adds another report to r. What both hold counts once.
func (r *Report) Merge(other Report) {
	r.Files, r.Diagnostics = append(r.Files, other.Files...), append(r.Diagnostics, other.Diagnostics...)
	r.Fixes = append(r.Fixes, other.Fixes...)
	r.Unchecked = slices.Compact(slices.Sorted(slices.Values(append(r.Unchecked, other.Unchecked...))))
	slices.Sort(r.Files)
	slices.SortFunc(r.Diagnostics, func(a, b skill.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Subject, b.Subject))
	})
	r.Files, r.Diagnostics = slices.Compact(r.Files), slices.CompactFunc(r.Diagnostics, readsTheSame)
}

func readsTheSame(a, b skill.Diagnostic) bool {
	a.Subject, a.Agent = b.Subject, b.Agent
	return a == b
}

// Run lints. A fault in a skill is a finding, and so is a path that holds no skill.
// An error means a wrong option, a path that does not exist, or a rule that failed.
func Run(ctx context.Context, opts Options) (Report, error) {
	opts.Load.Builtin = asFiles(skill.LevelBuiltin, opts.Load.Builtin)
	opts.Load.Skills = asFiles(skill.LevelCode, opts.Load.Skills)
	opts.Load.Cache = cmp.Or(opts.Load.Cache, new(vfs.FS)) // each file is read once for all profiles
	l := &linter{Options: opts, rules: append(Rules(), opts.Extra...), checked: map[string]bool{}}
	var off Exception
	for _, rule := range l.rules {
		if rule.OptIn && !slices.Contains(opts.Enable, rule.Code) && !slices.Contains(opts.Enable, All) {
			off.Codes = append(off.Codes, rule.Code)
		}
	}
	var err error
	l.muted, err = compileExceptions(append([]Exception{off}, opts.Disable...), l.rules)
	if err != nil {
		return Report{}, err
	}
	if _, err := compileExceptions([]Exception{{Codes: opts.Enable}}, l.rules); err != nil {
		return Report{}, err
	}
	plan, err := newPlan(ctx, opts)
	if err != nil {
		return Report{}, err
	}
	for _, u := range plan.units {
		if err := l.check(ctx, u); err != nil {
			return Report{}, err
		}
	}
	files := slices.Sorted(maps.Keys(l.checked))
	for _, t := range plan.targets {
		if !t.holdsAny(files) {
			l.add(t.nothingFound())
		}
	}
	var report Report
	report.Merge(Report{Files: files, Diagnostics: l.found, Unchecked: l.unchecked, Fixes: l.fixes})
	return report, ctx.Err()
}

// A linter is one run in progress.
type linter struct {
	Options
	rules     []Rule
	muted     exceptions
	checked   map[string]bool
	found     []skill.Diagnostic
	fixes     []Fix
	unchecked []string
}

func (l *linter) add(d skill.Diagnostic) {
	if !l.muted.cover(d.Code, d.Path) {
		l.found = append(l.found, d)
	}
}

func (l *linter) check(ctx context.Context, u *unit) error {
	p, err := l.newPass(ctx, u)
	if err != nil {
		return err
	}
	p.reportLoading(ctx)
	for _, rule := range l.rules {
		if rule.Run == nil || l.muted.cover(rule.Code, "") {
			continue
		}
		p.rule, p.mentioned = rule, map[mention]bool{}
		if err := cmp.Or(ctx.Err(), rule.Run(ctx, p)); err != nil {
			return fmt.Errorf("rule %s: %w", rule.Code, err)
		}
	}
	maps.Copy(l.checked, p.files)
	return nil
}
