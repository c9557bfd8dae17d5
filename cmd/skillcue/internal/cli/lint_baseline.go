package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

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

// applyBaseline takes the known findings out of the result, after it has written them if asked to.
func (f *lintFlags) applyBaseline(result *lintResult) error {
	if f.baseline == "" {
		return nil
	}
	if f.updateBaseline {
		if err := writeBaseline(f.baseline, result); err != nil {
			return err
		}
	}
	known, err := readBaseline(f.baseline)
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

func writeBaseline(path string, result *lintResult) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if _, err := readBaseline(path); err != nil {
			return fmt.Errorf("will not overwrite it: %w", err)
		}
	}
	b := baseline{Fingerprints: append([]string{}, result.prints...), Findings: []string{}}
	for _, d := range result.Diagnostics {
		b.Findings = append(b.Findings, result.local(d.Path)+": "+string(d.Code))
	}
	var data bytes.Buffer
	if err := writeJSON(&data, b); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}
