package lint

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/skill"
)

func meantRule() Rule {
	return Rule{
		Code: "trigger-literal", Severity: skill.Warning, Run: each(checkLiteral), Mend: splitTriggers,
		Summary: "A trigger was surely meant as a list, a pattern or an instruction.",
		Explanation: "A keyword is matched letter for letter. `docker, k8s` in a list is one keyword, `deploy*` " +
			"needs its asterisk typed, and nobody types `add dependency X`.",
		Remedy: "write the words that a user would type",
	}
}

var (
	listMark    = lazy.Regexp(`\s*(?:[;；，、]|,\s)\s*`)
	patternMark = lazy.Regexp(`\.[*+]|\\[dwsb]|\[[^\]]*\w-\w[^\]]*\]|\w\|\w|\w\*$|^\^\w|\w\?\s\w*$|\(\?`)
	placeholder = lazy.Regexp(`\s(?:[XY]|<[\w -]+>|\{\w+\}|\[\w[\w ]*\]|\.\.\.|…)(?:\s|$)`)
	condition   = lazy.Regexp(`(?i)^(?:any|before|after|when(?:ever)?|if|user)\s\S+\s\S+\s\S`)
)

func checkLiteral(p *Pass, s *skill.Skill) {
	for _, keyword := range ownTriggers(s) {
		var meant, remedy string
		switch {
		case patternMark().MatchString(keyword):
			meant, remedy = "a pattern", "move it to trigger-patterns, or list the words"
		case len(partsOf(keyword)) > 1:
			meant, remedy = "a list", "give each keyword an item of its own"
		case placeholder().MatchString(keyword) && strings.Count(keyword, " ") > 1:
			meant, remedy = "a sentence with a placeholder", "keep the words that are always the same"
		case condition().MatchString(keyword):
			meant, remedy = "a condition", "say it in the description, or use paths for a file"
		default:
			continue
		}
		d := p.finding(s, s.Line("triggers"))
		d.Remedy = remedy
		p.report(d.Saying("the trigger %.80q looks like %s, and is matched letter for letter",
			skill.About(keyword), meant))
	}
}

// partsOf splits a keyword that lists short ones.
func partsOf(keyword string) []string {
	parts := listMark().Split(keyword, -1)
	if slices.ContainsFunc(parts, func(part string) bool { return part == "" || strings.Count(part, " ") > 1 }) {
		return []string{keyword}
	}
	return parts
}

func splitTriggers(d Draft) (Fix, bool) {
	if d.Skill == nil {
		return Fix{}, false
	}
	var keywords []string
	for _, keyword := range ownTriggers(d.Skill) {
		keywords = append(keywords, partsOf(keyword)...)
	}
	fix, ok := d.set("triggers", frontmatter.QuoteList(keywords), "split the list into keywords")
	fix.Unsafe = true // it may be a phrase, such as "yes, please"
	return fix, ok && len(keywords) > len(ownTriggers(d.Skill))
}
