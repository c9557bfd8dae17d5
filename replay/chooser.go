package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/replay/transcript"
)

// A Chooser stands in for the model: it returns the names of the skills that it
// would invoke for a message. It must return when ctx ends, and must not change
// the catalog.
//
// An error, or a name that is not in the catalog, fails the call. The catalog's
// skills are then not judged on that message. After ten failures in a row there
// are no more calls.
type Chooser func(ctx context.Context, q Question) ([]string, error)

// A Question is what a [Chooser] decides on. It never holds the message's label.
type Question struct {
	Message string  `json:"message"`
	Catalog []Entry `json:"catalog"`
}

// An Entry is a skill of the catalog as the model reads it, cut to the profile's budget.
type Entry struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// ChooserCalls is how the calls of a [Chooser] went.
type ChooserCalls struct {
	Calls    int       `json:"calls"`
	Errors   int       `json:"errors"`
	Failures []Problem `json:"failures,omitempty"` // the first 100 of Errors
	// Unasked counts the messages past the limit on calls, or after GaveUp.
	Unasked int  `json:"unasked"`
	GaveUp  bool `json:"gave_up"`
}

const maxFailuresInARow = 10

// An asker calls the chooser for one project.
type asker struct {
	choose  Chooser
	limit   int
	timeout time.Duration
	catalog []Entry
	listed  map[string]*tally

	calls  ChooserCalls
	inARow int

	started int                      // the calls that were started early
	early   map[string][]chan answer // by message
}

func newAsker(p *project, opts Options, projects int) *asker {
	a := &asker{
		choose: opts.Chooser, listed: map[string]*tally{}, early: map[string][]chan answer{},
		limit: cmp.Or(opts.ChooserCalls, 1000) / projects, timeout: cmp.Or(opts.ChooserTimeout, 30*time.Second),
	}
	for _, listing := range p.prompt.Listed {
		a.catalog = append(a.catalog, Entry{Name: listing.Name, Description: listing.Description})
		a.listed[listing.Name] = p.tallyOf(listing.Skill)
	}
	return a
}

func (a *asker) ask(ctx context.Context, message string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	names, err := a.choose(ctx, Question{Message: message, Catalog: a.catalog})
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if a.listed[name] == nil {
			return nil, fmt.Errorf("it chose %.80q, which is not in the catalog", name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

// choose asks about a message, and invokes what is chosen unless the conversation has it.
func (p *project) choose(ctx context.Context, th *thread, e *transcript.Event) error {
	a := p.chooser
	if len(a.catalog) == 0 {
		return nil
	}
	if a.calls.GaveUp || a.calls.Calls == a.limit {
		a.calls.Unasked++
		return nil
	}
	a.calls.Calls++
	names, err := a.answerTo(ctx, e.Text)
	if err != nil {
		cause := head(err.Error(), 1000)
		if p.sampler.most == 0 {
			cause = "the cause is left out with the samples, since it may quote the message"
		}
		note(&a.calls.Failures, e, cause)
		a.calls.Errors++
		a.inARow++
		a.calls.GaveUp = a.inARow == maxFailuresInARow
		return ctx.Err()
	}
	a.inARow, p.turn.answered = 0, true
	for _, name := range names {
		if t := a.listed[name]; !th.holds(t) {
			tokens, err := p.invoke(ctx, th, skillcue.Call{Name: name})
			if err != nil {
				return err
			}
			p.take(th, e, arrival{tally: t, cause: ByChooser, tokens: tokens})
		}
	}
	return nil
}
