package cli

import (
	"github.com/skillcue/skillcue/cmd/skillcue/internal/baseline"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/reportfile"
)

// applyBaseline takes the known findings out of the result. With an update to write, all are known.
func (f *lintFlags) applyBaseline(result *lintResult, update *reportfile.File) (err error) {
	if f.baseline == "" {
		return nil
	}
	known := baseline.Of(result.Report, result.root)
	if update == nil {
		known, err = baseline.Read(f.baseline)
	} else {
		err = writeJSON(update, known)
		if err == nil {
			err = update.Commit()
		}
	}
	if err != nil {
		return err
	}
	all, fingerprints, isExcused := result.Diagnostics, result.fingerprints, known.Excuses(result.Report, result.root)
	result.Diagnostics, result.fingerprints = nil, nil
	for i, d := range all {
		if isExcused[i] {
			result.known++
			continue
		}
		result.Diagnostics = append(result.Diagnostics, d)
		result.fingerprints = append(result.fingerprints, fingerprints[i])
	}
	return nil
}
