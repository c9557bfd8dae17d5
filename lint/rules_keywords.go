package lint

import (
	"context"
	_ "embed" // for everyday.txt
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

const maxTriggers = 5

//go:embed everyday.txt
var everydayWords string

func keywordRules() []Rule {
	return []Rule{{
		Code: skill.CodePathsPrecede, Severity: skill.Warning,
		Summary:     "Triggers or inputs stand beside paths.",
		Explanation: "A file with `paths` is a path rule and nothing else, so its keywords never fire.",
		Remedy:      "split it into two files, or drop one of the keys",
	}, {
		Code: "trigger-common", Severity: skill.Warning, Run: checkCommonTriggers,
		Summary: "A trigger is an everyday word or a single character.",
		Explanation: "It fires in conversations that have nothing to do with the skill, and the whole body enters " +
			"the prompt. Lint knows a short list of English and Chinese words; `skillcue replay` measures any " +
			"trigger on your own messages.",
		Remedy: "use a phrase or a name that only this subject has",
	}, {
		Code: "trigger-redundant", Severity: skill.Info, Run: each(checkRedundantTriggers),
		Summary: "Another trigger of the skill fires wherever this one would.",
		Explanation: "Beside `docker`, `docker compose` adds nothing. If the phrase was meant to narrow the skill, " +
			"the short word defeats it. A `/command` is not reported, since it tells users what to type.",
		Remedy: "remove one of them",
	}, {
		Code: "trigger-shared", Severity: skill.Warning, Run: checkSharedTriggers,
		Summary:     "Several skills have the same trigger.",
		Explanation: "One word then pulls all of their bodies into the prompt. Each trigger is reported once.",
		Remedy:      "keep it in one skill, or merge them",
	}, {
		Code: "trigger-count", Severity: skill.Info, OptIn: true, Run: each(checkTriggerCount),
		Summary:     "A skill has more than five triggers.",
		Explanation: "Two to five are advised. Each further one is another way to fire by accident.",
		Remedy:      "keep the most specific ones",
	}}
}

// ownTriggers returns the keywords that the author wrote, without a task's own /NAME.
func ownTriggers(s *skill.Skill) []string {
	return lists.Keep(s.Triggers, func(k string) bool { return s.Kind != skill.Task || k != "/"+s.Name })
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func checkCommonTriggers(ctx context.Context, p *Pass) error {
	everyday := wordSet(everydayWords)
	return each(func(p *Pass, s *skill.Skill) {
		for _, keyword := range s.Triggers {
			// An emoji is one character too, but nobody types it by accident.
			if r, size := utf8.DecodeRuneInString(keyword); size == len(keyword) && !unicode.Is(unicode.So, r) {
				p.Reportf(s, s.Line("triggers"), "the trigger %q is a single character", skill.About(keyword))
			} else if everyday[trigger.Lower(keyword)] {
				p.Reportf(s, s.Line("triggers"), "the trigger %q is an everyday word", skill.About(keyword))
			}
		}
	})(ctx, p)
}

func checkRedundantTriggers(p *Pass, s *skill.Skill) {
	keywords := ownTriggers(s)
	if len(keywords) < 2 {
		return
	}
	index := trigger.NewIndex([]trigger.KeywordRule{{Keywords: keywords, Except: s.TriggerExcept}})
	var redundant, reasons []string
	for i, keyword := range keywords {
		for o := range index.Occurrences(keyword) {
			same := o.Span.End-o.Span.Start == len(keyword)
			// An exception may hold back the short keyword in a message where the long one fires.
			covers := o.Counts && len(s.TriggerExcept) == 0 && !strings.HasPrefix(keyword, "/")
			if same && o.Keyword < i || !same && covers {
				redundant, reasons = append(redundant, keyword), append(reasons, keywords[o.Keyword])
				break
			}
		}
	}
	if len(redundant) > 0 {
		p.Reportf(s, s.Line("triggers"), "the trigger %.80q adds nothing to %.80q%s",
			skill.About(redundant[0]), reasons[0], andMore(len(redundant)))
	}
}

func checkSharedTriggers(_ context.Context, p *Pass) error {
	holders := map[string][]*skill.Skill{}
	for _, s := range p.Skills {
		for _, keyword := range s.Triggers {
			keyword = trigger.Lower(keyword)
			if all := holders[keyword]; len(all) == 0 || all[len(all)-1] != s {
				holders[keyword] = append(all, s)
			}
		}
	}
	for keyword, all := range holders {
		at := slices.IndexFunc(all, p.Wants)
		if len(all) < 2 || at < 0 {
			continue
		}
		others := lists.Map(slices.Concat(all[:at], all[at+1:]), func(s *skill.Skill) string { return s.Name })
		p.Reportf(all[at], all[at].Line("triggers"), "the trigger %.80q also fires %s",
			skill.About(keyword), quoted(others, 5))
	}
	return nil
}

func checkTriggerCount(p *Pass, s *skill.Skill) {
	if n := len(ownTriggers(s)); n > maxTriggers {
		p.Reportf(s, s.Line("triggers"), "there are %d triggers, and 2 to %d are advised", n, maxTriggers)
	}
}
