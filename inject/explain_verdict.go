package inject

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

func (x *explainer) judge(s *skill.Skill) verdict {
	fire, fired := x.fires[s.ID]
	switch {
	case fired && fire.Invoked && strings.TrimSpace(x.q.Message[:fire.Span.Start]) != "":
		return because(ByInvocation, 0, "the message holds %q, which invokes it", fire.Trigger).at(fire.Span)
	case fired && fire.Invoked:
		return because(ByInvocation, 0, "the message starts with %q, which invokes it", fire.Trigger).at(fire.Span)
	case fired && fire.Span != (trigger.Span{}):
		place := x.quote(fire.Span)
		return because(ByKeyword, keywordsLine(s), "the keyword %q matches in %s", fire.Trigger, place).at(fire.Span)
	case fire.Held:
		return x.judgeCalls(s)
	case fired:
		return because(ByPath, s.PathsLine(), "%q matches %s", fire.Trigger, x.pathOf(s))
	}
	switch reason := x.atRest(s); {
	case reason == NotLoaded:
		return because(reason, 0, "it is unavailable: %s", s.Unavailable)
	case reason == NotSelected:
		return because(reason, 0, "%s is not selected for this conversation", s.ID)
	case reason == VendorGated:
		return because(reason, 0, "it is meant for %s models, and %s is of the %s family",
			strings.Join(s.Vendors, " and "), x.cfg.Model, x.cfg.FamilyOf(x.cfg.Model))
	case reason == AlwaysOn:
		return x.judgeAlwaysOn(s)
	case x.offered.has(s.Key) && x.fired.has(s.Key):
		return because(ModelDecides, 0, "its trigger matched, but it did not fit in the %d tokens of one turn, "+
			"so the model is offered its name", x.cfg.turnTokens())
	case x.waitsForCall(s):
		return x.orMissedMention(s, x.judgeCalls(s))
	case s.Kind == skill.Path:
		return x.judgePath(s)
	case s.Kind != skill.OnDemand:
		return x.orMissedMention(s, x.judgeKeywords(s))
	}
	return x.orMissedMention(s, x.judgeOnDemand(s))
}

func (x *explainer) judgeAlwaysOn(s *skill.Skill) verdict {
	switch {
	case s.Kind == skill.Always:
		return because(AlwaysOn, 0, "it has no trigger, so it is in every prompt")
	case x.repeatsAlwaysOn(s):
		return because(AlwaysOn, 0, "the same file is also always-on, so it is in every prompt")
	}
	return because(AlwaysOn, 0, "it is selected, and delivered inline")
}

func (x *explainer) judgeOnDemand(s *skill.Skill) verdict {
	if x.cfg.hiddenFromModel(s) {
		effect := "so only the user can invoke it"
		if !x.cfg.access(s).ByUser {
			effect = "and the user cannot invoke it either, so nothing brings it in"
		}
		return because(UserDecides, s.Line("disable-model-invocation"), "it is hidden from the model, %s", effect)
	}
	const mustChoose = "it has no trigger, so the model must choose it"
	const mustGuess = "the model would have to guess its name"
	cut, isCut := x.cut[s.Source]
	if l := x.listed[s]; !isCut && (l.Cut || l.Skill == nil && len(x.entries([]*skill.Skill{s})) > 0) {
		cut, isCut = x.cut[""] // one diagnostic tells of the whole catalog
	}
	switch line := s.Line("description"); {
	case isCut:
		return because(ModelDecides, cut.Line, mustChoose+", but %s; %s", cut.Message, cut.Remedy)
	case x.listed[s].Why != "":
		return because(ModelDecides, line, mustChoose+" by its name alone: %s", x.listed[s].Why)
	case len(x.entries([]*skill.Skill{s})) > 0:
		return because(ModelDecides, line, "it has no trigger; the model may invoke it by its description")
	case s.Description != "":
		return because(ModelDecides, 0, "the agent leaves it out of the catalog, so "+mustGuess)
	}
	return because(ModelDecides, 0, "it has no description, so it is not in the catalog, and "+mustGuess)
}

func keywordsLine(s *skill.Skill) int { return s.Line("triggers", "trigger-patterns", "inputs") }

var (
	placeNames = map[trigger.Place]string{trigger.InURL: "a URL", trigger.InCode: "code"}
	missedHow  = map[trigger.Miss]string{
		trigger.MissInsideWord: "occurs only inside the longer word",
		trigger.MissPlural:     "differs only in number from",
		trigger.MissSpacing:    "differs only in spaces or hyphens from",
		trigger.MissCase:       "by letter case",
		trigger.MissAnchor:     "by where it is anchored",
		trigger.MissBraces:     "because this agent does not expand braces",
	}
)

const firedAlready = "has fired in this conversation already"

