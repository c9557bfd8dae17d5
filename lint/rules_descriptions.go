package lint

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/skill"
)

func descriptionRules() []Rule {
	return []Rule{{
		Code: "description-missing", Severity: skill.Warning, Run: each(checkMissingDescription), Mend: describeByBody,
		Summary: "A file that the model chooses by its description has none.",
		Explanation: "The catalog shows the first line of the body in its place. A command, which users mostly " +
			"type themselves, needs none. For a SKILL.md it is `spec-description`.",
		Remedy: "add a description that says what it does and when to use it",
	}, {
		Code: skill.CodeDescriptionCut, Severity: skill.Warning, Mend: repairHead,
		Summary: "The agent shortens a description.",
		Explanation: "It is over the agent's limit, or YAML takes an unquoted ` #` in it for a comment. " +
			"Without `--profile`, this is reported as `not-portable`.",
		Remedy: "shorten it, or put it in quotes",
	}, {
		Code: "description-no-when", Severity: skill.Info, OptIn: true, Run: eachAgentSkill(checkWhen),
		Summary: "A description does not say when to use the skill.",
		Explanation: "A skill with no trigger is used only if the model sees that it applies. Lint looks for words " +
			"such as \"when\", \"use for\" and \"before\" in English, Chinese and Japanese, and does not judge other " +
			"languages.",
		Remedy: `add a sentence such as "Use when …"`,
	}, {
		Code: "description-similar", Severity: skill.Warning, Run: checkSimilar,
		Summary: "Two descriptions are so alike that the model must guess.",
		Explanation: "At least 70% of the terms in the two are in both. A term is a word, or in Chinese and Japanese " +
			"a pair of characters. Skills that have triggers or paths are left out, since those tell them apart. " +
			"Each is compared with at most 64 likely others, and an info says when that was not all of them.",
		Remedy: "say what sets each apart, or merge them",
	}}
}

// modelChooses reports whether only the model's reading of the catalog brings s in.
func modelChooses(s *skill.Skill) bool { return s.Kind == skill.OnDemand && !s.DisableModelInvocation }

// described reports whether the description is the author's, and not a reader's stand-in.
func described(s *skill.Skill) bool { return s.Description != "" && s.Line("description") > 0 }

func checkMissingDescription(p *Pass, s *skill.Skill) {
	isRule := s.Format != skill.AgentSkill && s.Format != skill.Command
	if !modelChooses(s) || !isRule || described(s) || s.WhenToUse != "" {
		return
	}
	p.Reportf(s, s.Line("description"),
		"there is no description, so the model has only the first line to choose by")
}

var (
	whenCue = lazy.Regexp(`(?i)\b(when(ever)?|if|before|after|during|while|once|` +
		`trigger\w*|invoke\w*|activat\w+|proactively|` +
		`(use[ds]?|useful|apply|applies|ideal|best|load)( (this|it|only|skill))* (for|to|on|in|at|with|as))\b|` +
		`[当當]|[时時][，,。；;]?(使用|用|调用|調用|触发|觸發|启用|啟用|激活|加载|に|$)|[时時][，,。；;]|` +
		`[用适適][于於]|[适適][用合]|[触觸][发發]|[场場][景合]|[之以][前后後]|[前后後]使用|とき|際|使用`)
	englishCue = lazy.Regexp(`(?i)\b(the|and|for|with|of|to|that|from|your)\b`)
)

func isIdeograph(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

func checkWhen(p *Pass, s *skill.Skill) {
	if !modelChooses(s) || !described(s) || s.WhenToUse != "" || whenCue().MatchString(s.Description) {
		return
	}
	// A few words in plain ASCII say too little in any language.
	isASCII := !strings.ContainsFunc(s.Description, func(r rune) bool { return r > unicode.MaxASCII })
	terse := isASCII && len(strings.Fields(s.Description)) <= 5
	if terse || englishCue().MatchString(s.Description) || strings.ContainsFunc(s.Description, isIdeograph) {
		p.Reportf(s, s.Line("description"), "the description does not say when to use the skill")
	}
}

func checkSimilar(ctx context.Context, p *Pass) error {
	skills := lists.Keep(p.Skills, func(s *skill.Skill) bool { return modelChooses(s) && described(s) })
	texts := lists.Map(skills, func(s *skill.Skill) string { return s.Description + " " + s.WhenToUse })
	pairs, unsure := alike(texts)
	unsure = slices.DeleteFunc(unsure, func(i int) bool { return !p.Wants(skills[i]) })
	if len(unsure) > 0 {
		first := skills[unsure[0]]
		p.reportAs(skill.Info, first, first.Line("description"),
			"a description is compared with at most %d others, so a likeness may be missed for this one (%s in all)",
			maxCandidates, phrase.Number(len(unsure)))
	}
	for _, pair := range pairs {
		s, other := skills[pair.later], skills[pair.earlier]
		if !p.Wants(s) {
			s, other = other, s
		}
		// The model never sees two of one name.
		if s.Name != other.Name {
			p.Reportf(s, s.Line("description"), "the description shares %.0f%% of its terms with that of %q (%s)",
				100*pair.share, skill.About(other.Name), other.Source)
		}
	}
	return ctx.Err()
}
