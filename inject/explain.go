package inject

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A Question is a turn to explain: a message, the calls of one answer, then touches. Each may be empty.
type Question struct {
	Message string
	Calls   []activity.Call
	Touches []string
	Skill   string // if set, only the files of this name are explained
}

// A Reason is a stable name for why a skill did or did not fire.
type Reason string

// The reasons. With the first five, the skill is in the prompt.
const (
	ByKeyword    Reason = "keyword"
	ByPath       Reason = "path"
	ByCall       Reason = "call"    // it holds a tool call
	ByInvocation Reason = "invoked" // the message names it, as with /NAME
	AlwaysOn     Reason = "always"

	NearMiss     Reason = "near-miss"
	Excepted     Reason = "excepted" // by trigger-except, trigger-scope or a !glob
	AlreadyFired Reason = "already-fired"
	PathsPrecede Reason = "paths-take-precedence"
	Revealed     Reason = "revealed" // a touch put it in the catalog
	NoMatch      Reason = "no-match"
	ModelDecides Reason = "model-decides"
	UserDecides  Reason = "user-decides" // hidden from the model
	VendorGated  Reason = "vendor-gated"
	NotSelected  Reason = "not-selected"
	Shadowed     Reason = "shadowed"
	Disabled     Reason = "disabled"
	NotLoaded    Reason = "not-loaded"
)

// An Explanation says whether one file entered the prompt, and why.
type Explanation struct {
	Name   string
	Source string
	Line   int // of the key that decided, or 0
	Fired  bool
	Reason Reason
	Detail string       // one sentence, which ends with the file and line that decided
	Cause  string       // for a file that did not load, Detail without a place that is only that file
	Span   trigger.Span // the place in the message that Detail speaks of, if any
	Skill  *skill.Skill // nil if the file did not load
}

// Explain says for every skill, and every file that did not become one, whether
// it would fire on this turn and why. It changes no state and runs no command.
// Like a survey, it walks the whole working folder.
func (c *Conversation) Explain(ctx context.Context, q Question) ([]Explanation, error) {
	t, err := c.look(ctx)
	if err != nil {
		return nil, err
	}
	x := &explainer{turn: t, q: q, before: t.fired, hit: map[skill.ID]hit{}, touched: map[skill.ID]string{}}
	if err := x.play(); err != nil {
		return nil, err
	}
	inv, err := t.snap.survey(ctx)
	if err != nil {
		return nil, err
	}
	x.study(inv)
	var all []Explanation
	wanted := func(names ...string) bool { return q.Skill == "" || slices.Contains(names, q.Skill) }
	for _, s := range inv.Skills {
		if wanted(s.Name, t.nameOf(s), string(s.ID)) || wanted(aliasesOf(s)...) {
			all = append(all, x.explain(s))
		}
	}
	for _, skipped := range slices.Concat(inv.Skipped, t.snap.source.Unread(ctx, inv)) {
		if wanted(skipped.Name) {
			all = append(all, explainSkipped(skipped))
		}
	}
	if q.Skill != "" && len(all) == 0 {
		return nil, refuse(UnknownSkill, "No file called '%s' was found in the project, or where the %s profile looks.",
			q.Skill, t.cfg.Profile)
	}
	return all, nil
}

type explainer struct {
	*turn
	q       Question
	before  sortedIDs // what had fired before this turn
	fires   map[skill.ID]Fire
	calls   []CallMatch
	hit     map[skill.ID]hit
	touched map[skill.ID]string // the first path that hit the skill
	ignored string              // why a touch did not count

	occurrence map[skill.ID]trigger.Occurrence // one that counts, else the first
	near       map[skill.ID]trigger.NearMiss
	lookalike  map[skill.ID]string     // a keyword that the message holds in other characters
	named      map[string]trigger.Span // the first word that is a sign and a name, by the lower-cased name
	listed     map[*skill.Skill]Listing
	notes      map[string][]skill.Diagnostic // by path
	cut        map[string]skill.Diagnostic   // what the catalog's budget took, by path
}

// play runs the turn, so that what fired is the conversation's own answer.
func (x *explainer) play() error {
	if err := x.preview(x.q.Message); err != nil {
		return err
	}
	hold, err := x.holdCalls(x.q.Calls)
	if err != nil {
		return err
	}
	x.calls = hold.Matches
	for _, path := range x.q.Touches {
		if err := x.touch(path, byTool); err != nil {
			return err
		}
		touch := x.route(path, byTool)
		if touch.Ignored != "" {
			x.ignored = fmt.Sprintf("the touch of %q does not count: %s", path, touch.Ignored)
			continue
		}
		hits, err := x.hits(touch)
		if err != nil {
			return err
		}
		for _, h := range hits {
			if _, seen := x.hit[h.skill.ID]; !seen {
				x.hit[h.skill.ID], x.touched[h.skill.ID] = h, path
			}
		}
	}
	x.fires = map[skill.ID]Fire{}
	for _, f := range x.result.Fired {
		x.fires[f.Skill.ID] = f
	}
	return x.failure
}

