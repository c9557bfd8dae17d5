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
	rules := slices.Clone(x.snap.keywordRules)
	for i, rule := range rules {
		rules[i].Keywords, rules[i].Except = foldAll(rule.Keywords), foldAll(rule.Except)
	}
	found := map[skill.ID]string{}
	for _, m := range trigger.NewIndex(rules).Match(nil, fold(text.HeadBytes(x.q.Message, maxFolded))) {
		s := x.snap.keyworded[m.Rule]
		found[s.ID] = s.Triggers[m.Keyword]
	}
	return found
}

// slashWords returns the first word of the message that is a slash and a skill's
// name in any letter case, by the lower-cased name.
func (x *explainer) slashWords(inv skill.Inventory) map[string]trigger.Span {
	names := map[string]bool{}
	for _, s := range inv.Skills {
		names[trigger.Lower(x.nameOf(s))] = true
	}
	found, at := map[string]trigger.Span{}, 0
	for word := range strings.FieldsFuncSeq(x.q.Message, text.IsSpace) {
		start := at + strings.Index(x.q.Message[at:], word)
		at = start + len(word)
		typed, isSlash := strings.CutPrefix(strings.TrimRight(word, ".,;:!?"), "/")
		if !isSlash {
			continue
		}
		name := trigger.Lower(typed)
		if _, seen := found[name]; names[name] && !seen {
			found[name] = trigger.Span{Start: start, End: start + 1 + len(typed)}
		}
	}
	return found
}

// orSlashMiss returns why a /NAME in the message did not invoke s. It returns v if
// there is none, or if v tells of something that came closer.
func (x *explainer) orSlashMiss(s *skill.Skill, v verdict) verdict {
	name := x.nameOf(s)
	span, ok := x.slashed[trigger.Lower(name)]
	if !ok || !slices.Contains([]Reason{NoMatch, ModelDecides, UserDecides}, v.reason) {
		return v
	}
	typed := x.q.Message[span.Start:span.End]
	switch {
	case !x.cfg.Rules.Invocation.Slash:
		v = because(NearMiss, v.line, "the message holds %q, but this agent does not invoke skills by /NAME: %s", typed, v.detail)
	case s.DisableUserInvocation:
		v = because(NearMiss, s.Line("user-invocable"), "the message holds %q, but the skill has user-invocable: false", typed)
	default:
		v = because(NearMiss, s.Line("name"), "the message holds %q, but invokes it only if its first word is exactly %q", typed, "/"+name)
	}
	return v.at(span)
}
