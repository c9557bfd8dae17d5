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

// A finding is one cause: its first place, and the others in which it shows.
type finding struct {
	skill.Diagnostic
	Also []place `json:"also,omitempty"`
}

type place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// findings returns the worst first, and with --all one for each place.
func (f *lintFlags) findings(report lint.Report) []finding {
	placeOf := func(i int) place { return place{report.Diagnostics[i].Path, report.Diagnostics[i].Line} }
	return lists.Map(report.Causes(f.all), func(group []int) finding {
		return finding{report.Diagnostics[group[0]], lists.Map(group[1:], placeOf)}
	})
}

// others names the further places of a finding, or is empty.
func (d finding) others(shorten func(string) string) string {
	paths := lists.Map(d.Also, func(at place) string { return shorten(at.Path) })
	switch {
	case len(paths) == 0:
		return ""
	case len(paths) > 3:
		return "the same in " + phrase.List(paths, 2) + " (--all lists them)"
	}
	return "the same in " + phrase.List(paths, 3)
}

func (f *lintFlags) summary(r *lintResult, findings []finding) string {
	found, counts := "nothing found", map[skill.Severity]int{}
	for _, d := range findings {
		counts[d.Severity]++
	}
	if len(findings) > 0 {
		errs, warnings := ui.Count(counts[skill.Error], "error"), ui.Count(counts[skill.Warning], "warning")
		found = fmt.Sprintf("%s, %s, %d info", errs, warnings, counts[skill.Info])
	}
	if known := len(r.known.Causes(f.all)); known > 0 && f.base != "" {
		found += fmt.Sprintf(", beside %d from before the change", known)
	} else if known > 0 {
		found += fmt.Sprintf(", beside %d in the baseline", known)
	}
	if len(r.Unchecked) > 0 {
		found += fmt.Sprintf(`. Passed over %s where no agent looks, which "skillcue lint ." checks too`,
			ui.Count(len(r.Unchecked), "SKILL.md file"))
	}
	return fmt.Sprintf("Checked %s: %s.", ui.Count(len(r.Files), "file"), found)
}

func (f *lintFlags) print(p *project, r *lintResult) error {
	findings := f.findings(r.Report)
	switch {
	case f.format == "json":
		var firsts, repeats []string
		for _, group := range r.Causes(f.all) {
			prints := lists.Map(group, func(i int) string { return r.fingerprints[i] })
			firsts, repeats = append(firsts, prints[0]), append(repeats, prints[1:]...)
		}
		return writeJSON(p.out.Out, struct {
			Diagnostics  []finding    `json:"diagnostics"`
			Checked      []string     `json:"checked"`
			Unchecked    []string     `json:"unchecked,omitempty"`
			Fingerprints []string     `json:"fingerprints"`
			Repeats      []string     `json:"also_fingerprints,omitempty"`
			Mended       []*mend.File `json:"mended,omitempty"`
		}{orEmpty(findings), orEmpty(r.Files), r.Unchecked, orEmpty(firsts), repeats, r.mended})
	case f.format == "sarif":
		return r.WriteSARIF(p.out.Out, lint.SARIFOptions{Root: r.root, Version: version(), Apart: f.all})
	case f.format == "markdown":
		p.out.Printf("### skillcue lint\n\n%s\n", f.summary(r, findings))
		printFindingsAsMarkdown(p.out, r, findings)
		if old := f.findings(r.known); len(old) > 0 && f.base != "" {
			p.out.Printf("\n<details><summary>From before the change</summary>\n\nThese do not fail the check.\n")
			printFindingsAsMarkdown(p.out, r, old)
			p.out.Printf("\n</details>\n")
		}
		return nil
	case f.format == "github":
		printAnnotations(p.out, r, findings)
	case !f.diff:
		for _, d := range findings {
			p.printDiagnostics(p.out, []skill.Diagnostic{d.Diagnostic})
			if len(d.Also) > 0 {
				p.out.Line(ui.Faint, "    "+d.others(p.short))
			}
		}
	}
	p.err.Line(ui.Faint, f.summary(r, findings))
	isOffered := func(fix lint.Fix) bool { return !fix.Unsafe && slices.Contains(r.Diagnostics, fix.Finding) }
	if !f.fix && !f.diff && slices.ContainsFunc(r.Fixes, isOffered) {
		p.err.Line(ui.Faint, "Some may have a fix: --diff shows what --fix would do.")
	}
	return nil
}

// printAnnotations writes GitHub's workflow commands.
func printAnnotations(out *ui.Printer, r *lintResult, findings []finding) {
	levels := map[skill.Severity]string{skill.Error: "error", skill.Warning: "warning", skill.Info: "notice"}
	data := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, d := range findings {
		at := ""
		if d.Path != "" {
			file := r.local(lint.FileOf(d.Diagnostic, r.root))
			at = fmt.Sprintf("file=%s,line=%d,", property.Replace(file), max(d.Line, 1))
		}
		// Line writes a line break as text, so a message cannot start a command of its own.
		title := property.Replace("skillcue " + string(d.Code))
		message := data.Replace(r.local(joinClauses(d.Message, d.Remedy, d.others(r.local))))
		out.Linef(ui.Plain, "::%s %stitle=%s::%s", levels[d.Severity], at, title, message)
	}
}

func joinClauses(clauses ...string) string {
	return strings.Join(lists.Keep(clauses, func(clause string) bool { return clause != "" }), "; ")
}

func printFindingsAsMarkdown(out *ui.Printer, r *lintResult, findings []finding) {
	const mostRows = 100 // a comment holds 65,536 characters
	var rows [][]string
	for _, d := range lists.Head(findings, mostRows) {
		at := fmt.Sprintf("%s:%d", r.local(d.Path), max(d.Line, 1))
		if len(d.Also) > 0 {
			at += fmt.Sprintf(" and %d more", len(d.Also))
		}
		words := ui.Clip(r.local(joinClauses(d.Message, d.Remedy)), 400)
		rows = append(rows, []string{string(d.Severity), at, string(d.Code), words})
	}
	out.MarkdownTable([]string{"Severity", "Where", "Code", "Finding"}, rows)
	if len(findings) > mostRows {
		out.Printf("\nThese are %d of %d; `skillcue lint` lists all.\n", mostRows, len(findings))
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
