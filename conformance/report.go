package conformance

import (
	"fmt"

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
)

// Fails reports whether the outcome fails the run.
func (o Outcome) Fails() bool { return o != Pass && o != KnownFailure && o != Skipped }

// A Result is what became of one case.
type Result struct {
	ID      string  `json:"id"`
	File    string  `json:"file"`
	Line    int     `json:"line"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message"` // empty for a pass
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

// A Report is the result of a run. The three counts add up to len(Results).
type Report struct {
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`  // the outcomes for which Fails is true
	Skipped int      `json:"skipped"` // Skipped and KnownFailure
	Results []Result `json:"results"` // in the order of the cases

	// UnknownIDs are the known failures that name none of the cases given to Run.
	// They do not fail the run, since one list may serve several case files.
	UnknownIDs []string `json:"unknown_ids"`
}

// OK reports whether no case failed.
func (r Report) OK() bool { return r.Failed == 0 }

// Summary returns "N passed, N failed", followed by ", N skipped" if any were.
func (r Report) Summary() string {
	s := fmt.Sprintf("%d passed, %d failed", r.Passed, r.Failed)
	if r.Skipped > 0 {
		s += fmt.Sprintf(", %d skipped", r.Skipped)
	}
	return s
}

func (r *Report) add(c Case, v verdict) {
	r.Results = append(r.Results, Result{ID: c.ID, File: c.File, Line: c.Line, Outcome: v.outcome, Message: v.message})
	switch {
	case v.outcome == Pass:
		r.Passed++
	case v.outcome.Fails():
		r.Failed++
	default:
		r.Skipped++
	}
}
