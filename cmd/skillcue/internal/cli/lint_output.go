package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/mend"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

// local makes the paths in a text relative to the repository's root.
func (r *lintResult) local(s string) string {
	if rel, inside := fspath.Rel(r.root, s); inside && filepath.IsAbs(s) {
		return rel
	}
	return strings.ReplaceAll(s, r.root+string(filepath.Separator), "")
}

func (r *lintResult) summary() string {
	found := "nothing found"
	if len(r.Diagnostics) > 0 {
		errs, warnings := ui.Count(r.Count(skill.Error), "error"), ui.Count(r.Count(skill.Warning), "warning")
		found = fmt.Sprintf("%s, %s, %d info", errs, warnings, r.Count(skill.Info))
	}
	if r.known > 0 {
		found += fmt.Sprintf(", beside %d in the baseline", r.known)
	}
	return fmt.Sprintf("Checked %s: %s.", ui.Count(len(r.Files), "file"), found)
}

func (f *lintFlags) print(p *project, r *lintResult) error {
	switch {
	case f.format == "json":
		return writeJSON(p.out.Out, struct {
			Diagnostics  []skill.Diagnostic `json:"diagnostics"`
			Checked      []string           `json:"checked"`
			Fingerprints []string           `json:"fingerprints"`
			Mended       []*mend.File       `json:"mended,omitempty"`
		}{orEmpty(r.Diagnostics), orEmpty(r.Files), orEmpty(r.fingerprints), r.mended})
	case f.format == "sarif":
		return r.WriteSARIF(p.out.Out, lint.SARIFOptions{Root: r.root, Version: version()})
	case f.format == "markdown":
		printFindingsAsMarkdown(p.out, r)
		return nil
	case f.format == "github":
		printAnnotations(p.out, r)
	case f.diff:
	case f.all:
		p.printDiagnostics(p.out, r.Diagnostics)
	default:
		p.printGrouped(r.Diagnostics)
	}
	p.err.Line(ui.Faint, r.summary())
	isOffered := func(fix lint.Fix) bool { return !fix.Unsafe && slices.Contains(r.Diagnostics, fix.Finding) }
	if !f.fix && !f.diff && slices.ContainsFunc(r.Fixes, isOffered) {
		p.err.Line(ui.Faint, "Some have a fix: --diff shows it, and --fix applies it.")
	}
	return nil
}

// repeated returns the findings in groups that differ only in their place. Fewer than three stay apart.
func repeated(findings []skill.Diagnostic) (groups [][]skill.Diagnostic) {
	const least = 3
	placeless := func(d skill.Diagnostic) skill.Diagnostic {
		d.Path, d.Line, d.Subject = "", 0, ""
		return d
	}
	equal := map[skill.Diagnostic][]skill.Diagnostic{}
	for _, d := range findings {
		equal[placeless(d)] = append(equal[placeless(d)], d)
	}
	for _, d := range findings {
		if group := equal[placeless(d)]; len(group) < least {
			groups = append(groups, []skill.Diagnostic{d})
		} else if group[0] == d {
			groups = append(groups, group)
		}
	}
	return groups
}

func (p *project) printGrouped(findings []skill.Diagnostic) {
	for _, group := range repeated(findings) {
		p.printDiagnostics(p.out, group[:1])
		others := lists.Map(group[1:], func(d skill.Diagnostic) string { return p.short(d.Path) })
		if len(others) > 3 {
			p.out.Line(ui.Faint, "    the same in "+phrase.List(others, 2)+" (--all lists them)")
		} else if len(others) > 0 {
			p.out.Line(ui.Faint, "    the same in "+phrase.List(others, 3))
		}
	}
}

// printAnnotations writes GitHub's workflow commands.
func printAnnotations(out *ui.Printer, r *lintResult) {
	levels := map[skill.Severity]string{skill.Error: "error", skill.Warning: "warning", skill.Info: "notice"}
	data := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, d := range r.Diagnostics {
		place := ""
		if d.Path != "" {
			file := r.local(lint.FileOf(d, r.root))
			place = fmt.Sprintf("file=%s,line=%d,", property.Replace(file), max(d.Line, 1))
		}
		// Line writes a line break as text, so a message cannot start a command of its own.
		title, message := property.Replace("skillcue "+string(d.Code)), data.Replace(r.local(withRemedy(d)))
		out.Linef(ui.Plain, "::%s %stitle=%s::%s", levels[d.Severity], place, title, message)
	}
}

func withRemedy(d skill.Diagnostic) string { return strings.TrimSuffix(d.Message+"; "+d.Remedy, "; ") }

func printFindingsAsMarkdown(out *ui.Printer, r *lintResult) {
	const mostRows = 100 // a comment holds 65,536 characters
	out.Printf("### skillcue lint\n\n%s\n", r.summary())
	groups := repeated(r.Diagnostics)
	slices.SortStableFunc(groups, func(a, b []skill.Diagnostic) int {
		order := []skill.Severity{skill.Error, skill.Warning, skill.Info}
		return slices.Index(order, a[0].Severity) - slices.Index(order, b[0].Severity)
	})
	var rows [][]string
	for _, group := range lists.Head(groups, mostRows) {
		d := group[0]
		place := fmt.Sprintf("%s:%d", r.local(d.Path), max(d.Line, 1))
		if len(group) > 1 {
			place += fmt.Sprintf(" and %d more", len(group)-1)
		}
		rows = append(rows, []string{string(d.Severity), place, string(d.Code), ui.Clip(r.local(withRemedy(d)), 400)})
	}
	out.MarkdownTable([]string{"Severity", "Where", "Code", "Finding"}, rows)
	if len(groups) > mostRows {
		out.Printf("\nThese are %d of %d; `skillcue lint` lists all.\n", mostRows, len(groups))
	}
}

func (f *lintFlags) printRules(out *ui.Printer) error {
	type rule struct {
		Code        skill.Code     `json:"code"`
		Severity    skill.Severity `json:"severity"`
		Summary     string         `json:"summary"`
		Explanation string         `json:"explanation"`
		Remedy      string         `json:"remedy"`
		OptIn       bool           `json:"opt_in"`
		HasFix      bool           `json:"has_fix"`
	}
	var rules []rule
	var rows [][]ui.Cell
	for _, r := range lint.Rules() {
		rules = append(rules, rule{r.Code, r.Severity, r.Summary, r.Explanation, r.Remedy, r.OptIn, r.Mend != nil})
		if r.OptIn {
			r.Summary += " (with --enable)"
		}
		rows = append(rows, []ui.Cell{ui.Strong.Cell(string(r.Code)), {Text: string(r.Severity)}, {Text: r.Summary}})
	}
	switch f.format {
	case "json":
		return writeJSON(out.Out, map[string][]rule{"rules": rules})
	case "sarif", "github", "markdown":
		return errors.New("--rules is written as text or json")
	}
	out.Table([]string{"CODE", "SEVERITY", "FINDING"}, rows)
	return nil
}
