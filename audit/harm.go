package audit

import (
	"cmp"
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// A HarmKind says how an agent is worse off.
type HarmKind string

// The kinds of harm.
const (
	Gone      HarmKind = "gone"      // it no longer gets a text, or its own version of one
	Doubled   HarmKind = "doubled"   // it gets a text from one more file
	Misscoped HarmKind = "rescoped"  // it gets a text sooner or later than was meant
	Shortened HarmKind = "shortened" // it lists a skill without all of its description
	Refused   HarmKind = "refused"   // it no longer starts
)

// A Harm is one way in which a change leaves an agent worse off.
type Harm struct {
	Agent  string
	Source string // the text's path before the change; empty for Refused
	Kind   HarmKind
	Cause  string // in words
	// Before and After are the text's deliveries. Either is zero if the audit has none.
	Before, After Delivery
}

// String says what would happen, as in "codex would not start: CAUSE".
func (h Harm) String() string {
	if h.Kind == Refused {
		return h.Agent + " would not start: " + h.Cause
	}
	return h.Agent + " would be worse off for " + h.Source + ": " + h.Cause
}

// Harms compares the audits of a project before and after a change, and returns all that any agent
// loses by it. renamed has the new path of each text that the change moved. An agent that after
// lacks has lost everything. A hook counts for nothing, since a teammate may not run it.
//
// It makes no exceptions. A caller that accepts a kind of harm deletes it from the result.
func Harms(before, after []Audit, renamed map[string]string) (harms []Harm) {
	for _, was := range before {
		var is Audit
		if at := slices.IndexFunc(after, func(a Audit) bool { return a.Agent == was.Agent }); at >= 0 {
			is = after[at]
		}
		now, isJudged := is.byFile(), map[string]bool{}
		judge := func(had, has Delivery) {
			kind, cause := harmOf(had, has), cmp.Or(has.Cause, "another file would hide it")
			own := cmp.Or(renamed[had.ownVersion], had.ownVersion)
			if kind == "" && own != "" && now[own].Source == "" {
				kind, cause = Gone, "it would hide the agent's own version, "+had.ownVersion
			}
			if kind != "" {
				harms = append(harms, Harm{was.Agent, cmp.Or(had.Source, has.Source), kind, cause, had, has})
			}
		}
		for _, had := range was.Deliveries {
			has := now[cmp.Or(renamed[had.Source], had.Source)]
			isJudged[has.Source] = true
			judge(had, has)
		}
		for _, has := range is.Deliveries {
			if !isJudged[has.Source] {
				judge(Delivery{}, has)
			}
		}
		if was.Refusal == "" && is.Refusal != "" {
			harms = append(harms, Harm{Agent: was.Agent, Kind: Refused, Cause: is.Refusal})
		}
	}
	return harms
}

// byFile returns each delivery under its source. A file that has none of its own, since it
// repeats another, has the delivery that it carries.
func (a Audit) byFile() map[string]Delivery {
	deliveries := make(map[string]Delivery, len(a.Deliveries))
	for _, d := range a.Deliveries {
		for _, carrier := range d.Carriers {
			deliveries[carrier] = d
		}
	}
	for _, d := range a.Deliveries {
		deliveries[d.Source] = d
	}
	return deliveries
}

// harmOf returns "" if has is no worse than had.
func harmOf(had, has Delivery) HarmKind {
	switch {
	case had.arrives() && !has.arrives(),
		had.arrives() && has.Code == skill.CodeOverLimit && had.Code != has.Code: // it loses its end
		return Gone
	case has.Verdict == Twice && len(has.Carriers) > len(had.Carriers):
		return Doubled
	case has.Verdict == Cut && had.Verdict == Once,
		had.arrives() && has.Shortfall.IsOfBudget && !had.Shortfall.IsOfBudget:
		return Shortened
	// A text in every prompt that should wait is worse than a lost one, since it is paid for and misleads.
	case has.Widened && !had.Widened && had.Verdict != "":
		return Misscoped
	case has.Verdict == Rescoped && had.arrives() && had.Verdict != Rescoped:
		return Misscoped
	}
	return ""
}

func (d Delivery) arrives() bool { return d.Verdict != "" && d.Verdict != Lost }
