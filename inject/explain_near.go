package inject

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// This file finds the near misses that are too rare to look for in every replayed message.

var straightQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)

// maxFolded bounds the text that is searched for lookalikes, since folding can make it eleven times as long.
const maxFolded = 1 << 20

// lookalikes returns, by skill, a keyword that would match if characters that look alike were equal.
func (x *explainer) lookalikes() map[skill.ID]string {
	fold := func(s string) string { return straightQuotes.Replace(norm.NFKC.String(s)) }
	foldAll := func(all []string) (folded []string) {
		for _, s := range all {
			folded = append(folded, fold(s))
		}
		return folded
	}
	rules := slices.Clone(x.snap.keywords.rules)
	for i, rule := range rules {
		rules[i].Keywords, rules[i].Except = foldAll(rule.Keywords), foldAll(rule.Except)
	}
	found := map[skill.ID]string{}
	for _, m := range trigger.NewIndex(rules).Match(nil, fold(text.HeadBytes(x.q.Message, maxFolded))) {
		s := x.snap.keywords.skills[m.Rule]
		found[s.ID] = s.Trigger(m.Keyword)
	}
	return found
}

// namedInMessage returns the first word of the message that is a skill's name in any
// letter case after a sign, such as "/" or "$". The key is the lower-cased name.
func (x *explainer) namedInMessage(inv skill.Inventory) map[string]trigger.Span {
	names := map[string]string{} // by the ways in which a user may try to type them
	for _, s := range inv.Skills {
		name := trigger.Lower(x.nameOf(s))
		names["/"+name] = name
		if syntax := x.cfg.Rules.Invocation.Mentions; syntax != nil {
			typed, _ := syntax.Spell(x.nameOf(s))
			names[trigger.Lower(typed)] = name
		}
	}
	found, at := map[string]trigger.Span{}, 0
	for word := range strings.FieldsFuncSeq(x.q.Message, text.IsSpace) {
		start := at + strings.Index(x.q.Message[at:], word)
		at = start + len(word)
		typed := strings.TrimRight(word, ".,;:!?")
		name, isName := names[trigger.Lower(typed)]
		if _, seen := found[name]; isName && !seen {
			found[name] = trigger.Span{Start: start, End: start + len(typed)}
		}
	}
	return found
}

// orMissedMention returns why the name of s in the message did not invoke it. It
// returns v if the name is not there, or if v tells of something that came closer.
func (x *explainer) orMissedMention(s *skill.Skill, v verdict) verdict {
	name := x.nameOf(s)
	span, isNamed := x.named[trigger.Lower(name)]
	refused := slices.IndexFunc(x.refused, func(m Mention) bool { return m.Skill == s })
	if refused >= 0 {
		span, isNamed = x.refused[refused].Span, true
	}
	if !isNamed || !slices.Contains([]Reason{NoMatch, ModelDecides, UserDecides}, v.reason) {
		return v
	}
	typed, syntax := x.q.Message[span.Start:span.End], x.cfg.Rules.Invocation.Mentions
	line := s.Line("name")
	var obstacle string
	switch {
	case syntax == nil:
		line, obstacle = v.line, "this agent does not invoke skills by /NAME: "+v.detail
	case s.DisableUserInvocation:
		line, obstacle = s.Line("user-invocable"), "the skill has user-invocable: false"
	case refused >= 0:
		obstacle = x.refused[refused].Refusal
	default:
		_, rule := syntax.Spell(name)
		obstacle = "invokes it only " + rule
	}
	return because(NearMiss, line, "the message holds %q, but %s", typed, obstacle).at(span)
}
