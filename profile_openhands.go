package skillcue

import (
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

// OpenHands predicts the OpenHands SDK 1.43.1, faults included. Where OpenHands
// is silent, it adds a diagnostic on the file at fault.
func OpenHands() Profile {
	skills := func(path string) loader.Place {
		return loader.Place{
			Path: path, Read: loader.StrictYAML{}, Order: loader.ByGroup, LastWins: true,
			Find: loader.Walk{Folders: loader.ChildFolders, AnyCase: true, Suffix: ".md", Microagents: true, Links: loader.SkillLinks},
		}
	}
	instructions := []loader.Place{{Find: loader.InstructionFiles{}, Read: loader.StrictYAML{}, Ignore: loader.IgnoreGitFile}}

	return Profile{
		Name: "openhands",
		Layout: loader.Layout{Passes: []loader.Pass{
			{Levels: []loader.Level{loader.Workdir, loader.GitRoot}, Places: instructions},
			{Levels: []loader.Level{loader.Subfolders}, Places: instructions},
			{Levels: []loader.Level{loader.Workdir, loader.GitRoot, loader.Home}, Places: []loader.Place{
				skills(".agents/skills"), skills(legacy.OpenHandsDir), skills(legacy.MicroagentsDir),
			}},
			{Levels: []loader.Level{loader.Extras}, Places: []loader.Place{skills("")}},
		}},
		Rules: inject.Rules{
			Catalog: inject.TaggedCatalog{},
			Touch:   inject.TouchRules{Globs: trigger.Plain},
			Invocation: inject.InvocationRules{
				Tool: "invoke_skill", NameKey: "name",
				Commands: inject.Commands{Syntax: inject.OutsideFences, Shell: "sh"},
			},
		},
		Templates: templates.Default,
	}
}
