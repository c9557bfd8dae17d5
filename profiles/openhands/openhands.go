// Package openhands is the profile of the OpenHands SDK.
package openhands

import (
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/trigger"
)

// Profile predicts the OpenHands SDK 1.43.1, faults included. Where OpenHands
// is silent, it adds a diagnostic on the file at fault.
func Profile() profiles.Profile {
	skills := func(path string) loader.Place {
		return loader.Place{
			Path: path, Read: loader.ReaderFunc(readFile), Order: loader.ByGroup, LastWins: true,
			Find: loader.Walk{Folders: loader.ChildFolders, AnyCase: true, Suffix: ".md", Microagents: true, Links: loader.SkillLinks},
		}
	}
	instructions := []loader.Place{{Find: loader.InstructionFiles{}, Read: loader.ReaderFunc(readFile), Ignore: loader.IgnoreGitFile}}

	return profiles.Profile{
		Name:  "openhands",
		Title: "OpenHands SDK 1.43.1",
		Marks: []string{".openhands"},
		Layout: loader.Layout{Settle: settlePlugins, Passes: []loader.Pass{
			{Levels: []loader.Level{loader.Workdir, loader.GitRoot}, Places: instructions},
			{Levels: []loader.Level{loader.Subfolders}, Places: instructions},
			{Levels: []loader.Level{loader.Workdir, loader.GitRoot, loader.Home}, Places: []loader.Place{
				skills(".agents/skills"), skills(legacy.OpenHandsDir), skills(legacy.MicroagentsDir),
			}},
			{Levels: []loader.Level{loader.Home}, Places: []loader.Place{{Path: installedSkills, Find: skillStore{}, Read: loader.ReaderFunc(readInstalled)}}},
			{Levels: []loader.Level{loader.Plugins}, Places: []loader.Place{pluginPlace("")}},
			{Levels: []loader.Level{loader.Extras}, Places: []loader.Place{skills("")}},
		}},
		Rules: inject.Rules{
			Catalog: catalog.Tagged{},
			Touch:   inject.TouchRules{Globs: trigger.Plain},
			Invocation: inject.InvocationRules{
				Tool: "invoke_skill", NameKey: "name",
				Commands: inject.Commands{Syntax: inject.OutsideFences, Shell: "sh"},
			},
		},
		Keywords: true,
		Settings: addPlugins,
	}
}
