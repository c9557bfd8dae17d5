package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/skill"
)

// Minimums are the scores, from 0 to 1, that each skill must reach. Nil asks for nothing.
type Minimums struct {
	Precision, Recall *float64
	// AllowUnmeasured lets a gate pass although a part of what it judges could not be measured.
	AllowUnmeasured bool
	// MaxTokenGrowth bounds the growth of Cost.Total in a comparison, in percent.
	MaxTokenGrowth *float64
}

// ErrNothingMeasured is wrapped by the error of a [Report.Check] that has no score to judge.
var ErrNothingMeasured = errors.New("nothing could be measured")

func nothingMeasured(why string) error { return fmt.Errorf("%w: %s", ErrNothingMeasured, why) }

// Check returns a sentence for each gate that fails. The minimums judge the report's own
// Outcome. A label that could not be read or scored fails them too, so that a skill cannot pass
// by losing its triggers, by vanishing, or by a slip in a label file. So does growth that the
// messages could not show. If nothing fails, but a gate has nothing to judge, it returns an error.
func (r *Report) Check(least Minimums) (failures []string, err error) {
	failures, err = r.checkScores(least)
	if least.MaxTokenGrowth == nil {
		return failures, err
	}
	if r.Against == nil {
		return failures, cmp.Or(err, nothingMeasured("growth needs a comparison, by --base or --against"))
	}
	before, after := r.Sides()
	factor := 1 + *least.MaxTokenGrowth/100
	room := before.Cost.Total*factor - after.Cost.Total + 1e-9
	switch {
	case room < 0:
		failures = append(failures, fmt.Sprintf("tokens a conversation grow from %.1f to %.1f, which is more than %g%%",
			before.Cost.Total, after.Cost.Total, *least.MaxTokenGrowth))
	case !least.AllowUnmeasured:
		for _, cause := range r.unseenGrowth(factor, room) {
			failures = append(failures, "growth could not be measured, since "+cause+acceptUnmeasured)
		}
	}
	return failures, err
}

const acceptUnmeasured = " (--allow-unmeasured accepts that)"

// unseenGrowth names what may hide growth past factor. room is the tokens that the gate still allows.
func (r *Report) unseenGrowth(factor, room float64) (causes []string) {
	before, after := r.Sides()
	if r.Skipped > 0 {
		causes = append(causes, "replay skipped "+phrase.Count(r.Skipped, "bad line"))
	}
	if r.Untyped > 0 {
		causes = append(causes, "nothing typed was found in "+phrase.Count(r.Untyped, "transcript"))
	}
	if n := max(before.Chooser.unanswered(), after.Chooser.unanswered()); n > 0 {
		causes = append(causes, "the chooser gave no answer for "+phrase.Count(n, "message"))
	}
	if len(before.loadErrors()) < len(after.loadErrors()) {
		causes = append(causes, "more files fail to load than before")
	}
	allowed := map[string]float64{}
	for _, s := range before.Skills {
		allowed[s.Name] = float64(s.BodyTokens) * factor
	}
	// A skill that the messages cannot bring in might come into every conversation.
	var grown []string
	for _, s := range after.Skills {
		excess := float64(s.BodyTokens) - allowed[s.Name]
		if excess > 0 && s.Status.isUnplayed() && s.Conversations == 0 {
			grown = append(grown, s.Name)
			room -= excess
		}
	}
	if room < 0 {
		causes = append(causes, "no message can bring in the new text of "+phrase.List(grown, mostNamed))
	}
	return causes
}

func (c *ChooserCalls) unanswered() int {
	if c == nil {
		return 0
	}
	return c.Errors + c.Unasked
}

func (r *Report) checkScores(least Minimums) (failures []string, err error) {
	if least.Precision == nil && least.Recall == nil {
		return nil, nil
	}
	labels := r.Labels
	if labels == nil {
		return nil, nothingMeasured(`no message has a label, such as "expect" or "should_trigger"`)
	}
	if labels.Total.F1 == nil {
		return nil, nothingMeasured(r.whyNoScore())
	}
	fail := func(format string, args ...any) { failures = append(failures, fmt.Sprintf(format, args...)) }
	for _, s := range labels.Skills {
		if below(s.Precision, least.Precision) {
			fail("%s: precision %d/%d is below %g", s.Name, s.Hits, s.Hits+s.FalseFires, *least.Precision)
		}
		if below(s.Recall, least.Recall) {
			fail("%s: recall %d/%d is below %g", s.Name, s.Hits, s.Hits+s.Misses, *least.Recall)
		}
		if s.Unmeasured > 0 && !least.AllowUnmeasured {
			fail("%s: %s could not be measured, since %s"+acceptUnmeasured,
				s.Name, phrase.Count(s.Unmeasured, "label"), r.whyUnmeasured(s.Name))
		}
	}
	if least.Recall != nil || !least.AllowUnmeasured {
		for _, name := range labels.Unknown {
			fail("%s: named in %s, but not loaded", name.Text, phrase.Count(name.Count, "label"))
		}
	}
	// No score can show the mistakes on these messages.
	if len(r.BadLines) > 0 && !least.AllowUnmeasured {
		fail("%s may hold labels"+acceptUnmeasured+"; the first is %s",
			phrase.Count(r.Skipped, "bad line"), r.BadLines[0])
	}
	if n := r.Chooser.unanswered(); n > 0 && !least.AllowUnmeasured {
		fail("the chooser gave no answer for %s"+acceptUnmeasured, phrase.Count(n, "message"))
	}
	switch {
	case failures != nil:
	case least.Precision != nil && labels.Total.Precision == nil:
		err = nothingMeasured("there is no precision, since nothing fired on a labelled message")
	case least.Recall != nil && labels.Total.Recall == nil:
		err = nothingMeasured("there is no recall, since no label expects a skill that can be measured")
	}
	return failures, err
}

func below(score, least *float64) bool { return score != nil && least != nil && *score < *least }

func (r *Report) whyUnmeasured(name string) string {
	var s Skill
	if at := slices.IndexFunc(r.Skills, func(s Skill) bool { return s.Name == name }); at >= 0 {
		s = r.Skills[at]
	}
	switch {
	case s.Status == AlwaysOn || s.Status == LeftOut:
		return "it is " + string(s.Status)
	case s.Kind == skill.Path:
		return "no touched path is recorded"
	case s.Kind == skill.Tool:
		return "no tool call is recorded"
	case r.Chooser != nil:
		return "the chooser gave no answer"
	}
	return "it has no triggers, and no chooser was asked"
}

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
