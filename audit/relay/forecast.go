package relay

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// A Reach says how much of a text the hook gets to the model.
type Reach int

// The reaches.
const (
	Unsent  Reach = iota
	Pointed       // the model is only told to read the file
	Sent          // whole, or in the catalog if it is for the model to choose
)

// A Text is one that an agent lacks.
type Text struct {
	Skill *skill.Skill
	Files []string // all that hold it
	Paths []string // to touch for it, from Skill.Base
}

// Forecast plays a session's start, and then what should bring each text in. skills are those of the
// universal profile, and own is as for [Withholds]. It returns a reach for each text.
// Forecasts with the same played, which may be nil, play each event once.
func Forecast(
	ctx context.Context, played *memo.Memo, skills *skillcue.Skills, hook profiles.Hook, own []string, texts []Text,
) ([]Reach, error) {
	f := forecast{played: played, skills: skills, hook: hook, own: own}
	f.reaches, f.byFile = make([]Reach, len(texts)), map[string]int{}
	for i, t := range texts {
		for _, file := range t.Files {
			f.byFile[file] = i
		}
	}
	start := func() (skillcue.Prompt, error) { return skills.NewConversation().System(ctx) }
	prompt, err := memo.Do(played, skills, start)
	if err != nil {
		return f.reaches, ctx.Err() // the hook would fail on this too
	}
	always, catalog := Opening(prompt.Parts)
	always, catalog = slices.DeleteFunc(always, f.skips), slices.DeleteFunc(catalog, f.skips)
	for left := -1; left != len(always)+len(catalog); { // what does not fit comes with the next event
		left = len(always) + len(catalog)
		page := NewPage(hook.Room, hook)
		always = f.send(page, always)
		catalog = f.send(page, catalog)
	}
	for i, t := range texts {
		if f.reaches[i] == Unsent {
			f.send(NewPage(RoomFor(t.Skill, hook), hook), f.play(ctx, t))
		}
	}
	return f.reaches, ctx.Err()
}

// RoomFor returns the room of the reply in which s is to come.
func RoomFor(s *skill.Skill, hook profiles.Hook) int {
	if s.Kind == skill.Tool {
		return HoldRoom
	}
	return hook.Room
}

type forecast struct {
	played *memo.Memo
	skills *skillcue.Skills
	hook   profiles.Hook
	own    []string

	byFile      map[string]int // an index of reaches
	reaches     []Reach
	listedUnits int
}

// skips reports whether the agent has the piece already, or is not to get it.
func (f *forecast) skips(p Piece) bool {
	_, isLacked := f.byFile[p.Skill.Source]
	return !isLacked || Withholds(p.Skill, f.own)
}

// send notes the pieces that fit on a page, and returns the others.
func (f *forecast) send(page *Page, pieces []Piece) []Piece {
	if len(pieces) > 0 && pieces[0].Listing && f.listedUnits >= MaxCatalogUnits {
		return nil
	}
	placed, omitted := page.Fit(pieces)
	for _, p := range placed {
		if p.Listing {
			f.listedUnits += text.Units(p.Whole)
		}
		at := f.byFile[p.Skill.Source]
		switch {
		case p.isPointed:
			f.reaches[at] = Pointed
		case !p.Listing || cmp.Or(p.Skill.RevealedAs, p.Skill.Kind) == skill.OnDemand: // others are still to fire
			f.reaches[at] = Sent
		}
	}
	return omitted
}

// play returns the first piece that t's paths, keyword or name bring in, if any. An event that the
// engine refuses brings nothing.
func (f *forecast) play(ctx context.Context, t Text) []Piece {
	type key struct {
		skills   *skillcue.Skills
		skill    *skill.Skill
		hasSlash bool
	}
	k := key{f.skills, t.Skill, t.Skill.DisableModelInvocation && !f.hook.NoSlash && !f.hook.IsCommand(t.Skill.Name)}
	pieces := memo.Get(f.played, k, func() []Piece { return f.fire(ctx, t, k.hasSlash) })
	isIt := func(p Piece) bool { return slices.Contains(t.Files, p.Skill.Source) && !f.skips(p) }
	at := slices.IndexFunc(pieces, isIt)
	if at < 0 {
		return nil
	}
	return []Piece{pieces[at]}
}

// fire returns all that the events for t bring in. hasSlash says that the user types its name.
func (f *forecast) fire(ctx context.Context, t Text, hasSlash bool) (pieces []Piece) {
	s, conv := t.Skill, f.skills.NewConversation()
	kind := cmp.Or(s.RevealedAs, s.Kind)
	take := func(result skillcue.Result, _ error) {
		for _, fire := range result.Fired {
			pieces = append(pieces, Fired(fire))
		}
		if kind == skill.OnDemand {
			_, revealed := Opening(result.Parts)
			pieces = append(pieces, revealed...)
		}
	}
	for _, path := range t.Paths {
		take(conv.Touch(ctx, filepath.Join(s.Base, path)))
	}
	if len(s.Triggers) > 0 {
		take(conv.Message(ctx, s.Triggers[0]))
	}
	if kind == skill.OnDemand && hasSlash {
		take(conv.Message(ctx, "/"+s.Name))
	}
	if len(s.TriggerPatterns)+len(s.TriggerBefore) > 0 || kind == skill.Path && s.Below == "" {
		// No example is sure to match a pattern or a glob, so the body stands in last.
		pieces = append(pieces, Fired(skillcue.Fire{Skill: s, Text: s.Body}))
	}
	return pieces
}