func (x *explainer) judgeKeywords(s *skill.Skill) verdict {
	line, keywords := keywordsLine(s), quoteFew(slices.Concat(s.Triggers, s.TriggerPatterns))
	if o, ok := x.occurrence[s.ID]; ok {
		return x.judgeOccurrence(s, o).at(o.Span)
	}
	if miss, ok := x.near[s.ID]; ok {
		return because(NearMiss, line, "the keyword %q %s %q; add that as a trigger if it should fire",
			s.Triggers[miss.Keyword], missedHow[miss.Kind], x.q.Message[miss.Span.Start:miss.Span.End]).at(miss.Span)
	}
	if keyword, ok := x.lookalike[s.ID]; ok {
		return because(NearMiss, line, "the keyword %q occurs only in characters that look alike, such as full-width "+
			"letters, curly quotes or separate accents; add that spelling as a trigger if it should fire", keyword)
	}
	if x.before.has(s.Key) {
		return because(NoMatch, line, "none of its keywords (%s) is in the message, and it "+firedAlready, keywords)
	}
	return because(NoMatch, line, "none of its keywords (%s) is in the message", keywords)
}

// judgeOccurrence says why a keyword that is in the message did not fire.
func (x *explainer) judgeOccurrence(s *skill.Skill, o trigger.Occurrence) verdict {
	line, keyword, place := keywordsLine(s), s.Trigger(o.Keyword), x.quote(o.Span)
	switch {
	case o.Counts:
		return because(AlreadyFired, line, "the keyword %q matches, but the skill "+firedAlready, keyword)
	case o.Except != "":
		line = s.Line("trigger-except")
		return because(Excepted, line, "the keyword %q in %s lies inside the exception %q", keyword, place, o.Except)
	}
	return because(Excepted, max(s.Line("trigger-scope"), line),
		"the keyword %q in %s is in %s, and the trigger scope is prose", keyword, place, placeNames[o.Place])
}

func (x *explainer) judgePath(s *skill.Skill) verdict {
	line, globs := s.PathsLine(), quoteFew(s.Paths)
	switch h, isHit := x.hit[s.ID]; {
	case isHit && !x.cfg.revealable(s):
		return because(AlreadyFired, line, "%q matches %s, but the rule "+firedAlready, h.glob, x.pathOf(s))
	case x.revealed[s.Key] && hasKeywords(s):
		const format = "a touch under %s brought it in, and its keywords (%s) count from the next message on"
		return because(Revealed, line, format, globs, quoteFew(slices.Concat(s.Triggers, s.TriggerPatterns)))
	case x.revealed[s.Key]:
		return because(Revealed, line, "a touch under %s put it in the catalog, and the model may now invoke it", globs)
	case x.ignored != "":
		return because(NoMatch, line, "no touched file matches %s; %s", globs, x.ignored)
	}
	outside := ""
	rule, _ := x.cfg.compileGlobs(s)
	realBase, _ := x.snap.source.Resolve(s.Base)
	for _, path := range x.q.Touches {
		rel, inside := x.locate(path, s.Base, realBase)
		if !inside {
			outside = fmt.Sprintf("; %q is outside %s, where its globs start", path, s.Base)
			continue
		}
		if glob, ok := rule.TakenBack(rel); ok {
			return because(Excepted, line, "%q takes back the match of %q", s.Paths[glob], rel)
		}
		if glob, kind, ok := rule.NearMiss(rel); ok && s.Below == "" {
			return because(NearMiss, line, "%q misses %q only %s", s.Paths[glob], rel, missedHow[kind])
		}
	}
	at := slices.IndexFunc(x.notes[s.Source], func(d skill.Diagnostic) bool { return d.Code == skill.CodePathsPrecede })
	if onlyTouches := x.q.Message == "" && len(x.q.Touches) > 0; at >= 0 && !onlyTouches {
		return because(PathsPrecede, x.notes[s.Source][at].Line,
			"it has paths, so its triggers and inputs do nothing, and no touched file matches %s", globs)
	}
	return because(NoMatch, line, "no touched file matches %s%s", globs, outside)
}

func (x *explainer) pathOf(s *skill.Skill) string {
	if path, ok := x.touched[s.ID]; ok {
		return fmt.Sprintf("%q", path)
	}
	return "a file that the message mentions"
}

// quote returns a span of the message with a few words around it.
func (x *explainer) quote(span trigger.Span) string {
	const around = 24
	message := x.q.Message
	start, end := max(span.Start-around, 0), min(span.End+around, len(message))
	excerpt := strings.Join(strings.Fields(strings.ToValidUTF8(message[start:end], "")), " ")
	if start > 0 {
		excerpt = text.Ellipsis + excerpt
	}
	if end < len(message) {
		excerpt += text.Ellipsis
	}
	return fmt.Sprintf("%q", excerpt)
}

// quoteFew quotes the first few of items.
func quoteFew(items []string) string {
	const most = 5
	var quoted []string
	for _, item := range items[:min(len(items), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", item))
	}
	if len(items) > most {
		quoted = append(quoted, fmt.Sprintf("%d more", len(items)-most))
	}
	return strings.Join(quoted, ", ")
}
