// Package universal is the default profile.
package universal

import (
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Profile is OpenHands' model, reading every tool's files as their authors
// meant them. A fault costs only its own file, and nothing is dropped or cut
// without a diagnostic.
func Profile() profiles.Profile {
	nested := append(instructionPlaces(), folderPlaces()...)
	for i := range nested {
		nested[i].Ignore = loader.IgnoreGitFolder
	}
	source := skillsFolder("", true)
	source.Find = sourceOrPlugin{}
	return profiles.Profile{
		Name:  "universal",
		Title: "skillcue",
		Layout: loader.Layout{
			Clash: loader.FirstWinsOrRename, LinksCountOnce: true, Confine: true, Settle: settle,
			Passes: []loader.Pass{
				loader.At(loader.Managed).In(skillsFolder("", true)),
				loader.At(loader.Workdir, loader.Parents).Downwards().In(instructionPlaces()...),
				loader.At(loader.Workspaces).In(instructionPlaces()...),
				loader.At(loader.Touched).ExceptByGit(git.IsLinkedWorktree).In(nested...),
				loader.At(loader.Workdir, loader.Parents, loader.Workspaces, loader.Home).In(folderPlaces()...),
				loader.At(loader.Extras).In(source),
				loader.At(loader.Plugins).In(place("", onePlugin{}, "")),
			},
		},
		Rules: inject.Rules{
			Catalog:       catalog.Tagged{Fraction: 0.02, Ceiling: true},
			TurnFraction:  0.25,
			Neutralise:    true,
			AccentedWords: true,
			Touch:         inject.TouchRules{Globs: trigger.Extended, Clean: true},
			Invocation: inject.InvocationRules{
				Tool: "invoke_skill", NameKey: "name", ArgsKey: "args", Slash: true, LooseSlash: true,
				Arguments: inject.DeclaredArguments,
				Commands:  inject.Commands{Syntax: inject.OutsideCode, Shell: "sh"},
			},
			Compaction: inject.CompactionRules{Rearm: true, SkillTokens: 5000, TotalTokens: 25_000},
			Reloader:   deliverEdits{},
		},
		Settings: routeWorktrees,
		Off: profiles.Switch{
			File: ".skillcue.yaml", Format: "disabled: [%s]", Item: "%s", Separator: ", ",
		},
	}
}

type deliverEdits struct{}

func (deliverEdits) OnReload(*skill.Skill) inject.ReloadEffect { return inject.DeliverEdit }
