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
		return because(ByKeyword, s.Line("triggers", "trigger-patterns", "inputs"), "the keyword %q matches in %s", fire.Trigger, x.quote(fire.Span)).at(fire.Span)
	case fired:
		return because(ByPath, s.PathsLine(), "%q matches %s", fire.Trigger, x.pathOf(s))
	}
	switch reason := x.atRest(s); {
	case reason == NotLoaded:
		return because(reason, 0, "it is unavailable: %s", s.Unavailable)
	case reason == NotSelected:
		return because(reason, 0, "%s is not selected for this conversation", s.ID)
	case reason == VendorGated:
		return because(reason, 0, "it is meant for %s models, and %s is of the %s family", strings.Join(s.Vendors, " and "), x.cfg.Model, x.cfg.Family)
	case reason == AlwaysOn:
		return x.judgeAlwaysOn(s)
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
	cut, isCut := x.cut[s.Source]
	switch {
	case x.cfg.hiddenFromModel(s) && !x.cfg.access(s).ByUser:
		return because(UserDecides, s.Line("disable-model-invocation"), "it is hidden from the model, and the user cannot invoke it either, so nothing brings it in")
	case x.cfg.hiddenFromModel(s):
		return because(UserDecides, s.Line("disable-model-invocation"), "it is hidden from the model, so only the user can invoke it")
	case isCut:
		return because(ModelDecides, cut.Line, "it has no trigger, so the model must choose it, but %s; %s", cut.Message, cut.Remedy)
	case x.listed[s].Why != "":
		return because(ModelDecides, s.Line("description"), "it has no trigger, so the model must choose it by its name alone: %s", x.listed[s].Why)
	case s.Description != "" && len(x.entries([]*skill.Skill{s})) == 0:
		return because(ModelDecides, 0, "the agent leaves it out of the catalog, so the model would have to guess its name")
	case len(x.entries([]*skill.Skill{s})) == 0:
		return because(ModelDecides, 0, "it has no description, so it is not in the catalog, and the model would have to guess its name")
	}
	return because(ModelDecides, s.Line("description"), "it has no trigger; the model may invoke it by its description")
}

func (x *explainer) judgeKeywords(s *skill.Skill) verdict {
	line := s.Line("triggers", "trigger-patterns", "inputs")
	if o, ok := x.occurrence[s.ID]; ok {
		keyword, place := s.Trigger(o.Keyword), x.quote(o.Span)
		switch {
		case o.Counts:
			return because(AlreadyFired, line, "the keyword %q matches, but the skill has fired in this conversation already", keyword).at(o.Span)
		case o.Except != "":
			return because(Excepted, s.Line("trigger-except"), "the keyword %q in %s lies inside the exception %q", keyword, place, o.Except).at(o.Span)
		}
		where := map[trigger.Place]string{trigger.InURL: "a URL", trigger.InCode: "code"}[o.Place]
		return because(Excepted, max(s.Line("trigger-scope"), line), "the keyword %q in %s is in %s, and the trigger scope is prose", keyword, place, where).at(o.Span)
	}
	if miss, ok := x.near[s.ID]; ok {
		how := map[trigger.Miss]string{
			trigger.MissInsideWord: "occurs only inside the longer word",
			trigger.MissPlural:     "differs only in number from",
			trigger.MissSpacing:    "differs only in spaces or hyphens from",
		}[miss.Kind]
		return because(NearMiss, line, "the keyword %q %s %q; add that as a trigger if it should fire",
			s.Triggers[miss.Keyword], how, x.q.Message[miss.Span.Start:miss.Span.End]).at(miss.Span)
	}
	if keyword, ok := x.lookalike[s.ID]; ok {
		return because(NearMiss, line, "the keyword %q occurs only in characters that look alike, such as full-width letters, curly quotes or separate accents; add that spelling as a trigger if it should fire", keyword)
	}
	if x.before.has(s.Key) {
		return because(NoMatch, line, "none of its keywords (%s) is in the message, and it has fired in this conversation already", some(slices.Concat(s.Triggers, s.TriggerPatterns)))
	}
	return because(NoMatch, line, "none of its keywords (%s) is in the message", some(slices.Concat(s.Triggers, s.TriggerPatterns)))
}

func (x *explainer) judgePath(s *skill.Skill) verdict {
	line := s.PathsLine()
	if h, ok := x.hit[s.ID]; ok && !x.cfg.revealable(s) {
		return because(AlreadyFired, line, "%q matches %s, but the rule has fired in this conversation already", h.glob, x.pathOf(s))
	}
	if x.revealed[s.Key] && hasKeywords(s) {
		return because(Revealed, line, "a touch under %s brought it in, and its keywords (%s) count from the next message on", some(s.Paths), some(slices.Concat(s.Triggers, s.TriggerPatterns)))
	}
	if x.revealed[s.Key] {
		return because(Revealed, line, "a touch under %s put it in the catalog, and the model may now invoke it", some(s.Paths))
	}
	if x.ignored != "" {
		return because(NoMatch, line, "no touched file matches %s; %s", some(s.Paths), x.ignored)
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
			how := map[trigger.Miss]string{
				trigger.MissCase:   "by letter case",
				trigger.MissAnchor: "by where it is anchored",
				trigger.MissBraces: "because this agent does not expand braces",
			}[kind]
			return because(NearMiss, line, "%q misses %q only %s", s.Paths[glob], rel, how)
		}
	}
	at := slices.IndexFunc(x.notes[s.Source], func(d skill.Diagnostic) bool { return d.Code == skill.CodePathsPrecede })
	if onlyTouches := x.q.Message == "" && len(x.q.Touches) > 0; at >= 0 && !onlyTouches {
		return because(PathsPrecede, x.notes[s.Source][at].Line, "it has paths, so its triggers and inputs do nothing, and no touched file matches %s", some(s.Paths))
	}
	return because(NoMatch, line, "no touched file matches %s%s", some(s.Paths), outside)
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

// some quotes the first few of items.
func some(items []string) string {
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
