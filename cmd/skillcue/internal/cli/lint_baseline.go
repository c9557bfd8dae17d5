package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/reportfile"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// A baseline lists the findings that a project has accepted for now. What lint writes
// as JSON is one too.
type baseline struct {
	Fingerprints []string `json:"fingerprints"`
	// Findings tell a reviewer what the fingerprints stand for.
	Findings []string `json:"findings"`
}

// applyBaseline takes the known findings out of the result. With an update to write, all are known.
func (f *lintFlags) applyBaseline(result *lintResult, update *reportfile.File) (err error) {
	known := result.prints
	switch {
	case f.baseline == "":
		return nil
	case update != nil:
		err = writeBaseline(update, result)
	default:
		known, err = readBaseline(f.baseline)
	}
	if err != nil {
		return err
	}
	all, prints := result.Diagnostics, result.prints
	result.Diagnostics, result.prints = nil, nil
	for i, d := range all {
		// A check that looked at nothing must not pass.
		if slices.Contains(known, prints[i]) && (d.Code != "nothing-to-lint" || d.Severity != skill.Error) {
			result.known++
			continue
		}
		result.Diagnostics = append(result.Diagnostics, d)
		result.prints = append(result.prints, prints[i])
	}
	return nil
}

func readBaseline(path string) (fingerprints []string, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no baseline %s; add --update-baseline to write it", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	var b baseline
	if err := json.NewDecoder(text.NewReader(file)).Decode(&b); err != nil || b.Fingerprints == nil {
		return nil, fmt.Errorf("%s is no baseline: it must be JSON with a list of fingerprints, as --update-baseline writes it", path)
	}
	return b.Fingerprints, nil
}

func writeBaseline(file *reportfile.File, result *lintResult) error {
	b := baseline{Fingerprints: append([]string{}, result.prints...), Findings: []string{}}
	for _, d := range result.Diagnostics {
		b.Findings = append(b.Findings, result.local(d.Path)+": "+string(d.Code))
	}
	if err := writeJSON(file, b); err != nil {
		return err
	}
	return file.Commit()
}
