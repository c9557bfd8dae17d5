package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/protocol"
	"github.com/skillcue/skillcue/skill"
)

// A project is the loaded skills, with the streams to report on them.
type project struct {
	*skillcue.Skills
	flags    *loadFlags
	opts     skillcue.Options
	out, err *ui.Printer
	json     bool
	short    func(string) string
}

// open loads the skills that the flags name, beside those that come with the agent.
func (f *loadFlags) open(cmd *cobra.Command) (*project, error) {
	opts, err := f.options(cmd)
	if err != nil {
		return nil, err
	}
	opts.Bundled = true
	return f.openWith(cmd, opts)
}

// printer returns a project with streams alone, for a command that loads by itself.
func printer(cmd *cobra.Command) *project {
	return &project{out: ui.New(cmd.OutOrStdout()), err: ui.New(cmd.ErrOrStderr()), short: pathShortener()}
}

// openWith is open for a command that changes the options first.
func (f *loadFlags) openWith(cmd *cobra.Command, opts skillcue.Options) (*project, error) {
	skills, err := skillcue.Open(cmd.Context(), opts)
	if err != nil {
		return nil, err
	}
	p := printer(cmd)
	p.Skills, p.flags, p.opts, p.json = skills, f, opts, f.format == "json"
	return p, nil
}

// pathShortener makes the paths in a text relative to the current folder, so that
// a terminal can open them. Text in quotes is the user's, and stays as typed.
func pathShortener() func(string) string {
	cwd, err := os.Getwd()
	if err != nil || cwd == filepath.Dir(cwd) || !utf8.ValidString(cwd) {
		return func(s string) string { return s }
	}
	quotedOrPath := lazy.Regexp(`("(?:[^"\\]|\\.)*")|(^|[\s(])` + regexp.QuoteMeta(cwd+string(filepath.Separator)))
	return func(s string) string { return quotedOrPath().ReplaceAllString(s, "$1$2") }
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// orEmpty makes JSON show a nil list as [].
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// planAndApply makes a plan and, if write is set, applies it. The project is then locked before the plan reads it.
func planAndApply[P any](ctx context.Context, project string, write bool,
	newPlan func() (P, error), apply func(P, context.Context, *edit.Editor) error,
) (plan P, err error) {
	if !write {
		return newPlan()
	}
	editor, err := edit.Open(ctx, project)
	if err != nil {
		return plan, err
	}
	defer func() { err = errors.Join(err, editor.Close()) }()
	plan, err = newPlan()
	if err != nil {
		return plan, err
	}
	return plan, apply(plan, ctx, editor)
}

// fail returns err, having written it as the protocol's reply if the output is JSON.
func (p *project) fail(err error) error {
	if p.json {
		_ = writeJSON(p.out.Out, protocol.Failure(err, inject.BadRequest)) // err is the one to report
	}
	return err
}

// printDiagnostics writes one line for each.
func (p *project) printDiagnostics(to *ui.Printer, diagnostics []skill.Diagnostic) {
	styles := map[skill.Severity]ui.Style{skill.Error: ui.Bad, skill.Warning: ui.Warn, skill.Info: ui.Faint}
	for _, d := range diagnostics {
		to.Line(styles[d.Severity], p.short(d.String()))
	}
}

// warn tells standard error what would otherwise make an answer puzzling: files
// that did not load, no skills at all, and the diagnostics of the answer itself.
func (p *project) warn(found bool, own []skill.Diagnostic) {
	const most = 5
	inv := p.Loaded()
	isInfo := func(d skill.Diagnostic) bool { return d.Severity == skill.Info }
	load := slices.DeleteFunc(slices.Concat(p.flags.fetched, inv.Diagnostics), isInfo)
	slices.SortStableFunc(load, func(a, b skill.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
	all := slices.Concat(own, load)
	if len(own) > most {
		all = slices.Concat(own[:most/2], load, own[most/2:])
	}
	p.printDiagnostics(p.err, lists.Head(all, most))
	if len(all) > most {
		p.err.Linef(ui.Faint, "and %d more; see skillcue lint", len(all)-most)
	}
	if len(inv.Skills) == 0 && !found {
		p.printSearched(p.err)
	}
}

func (p *project) printSearched(to *ui.Printer) {
	to.Linef(ui.Strong, "No skills found. The %s profile looked in:", p.Profile().Name)
	for _, place := range p.Searched() {
		to.Line(ui.Plain, "  "+place)
	}
}

// completeSkills completes the name of a skill.
func (f *loadFlags) completeSkills(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	f.git = nil // a key press must not start a fetch
	var names []string
	if p, err := f.open(cmd); err == nil {
		for _, s := range p.Loaded().Skills {
			if !s.Anonymous {
				names = append(names, text.Printable(s.Name))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
