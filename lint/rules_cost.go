package lint

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/skill"
)

const (
	maxAlwaysOnTokens = 4000
	maxBodyWords      = 3000
)

func costRules() []Rule {
	return []Rule{{
		Code: skill.CodeCatalogBudget, Severity: skill.Warning, Run: checkBudget,
		Summary: "The catalog is over its budget.",
		Explanation: "The agent shortens descriptions or drops them, and a skill that the model knows only by name " +
			"is seldom used. One warning names the skills that lose; with `--profile`, each gets an error. For " +
			"Claude Code, lint sets aside the part of the budget that its bundled skills take.",
		Remedy: "shorten descriptions, disable skills, or raise the budget",
	}, {
		Code: "always-on-large", Severity: skill.Warning, OptIn: true, Run: each(checkAlwaysOn),
		Summary: "An always-on file is over 4,000 tokens.",
		Explanation: "It is paid for with every request, whether or not it applies. Tokens are estimated at four " +
			"bytes each.",
		Remedy: "move what is not always needed into skills with triggers or paths",
	}, {
		Code: "body-long", Severity: skill.Warning, OptIn: true, Run: each(checkBodyLength),
		Summary: "A body is over 3,000 words.",
		Explanation: "All of it enters the prompt at once, and stays there. Two Chinese or Japanese characters count " +
			"as a word.",
		Remedy: "move reference material into files that the body links to",
	}}
}

func checkBudget(_ context.Context, p *Pass) error {
	if p.agent == p.base {
		p.reportBudget(p.base)
	}
	return nil
}

// reportBudget reports a catalog over its budget once, at the first linted skill that loses by it.
func (p *Pass) reportBudget(view *audit.View) {
	const mostNames = 20
	cut := slices.DeleteFunc(slices.Clone(view.Prompt.Listed), func(l inject.Listing) bool {
		return !l.Cut || !p.Wants(l.Skill) || p.run.muted.cover(skill.CodeCatalogBudget, l.Skill.Source)
	})
	if len(cut) == 0 {
		return
	}
	var dropped, shortened, losses []string
	for _, l := range cut {
		if l.Description == "" {
			dropped = append(dropped, l.Name)
		} else {
			shortened = append(shortened, l.Name)
		}
	}
	if len(dropped) > 0 {
		losses = append(losses, "drops the description of "+quoted(dropped, mostNames))
	}
	if len(shortened) > 0 {
		losses = append(losses, "shortens the description of "+quoted(shortened, mostNames))
	}
	d := p.finding(cut[0].Skill, cut[0].Skill.Line("description"))
	d.Subject = subjectOf(slices.Concat([]string{string(skill.CodeCatalogBudget)}, dropped, shortened))
	d.Remedy = view.Prompt.Diagnostics[0].Remedy
	d = d.Saying("the catalog of %s is over its budget, and %s",
		phrase.Number(len(view.Prompt.Listed)), strings.Join(losses, ", and "))
	if view != p.base {
		d = Under(view.Profile().Name, d)
	}
	p.report(d)
}

func checkAlwaysOn(p *Pass, s *skill.Skill) {
	if s.Kind != skill.Always {
		return
	}
	if n := p.base.Tokens(s.Body); n > maxAlwaysOnTokens {
		p.Reportf(s, 0, "about %s tokens are sent with every request, and more than %s is large",
			phrase.Number(n), phrase.Number(maxAlwaysOnTokens))
	}
}

func checkBodyLength(p *Pass, s *skill.Skill) {
	if s.Kind == skill.Always || len(s.Body) < maxBodyWords {
		return
	}
	if n := countWords(s.Body); n > maxBodyWords {
		p.Reportf(s, s.BodyLine, "the body has %s words, and %s are advised at most",
			phrase.Number(n), phrase.Number(maxBodyWords))
	}
}

// countWords counts what stands between spaces and has a letter or a digit, so not Markdown's marks.
func countWords(body string) int {
	words, ideographs, counted := 0, 0, false
	for _, r := range body {
		switch {
		case unicode.IsSpace(r):
			counted = false
		case r > unicode.MaxASCII && isIdeograph(r):
			ideographs, counted = ideographs+1, false
		case !counted && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			words, counted = words+1, true
		}
	}
	return words + ideographs/2
}
