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
	result.excuse(known.Excuses(result.Report, result.root))
	return nil
}

// excuse moves findings to those that are known.
func (r *lintResult) excuse(isExcused []bool) {
	all, fingerprints := r.Diagnostics, r.fingerprints
	r.Diagnostics, r.fingerprints = nil, nil
	for i, d := range all {
		if isExcused[i] {
			r.known.Diagnostics = append(r.known.Diagnostics, d)
			continue
		}
		r.Diagnostics, r.fingerprints = append(r.Diagnostics, d), append(r.fingerprints, fingerprints[i])
	}
}
