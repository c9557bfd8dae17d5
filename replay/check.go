package replay

import (
	"errors"
	"fmt"

	"github.com/skillcue/skillcue/internal/phrase"
)

// Minimums are the scores, from 0 to 1, that each skill must reach. Nil asks for nothing.
type Minimums struct {
	Precision, Recall *float64
}

// ErrNothingMeasured is wrapped by the error of a [Report.Check] that has no score to judge.
var ErrNothingMeasured = errors.New("nothing could be measured")

// Check returns a sentence for each score below its minimum. A label that names
// no loaded skill fails a minimum recall too, so that a skill cannot pass by
// vanishing. If nothing fails, but no skill has a score that is asked for, it
// returns an error.
func (r *Report) Check(least Minimums) (failures []string, err error) {
	if least.Precision == nil && least.Recall == nil {
		return nil, nil
	}
	labels := r.Labels
	if labels == nil {
		return nil, fmt.Errorf(`%w: no message has a label, such as "expect" or "should_trigger"`, ErrNothingMeasured)
	}
	if labels.Total.F1 == nil {
		return nil, fmt.Errorf("%w: %s", ErrNothingMeasured, r.whyNoScore())
	}
	for _, s := range labels.Skills {
		if below(s.Precision, least.Precision) {
			failures = append(failures, fmt.Sprintf("%s: precision %d/%d is below %g", s.Name, s.Hits, s.Hits+s.FalseFires, *least.Precision))
		}
		if below(s.Recall, least.Recall) {
			failures = append(failures, fmt.Sprintf("%s: recall %d/%d is below %g", s.Name, s.Hits, s.Hits+s.Misses, *least.Recall))
		}
	}
	if least.Recall != nil {
		for _, name := range labels.Unknown {
			failures = append(failures, fmt.Sprintf("%s: named in %s, but not loaded", name.Text, phrase.Count(name.Count, "label")))
		}
	}
	switch {
	case failures != nil:
	case least.Precision != nil && labels.Total.Precision == nil:
		err = fmt.Errorf("%w: there is no precision, since nothing fired on a labelled message", ErrNothingMeasured)
	case least.Recall != nil && labels.Total.Recall == nil:
		err = fmt.Errorf("%w: there is no recall, since no label expects a skill that can be measured", ErrNothingMeasured)
	}
	return failures, err
}

func below(score, least *float64) bool { return score != nil && least != nil && *score < *least }

func (r *Report) whyNoScore() string {
	switch {
	case r.Chooser != nil && r.Chooser.Errors > 0:
		return "the chooser failed: " + r.Chooser.Failures[0].Cause
	case r.Labels.Total.Unmeasured > 0:
		return "the expected skills are always-on, need a touched path, or are chosen by the model (see --chooser)"
	case len(r.Labels.Unknown) > 0:
		return "the labels name no skill that is loaded"
	}
	return "no label expects a skill, and none fired"
}