func (x *explainer) study(inv skill.Inventory) {
	if x.q.Message != "" {
		x.studyMessage(inv)
	}
	x.notes, x.cut = map[string][]skill.Diagnostic{}, map[string]skill.Diagnostic{}
	for _, d := range slices.Concat(inv.Diagnostics, x.result.Diagnostics) {
		x.notes[d.Path] = append(x.notes[d.Path], d)
	}
	prompt, _ := x.system() // a conversation that cannot start has no catalog
	for _, d := range prompt.Diagnostics {
		x.cut[d.Path] = d
	}
	x.listed = map[*skill.Skill]Listing{}
	for _, l := range prompt.Listed {
		x.listed[l.Skill] = l
	}
}

func (x *explainer) studyMessage(inv skill.Inventory) {
	x.occurrence, x.near = map[skill.ID]trigger.Occurrence{}, map[skill.ID]trigger.NearMiss{}
	for o := range x.snap.keywords.matcher.Occurrences(x.q.Message) {
		id := x.snap.keywords.skills[o.Rule].ID
		if first, seen := x.occurrence[id]; !seen || o.Counts && !first.Counts {
			x.occurrence[id] = o
		}
	}
	for _, miss := range slices.Backward(trigger.NewNearMisses(x.snap.keywords.rules).Find(nil, x.q.Message)) {
		x.near[x.snap.keywords.skills[miss.Rule].ID] = miss
	}
	x.lookalike = x.lookalikes()
	x.named = x.namedInMessage(inv)
}

// A verdict is an explanation without the names of its skill.
type verdict struct {
	reason Reason
	line   int
	span   trigger.Span
	detail string
}

func because(reason Reason, line int, format string, args ...any) verdict {
	return verdict{reason: reason, line: line, detail: fmt.Sprintf(format, args...)}
}

func (v verdict) at(span trigger.Span) verdict { return verdict{v.reason, v.line, span, v.detail} }

func (x *explainer) explain(s *skill.Skill) Explanation {
	v := x.judge(s)
	// A fault that leaves the file loaded is often the real answer.
	isFire := v.reason == ByKeyword || v.reason == ByPath || v.reason == ByCall
	for _, d := range x.notes[s.Source] {
		if !isFire && slices.Contains(likelyCauses, d.Code) || d.Code == skill.CodeUnknownEffect {
			v.detail += "; note that " + d.Message
			v.line = cmp.Or(v.line, d.Line)
			break
		}
	}
	return Explanation{
		Name: x.nameOf(s), Source: s.Source, Line: v.line, Reason: v.reason, Span: v.span, Skill: s,
		Fired:  isFire || v.reason == ByInvocation || v.reason == AlwaysOn,
		Detail: sentence(v.detail, s.Source, v.line),
	}
}

var likelyCauses = []skill.Code{
	skill.CodeIgnoredKey, skill.CodeMisspeltKey, skill.CodeFrontMatter, skill.CodeInvalidYAML, skill.CodeInvalidField,
	skill.CodeInvalidGlob, skill.CodeInvalidPattern, skill.CodeOverLimit, skill.CodeEncoding, skill.CodeLinkAsText,
}

func sentence(detail, path string, line int) string {
	detail = strings.ToUpper(detail[:1]) + strings.TrimSuffix(detail[1:], ".")
	if path == "" {
		return detail + "."
	}
	return fmt.Sprintf("%s (%s:%d).", detail, path, max(line, 1))
}

func explainSkipped(s skill.Skipped) Explanation {
	e := Explanation{Name: s.Name, Source: s.Source, Reason: NotLoaded}
	detail := "it did not load: " + s.Cause.Message
	switch s.Reason {
	case skill.Lost:
		detail = "it did not load because of another file: " + s.Cause.Message
	case skill.Shadowed, skill.Duplicate:
		e.Reason, detail = Shadowed, s.Cause.Message
	case skill.Disabled:
		e.Reason, detail = Disabled, s.Cause.Message
	}
	if s.Cause.Remedy != "" {
		detail += "; " + s.Cause.Remedy
	}
	if s.Cause.Path == s.Source {
		e.Line = s.Cause.Line
	}
	e.Detail = sentence(detail, s.Cause.Path, s.Cause.Line)
	e.Cause = e.Detail
	if s.Cause.Path == s.Source && s.Cause.Line <= 1 {
		e.Cause = sentence(detail, "", 0)
	}
	return e
}
