// Package suggest is "skillcue suggest". It learns keywords from labelled messages and from
// recorded invocations, and scores them with the real matcher on messages that it held out.
package suggest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/lists"
	wording "github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Options configure [Run].
type Options struct {
	Inputs, Background []string
	Read               transcript.Options // its Skill, if set, is the only one to learn for
	MaxTriggers        int
	Patterns           bool
	Scope              trigger.Scope // of the skills that declare none
}

// A Verdict says whether triggers suit a skill.
type Verdict string

// The verdicts.
const (
	Triggers Verdict = "triggers can do this"
	Model    Verdict = "leave it to the model"
	TooFew   Verdict = "too few examples"
)

const (
	foldCount = 5
	// leastConversations must want a skill, and as many must not.
	leastConversations = 5
	leastPrecision     = 0.8
	leastRecall        = 0.6
	// leastCounterexamples support a precision. Among fewer, a word of one message in a hundred
	// is absent more than one time in twenty, and would seem never to fire wrongly.
	leastCounterexamples = 300
)

// A Suggestion is the result for one skill. Its own Score is that of Triggers alone.
type Suggestion struct {
	Name     string   `json:"name"`
	Source   string   `json:"source"`
	Examples int      `json:"examples"`
	Triggers []string `json:"triggers"`
	Drop     []string `json:"drop"` // today's triggers that are not among them
	// Patterns, Exceptions and Scope refine the triggers, and Refined scores all of it.
	Patterns   []string      `json:"patterns"`
	Exceptions []string      `json:"exceptions"`
	Scope      trigger.Scope `json:"scope,omitempty"` // set if it should change
	Score
	Refined Score   `json:"refined"`
	Today   Score   `json:"today"`
	Verdict Verdict `json:"verdict"`
	// IsBetter is set on what should be written.
	IsBetter bool `json:"better"`
	// Left says why triggers that beat today's are not written.
	Left string `json:"left,omitempty"`

	skill           *skill.Skill
	counterexamples int      // the different messages that should not fire it, up to leastCounterexamples
	refinements     []string // the keys beside triggers that its edit sets
}

// A Report is the result of [Run].
type Report struct {
	Messages   int          `json:"messages"`
	Background int          `json:"background"`
	Skipped    int          `json:"skipped"`           // bad lines
	Unknown    []string     `json:"unknown,omitempty"` // names in the inputs that are no loaded skill's
	Skills     []Suggestion `json:"skills"`
	Total      Score        `json:"total"`
	Refined    Score        `json:"refined"`
	Today      Score        `json:"today"`
	// Warnings say why a score may not hold in use.
	Warnings []string `json:"warnings,omitempty"`
}

