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
	read := loader.ReaderFunc(readFile)
	walk := loader.Walk{
		Folders: loader.ChildFolders, AnyCase: true, Suffix: ".md", Microagents: true, Links: loader.SkillLinks,
	}
	skills := func(path string) loader.Place {
		return loader.Place{Path: path, Find: walk, Read: read, Order: loader.ByGroup, LastWins: true}
	}
	instructions := loader.Place{Find: loader.InstructionFiles{}, Read: read, Ignore: loader.IgnoreGitFile}
	installed := loader.Place{Path: installedSkills, Find: skillStore{}, Read: loader.ReaderFunc(readInstalled)}

	return profiles.Profile{
		Name:  "openhands",
		Title: "OpenHands SDK 1.43.1",
		Marks: []string{".openhands"},
		Layout: loader.Layout{Settle: settlePlugins, Passes: []loader.Pass{
			loader.At(loader.Workdir, loader.GitRoot).In(instructions),
			loader.At(loader.Subfolders).In(instructions),
			loader.At(loader.Workdir, loader.GitRoot, loader.Home).
				In(skills(".agents/skills"), skills(legacy.OpenHandsDir), skills(legacy.MicroagentsDir)),
			loader.At(loader.Home).In(installed),
			loader.At(loader.Plugins).In(pluginPlace("")),
			loader.At(loader.Extras).In(skills("")),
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
