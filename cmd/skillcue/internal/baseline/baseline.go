// Package baseline tells the findings of lint that a project has accepted from new ones.
package baseline

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

// A Baseline lists accepted findings. What lint writes as JSON is one too.
type Baseline struct {
	Fingerprints []string `json:"fingerprints"`
	// Findings tell a reviewer what the fingerprints stand for. Lint's JSON has Diagnostics instead.
	Findings    []string           `json:"findings"`
	Diagnostics []skill.Diagnostic `json:"diagnostics,omitempty"`
	// Repeats are the fingerprints of the further places of each of Diagnostics.
	Repeats []string `json:"also_fingerprints,omitempty"`
}

// Of returns the baseline that accepts all of a report on the project at root.
func Of(report lint.Report, root string) Baseline {
	b := Baseline{Fingerprints: report.Fingerprints(root), Findings: []string{}}
	for _, d := range report.Diagnostics {
		b.Findings = append(b.Findings, label(d, root))
	}
	return b
}

// label returns the entry of Findings for d.
func label(d skill.Diagnostic, root string) string {
	if rel, inside := fspath.Rel(root, d.Path); inside && filepath.IsAbs(d.Path) {
		d.Path = rel
	}
	return d.Path + ": " + string(d.Code)
}

// Read reads a baseline that any release wrote.
func Read(path string) (b Baseline, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return b, fmt.Errorf("there is no baseline %s; add --update-baseline to write it", path)
	} else if err != nil {
		return b, err
	}
	defer file.Close()
	const form = "JSON with a list of fingerprints, as --update-baseline writes it"
	err = json.NewDecoder(text.NewReader(file)).Decode(&b)
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return b, fmt.Errorf("%s is no baseline (%w): it must be %s", path, err, form)
	} else if err != nil || b.Fingerprints == nil {
		return b, fmt.Errorf("%s is no baseline: it must be %s", path, form)
	}
	return b, nil
}

// Excuses reports for each finding of a report on the project at root whether it was accepted.
func (b Baseline) Excuses(report lint.Report, root string) []bool {
	known := map[string]bool{}
	for _, fingerprint := range slices.Concat(b.Fingerprints, b.Repeats) {
		known[fingerprint] = true
	}
	isExcused := b.excusesAsVersion1(known, report.Diagnostics, root)
	for i, fingerprint := range report.Fingerprints(root) {
		isExcused[i] = (isExcused[i] || known[fingerprint]) && !checkedNothing(report.Diagnostics[i])
	}
	return isExcused
}

// checkedNothing reports whether d tells of a run that must never pass.
func checkedNothing(d skill.Diagnostic) bool {
	return d.Code == "nothing-to-lint" && d.Severity == skill.Error
}
