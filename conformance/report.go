package conformance

import (
	"fmt"
	"maps"
	"slices"

	"github.com/skillcue/skillcue/internal/text"
)

// An Outcome is the verdict on one case.
type Outcome string

// The outcomes.
const (
	Pass         Outcome = "pass"
	WrongAnswer  Outcome = "wrong-answer"  // a reply differs from the want, or is not one line of JSON
	Crash        Outcome = "crash"         // the implementation exited, panicked or returned an error
	Hang         Outcome = "hang"          // no reply came within the time limit
	BrokenCase   Outcome = "broken-case"   // the case is malformed, or cannot be set up here
	KnownFailure Outcome = "known-failure" // a wrong answer, crash or hang of a listed case
	NowPasses    Outcome = "now-passes"    // a listed case passed, so the list is out of date
	Skipped      Outcome = "skipped"       // left out by portable mode
	Unsupported  Outcome = "unsupported"   // a case with a level needs an op that the implementation lacks
)

// Fails reports whether the outcome is a failure. [Report.OK] says whether the run fails.
func (o Outcome) Fails() bool {
	return o != Pass && o != KnownFailure && o != Skipped && o != Unsupported
}

// A Result is what became of one case.
type Result struct {
	ID      string  `json:"id"`
	File    string  `json:"file"`
	Line    int     `json:"line"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message"` // empty for a pass

	// The rest is set only for a case with a level.
	Level  Level             `json:"level,omitempty"`
	Origin string            `json:"origin,omitempty"`
	Why    string            `json:"why,omitempty"`
	Files  map[string]string `json:"files,omitempty"` // of a failure: the text of the case's files, by path
}

// String returns "file:line: outcome id: message", as one line that is safe to
// write to a terminal.
func (r Result) String() string {
	s := fmt.Sprintf("%s:%d: %s", r.File, r.Line, r.Outcome)
	if r.ID != "" {
		s += " " + r.ID
	}
	if r.Message != "" {
		s += ": " + r.Message
	}
	return text.Printable(s)
}

// Details returns lines that explain the failure of a case with a level: its
// harm, its source and its files. They are safe to write to a terminal.
func (r Result) Details() []string {
	if r.Level == "" || !r.Outcome.Fails() {
		return nil
	}
	lines := []string{text.Printable(fmt.Sprintf("%s: %s (%s)", r.Level, r.Why, r.Origin))}
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		lines = append(lines, text.Printable(name+": "+show(r.Files[name])))
	}
	return lines
}

// A Score counts the cases of one level. Known failures count as failed, so that a list cannot raise a score.
type Score struct {
	Passed      int `json:"passed"`
	Failed      int `json:"failed"`
	Unsupported int `json:"unsupported"`
}

// String returns "N passed, N failed, N unsupported".
func (s Score) String() string {
	return fmt.Sprintf("%d passed, %d failed, %d unsupported", s.Passed, s.Failed, s.Unsupported)
}

// A Report is the result of a run. The three counts add up to len(Results).
type Report struct {
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`  // the outcomes for which Fails is true
	Skipped int      `json:"skipped"` // Skipped, KnownFailure and Unsupported
	Results []Result `json:"results"` // in the order of the cases

	Scores map[Level]Score `json:"scores,omitempty"` // of the cases with a level

	// UnknownIDs are the known failures that name none of the cases given to Run.
	// They do not fail the run, since one list may serve several case files.
	UnknownIDs []string `json:"unknown_ids"`
}

// OK reports whether the run passes. It does if the only failures are the implementation's
// at the level [Should], unless every case was [Unsupported] and so nothing was measured.
func (r Report) OK() bool {
	excused, unsupported := 0, 0
	for _, result := range r.Results {
		if result.Outcome == Unsupported {
			unsupported++
		} else if result.Level == Should && slices.Contains([]Outcome{WrongAnswer, Crash, Hang}, result.Outcome) {
			excused++
		}
	}
	return r.Failed == excused && (unsupported == 0 || unsupported < len(r.Results))
}

// Summary returns "N passed, N failed", followed by ", N skipped" if any were.
func (r Report) Summary() string {
	s := fmt.Sprintf("%d passed, %d failed", r.Passed, r.Failed)
	if r.Skipped > 0 {
		s += fmt.Sprintf(", %d skipped", r.Skipped)
	}
	return s
}

func (s Score) with(outcome Outcome) Score {
	switch outcome {
	case Pass, NowPasses:
		s.Passed++
	case Unsupported:
		s.Unsupported++
	case WrongAnswer, Crash, Hang, BrokenCase, KnownFailure:
		s.Failed++
	case Skipped: // the case was not played
	}
	return s
}

func (r *Report) add(c Case, v verdict) {
	result := Result{ID: c.ID, File: c.File, Line: c.Line, Outcome: v.outcome, Message: v.message}
	if c.Level != "" {
		result.Level, result.Origin, result.Why = c.Level, c.Origin, c.Why
		if v.outcome.Fails() {
			result.Files = texts(c.files)
		}
		r.Scores[c.Level] = r.Scores[c.Level].with(v.outcome)
	}
	r.Results = append(r.Results, result)
	switch {
	case v.outcome == Pass:
		r.Passed++
	case v.outcome.Fails():
		r.Failed++
	default:
		r.Skipped++
	}
}
