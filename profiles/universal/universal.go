// Package universal is the default profile.
package universal

import (
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

// Profile is OpenHands' model, reading every tool's files as their authors
// meant them. A fault costs only its own file, and nothing is dropped or cut
// without a diagnostic.
func Profile() profiles.Profile {
	place := func(path string, find loader.Finder, format skill.Format) loader.Place {
		return loader.Place{Path: path, Find: find, Format: format, Read: loader.Forgiving{}, Base: loader.AtLevelOrProject}
	}
	skills := func(path string) loader.Place {
		p := place(path, loader.Walk{Folders: loader.AnyFolders, AnyCase: true, Suffix: ".md", Microagents: true}, skill.Plain)
		p.Order = loader.ByGroup
		return p
	}
	var folders []loader.Place
	for _, known := range legacy.Places() {
		switch known.Format {
		case skill.AgentSkill:
			folders = append(folders, skills(known.Path))
		case skill.Command:
			folders = append(folders, place(known.Path, loader.Walk{Folders: loader.AnyFolders, AnyCase: true, Suffix: known.Suffix}, known.Format))
		default:
			folders = append(folders, place(known.Path, loader.Walk{Suffix: known.Suffix}, known.Format))
		}
	}
	instructions := []loader.Place{place("", loader.InstructionFiles{}, ""), place(legacy.CopilotFile, loader.OneFile{}, "")}
	nested := place("", loader.InstructionFiles{}, "")
	nested.Ignore = loader.IgnoreGitFile

	return profiles.Profile{
		Name:  "universal",
		Title: "skillcue",
		Layout: loader.Layout{
			Clash: loader.FirstWinsOrRename, LinksCountOnce: true, Confine: true,
			Passes: []loader.Pass{
				{Levels: []loader.Level{loader.Managed}, Places: []loader.Place{skills("")}},
				{Levels: []loader.Level{loader.Workdir, loader.Parents}, OutermostFirst: true, Places: instructions},
				{Levels: []loader.Level{loader.Workspaces}, Places: instructions},
				{Levels: []loader.Level{loader.Touched}, Places: []loader.Place{nested}},
				{Levels: []loader.Level{loader.Workdir, loader.Parents, loader.Workspaces, loader.Home}, Places: folders},
				{Levels: []loader.Level{loader.Extras}, Places: []loader.Place{skills("")}},
			},
		},
		Rules: inject.Rules{
			Catalog:    inject.TaggedCatalog{Fraction: 0.02}, //nolint:staticcheck // hosts rely on the released value of this field
			Neutralise: true,
			Touch:      inject.TouchRules{Globs: trigger.Extended, Clean: true},
			Invocation: inject.InvocationRules{
				Tool: "invoke_skill", NameKey: "name", ArgsKey: "args", Slash: true, TrimMessage: true, SpacedNames: true,
				Arguments: inject.DeclaredArguments,
				Commands:  inject.Commands{Syntax: inject.OutsideCode, Shell: "sh"},
			},
			Compaction: inject.CompactionRules{Rearm: true, SkillTokens: 5000, TotalTokens: 25_000},
		},
		Templates: templates.Default,
	}
}
