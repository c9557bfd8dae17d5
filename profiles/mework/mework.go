// Package mework is the profile of Mework.
package mework

import (
	"embed"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillcue/skillcue/profiles"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/templates"
)

//go:embed wording/*.j2
var wording embed.FS

// Profile predicts Mework, by its manual and its source. It has no triggers: the
// host selects skills for each conversation, and delivers them inline or on demand.
func Profile() profiles.Profile {
	skills := func(path, fallback string) loader.Place {
		return loader.Place{
			Path: path, Else: fallback, Read: loader.ReaderFunc(readFile), Order: loader.ByTitle,
			Find: loader.Walk{Folders: loader.ChildFolders, Links: loader.NoLinks, RefuseName: folderFault},
		}
	}
	own := skills(".mework/skills", legacy.NaiwordDir)
	return profiles.Profile{
		Name:  "mework",
		Title: "Mework",
		Marks: []string{".mework", ".naiword"},
		Layout: loader.Layout{
			Clash: loader.KeepTwins, LinksCountOnce: true, FileBytes: 256 << 10,
			Passes: []loader.Pass{
				loader.At(loader.Home, loader.Workdir, loader.Workspaces).In(own),
				loader.At(loader.Extras).In(skills("", "")),
			},
		},
		Rules: inject.Rules{
			Catalog:    listing{MaxDescription: 1024},
			Invocation: inject.InvocationRules{Tool: "skill", NameKey: "name", OnDemandOnly: true},
			Selection:  inject.SelectionRules{Stable: true, UniqueNames: true, BuiltinOptIn: true, MaxBytes: 1 << 20},
		},
		Wording: templates.Embedded(wording, "wording"),
	}
}

func folderFault(folder string) string {
	if folder != strings.TrimSpace(folder) || strings.ContainsAny(folder, "(),") ||
		strings.ContainsFunc(folder, unicode.IsControl) || !utf8.ValidString(folder) {
		return "a skill's folder cannot have outer spaces, parentheses, commas or control characters in its name"
	}
	return ""
}