// Run changes nothing. The same input gives the same report.
func Run(ctx context.Context, skills *skillcue.Skills, opts Options) (*Report, error) {
	c, targets, err := collect(ctx, skills.Loaded().Skills, opts)
	if err != nil {
		return nil, err
	}
	base := trigger.KeywordRule{Scope: opts.Scope, Accented: skills.Profile().Rules.AccentedWords}
	vocabularies, err := newVocabularies(ctx, targets, c.examples, opts, base)
	if err != nil {
		return nil, err
	}
	r := &Report{Skipped: c.skipped, Unknown: slices.Sorted(maps.Keys(c.unknown))}
	if !c.isLabelled {
		return nil, nothingToLearn(r.Unknown, "")
	}
	r.Skills = make([]Suggestion, len(vocabularies))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, l := range vocabularies {
		workers.Go(func() (err error) {
			r.Skills[i], err = newEvaluation(l, c.examples, opts, base).suggest(ctx)
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	r.Skills = slices.DeleteFunc(r.Skills, func(s Suggestion) bool {
		isShadowed := c.byName[s.Name] != s.skill // labels speak of names, and another skill has this one's
		return s.Examples == 0 && (isShadowed || s.Today.FalseFires+s.Today.BackgroundFires == 0)
	})
	if len(r.Skills) == 0 {
		return nil, nothingToLearn(r.Unknown, opts.Read.Skill)
	}
	r.sum(c.examples)
	r.warnOfFewCounterexamples()
	return r, nil
}

// collect reads the examples, and returns the skills that can have keywords.
func collect(ctx context.Context, skills []*skill.Skill, opts Options) (*collector, []*skill.Skill, error) {
	c := newCollector(skills)
	opts.Read.Loaded = slices.Collect(maps.Keys(c.byName))
	only := c.named(opts.Read.Skill)
	if opts.Read.Skill != "" && only == nil {
		return nil, nil, fmt.Errorf("there is no skill %q; skillcue list shows those that loaded", opts.Read.Skill)
	}
	err := c.read(transcript.Events(ctx, opts.Inputs, opts.Read), false)
	if err == nil && opts.Background != nil {
		err = c.read(transcript.Events(ctx, opts.Background, opts.Read), true)
	}
	isTarget := func(s *skill.Skill) bool { return (only == nil || s == only) && s.Kind != skill.Path }
	return c, lists.Keep(skills, isTarget), err
}

// nothingToLearn takes the name of the only skill that was studied, or "".
func nothingToLearn(unknown []string, only string) error {
	why := "no message has a label that expects a skill, and no transcript records an invocation; " +
		"skillcue replay --rank --export-labels FILE starts a label file"
	if only != "" {
		why = fmt.Sprintf("no message wants %q, and none fires it wrongly", only)
	} else if len(unknown) > 0 {
		why = fmt.Sprintf("the inputs name only skills that are not loaded here, such as %q", unknown[0])
	}
	return errors.New("there is nothing to learn from: " + why)
}

func (r *Report) sum(examples []example) {
	for _, e := range examples {
		if e.isBackground {
			r.Background++
		} else {
			r.Messages++
		}
	}
	for _, s := range r.Skills {
		r.Total, r.Refined, r.Today = r.Total.plus(s.Score), r.Refined.plus(s.Refined), r.Today.plus(s.Today)
	}
	slices.SortStableFunc(r.Skills, func(a, b Suggestion) int { return strings.Compare(a.Name, b.Name) })
}

// warnOfFewCounterexamples names the skills that lack only messages that should not fire them.
func (r *Report) warnOfFewCounterexamples() {
	var names []string
	most := 0
	for _, s := range r.Skills {
		if s.Examples >= leastConversations && s.Refined.Hits > 0 && s.counterexamples < leastCounterexamples {
			names, most = append(names, s.Name), max(most, s.counterexamples)
		}
	}
	if names != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The precision of %s may be far too high: it rests on at most %s "+
			"that should not fire, and needs %d. Add everyday messages with --background INPUT.",
			wording.List(names, 5), wording.Count(most, "message"), leastCounterexamples))
	}
}

// A Score counts fires on messages that were not learnt from. A rate with nothing to divide by is 0.
type Score struct {
	Precision  float64 `json:"precision"`
	Recall     float64 `json:"recall"`
	F1         float64 `json:"f1"`
	Hits       int     `json:"hits"`
	Misses     int     `json:"misses"`
	FalseFires int     `json:"false_fires"`
	// BackgroundFires are not among FalseFires, since nobody has labelled those messages.
	BackgroundFires int `json:"background_fires"`
}

func (s Score) plus(other Score) Score {
	s.Hits += other.Hits
	s.Misses += other.Misses
	s.FalseFires += other.FalseFires
	s.BackgroundFires += other.BackgroundFires
	s.Precision, s.Recall = ratio(s.Hits, s.FalseFires), ratio(s.Hits, s.Misses)
	s.F1 = ratio(2*s.Hits, s.Misses+s.FalseFires)
	return s
}

func ratio(right, wrong int) float64 { return float64(right) / float64(max(right+wrong, 1)) }

// merit is F1 with the fires on the background counted as false.
func (s Score) merit() float64 { return ratio(2*s.Hits, s.Misses+s.FalseFires+s.BackgroundFires) }
