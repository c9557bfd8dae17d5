// Package wren is the profile of an invented agent. It shows what a new profile needs,
// and uses nothing but exported names.
//
// Wren reads .wren/NAME.card. A card has "key = value" lines, a blank line, and a body.
// "about" describes it, and "when" lists keywords. A message asks for a card with +NAME.
// The model is told of the three cards with the shortest descriptions.
package wren

import (
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/templates"
)

// Profile returns Wren's rules, for skillcue.Options.Profile.
func Profile() skillcue.Profile {
	cards := loader.Place{Path: ".wren", Find: loader.Walk{Suffix: ".card"}, Read: loader.ReaderFunc(readCard)}
	return skillcue.Profile{
		Name:  "wren",
		Title: "Wren",
		Marks: []string{".wren"},
		Layout: loader.Layout{Passes: []loader.Pass{
			{Levels: []loader.Level{loader.Workdir, loader.Home}, Places: []loader.Place{cards}},
		}},
		Rules: inject.Rules{
			Catalog:    shortestThree{},
			Invocation: inject.InvocationRules{Tool: "draw_card", NameKey: "card", Mentions: plusMentions{}},
		},
		Wording: fstest.MapFS{
			string(templates.AvailableSkills): {Data: []byte("Cards:" +
				"{% for s in listed %} [{{ s.name }}: {{ s.description }}]{% endfor %}")},
		},
	}
}
