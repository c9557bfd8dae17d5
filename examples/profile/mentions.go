package wren

import (
	"regexp"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/trigger"
)

// plusMentions is +NAME at the start of a word.
type plusMentions struct{}

var mention = regexp.MustCompile(`(?:^|\s)(\+([\w-]+))`)

func (plusMentions) Possible(message string) bool { return strings.Contains(message, "+") }

func (plusMentions) Find(message string, skills inject.Roster) []inject.Mention {
	var found []inject.Mention
	for _, m := range mention.FindAllStringSubmatchIndex(message, -1) {
		for _, s := range skills.Named(message[m[4]:m[5]]) {
			found = append(found, inject.Mention{Skill: s, Span: trigger.Span{Start: m[2], End: m[3]}})
		}
	}
	return found
}

func (plusMentions) Spell(name string) (typed, rule string) {
	return "+" + name, "by the word +" + name
}
