// Package cursor is the profile of Cursor.
//
// Only which files load has been observed. When they apply is taken from Cursor's
// documentation. Where that is silent the file is read as its author meant it, and gets
// a diagnostic with the code unknown-effect.
package cursor

import (
	"context"
	"embed"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

//go:embed wording/*.j2
var wording embed.FS

// Profile predicts Cursor, as its SDK 1.5.3 scans a workspace. The order and the wording
// of the prompt are not Cursor's, which are unknown.
func Profile() profiles.Profile {
	return profiles.Profile{
		Name:   "cursor",
		Title:  "Cursor SDK 1.5.3",
		Marks:  []string{".cursor", ".cursorrules"},
		Layout: loader.Layout{Clash: loader.KeepTwins, Passes: passes(), Settle: new(settler).settle},
		Rules: inject.Rules{
			Catalog: catalog.Whole{}, // no limit on it is known
			Touch: inject.TouchRules{
				Globs: trigger.Extended, GlobReader: globs{}, Clean: true, Reveal: true, Mentions: true,
			},
			Invocation: inject.InvocationRules{Mentions: mentions{}},
		},
		Wording:  templates.Embedded(wording, "wording"),
		Settings: applySettings,
	}
}

func applySettings(setup *profiles.Setup) {
	ignored, faults := reading.IgnoreFile(setup.Project.Join(".cursorignore"))
	setup.Diagnostics = append(setup.Diagnostics, faults...)
	setup.Layout.Settle = (&settler{ignored: ignored}).settle
	setup.Rules.Touch.Router = router{files: setup.Files, project: setup.Project.Path(), workdir: setup.Workdir.Path()}
}

// A router searches the folders from the project's root, wherever the working folder is.
type router struct {
	files            *loader.Cache
	project, workdir string
}

func (r router) Route(_ context.Context, touch *inject.Touch) {
	if !fspath.Within(r.workdir, touch.Path) && fspath.Within(r.project, touch.Path) {
		touch.Folders = reading.FoldersBetween(r.files, r.project, filepath.Dir(touch.Path), r.workdir)
	}
}

// mentions is /NAME for a skill or a command, and @NAME for a rule, as a word of its own.
type mentions struct{}

var mention = lazy.Regexp(`(?:^|\s)([/@]\S*[^\s.,;:!?])`)

func (mentions) Possible(message string) bool { return strings.ContainsAny(message, "/@") }

func (mentions) Find(message string, skills inject.Roster) (found []inject.Mention) {
	for _, m := range mention().FindAllStringSubmatchIndex(message, -1) {
		typed := message[m[2]:m[3]]
		named := skills.Named(typed[1:])
		isMeant := func(s *skill.Skill) bool { return (s.Format == skill.CursorRule) == (typed[0] == '@') }
		at := slices.IndexFunc(named, isMeant)
		if at >= 0 {
			found = append(found, inject.Mention{Skill: named[at], Span: trigger.Span{Start: m[2], End: m[3]}})
		}
	}
	return found
}

func (mentions) Spell(name string) (typed, rule string) {
	typed = "/" + name
	if strings.EqualFold(path.Ext(name), legacy.CursorSuffix) {
		typed = "@" + strings.TrimSuffix(path.Base(name), path.Ext(name))
	}
	return typed, fmt.Sprintf("by %q as a word of its own", typed)
}
