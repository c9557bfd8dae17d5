// Package claudecode is the profile of Claude Code.
package claudecode

import (
	"embed"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/profiles"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

//go:embed wording/*.j2
var wording embed.FS

// Profile predicts Claude Code 2.1.358. It departs from it in one way:
// arguments reach an inline command as data, never as shell text.
func Profile() profiles.Profile {
	skills := func(path string) loader.Place {
		return loader.Place{
			Path: path, Read: loader.ReaderFunc(readSkill), Order: loader.ByLocale, Ignore: loader.IgnoreGitFolder,
			Find: loader.Walk{Folders: loader.ChildFolders, RefuseName: folderFault},
		}
	}
	read := loader.ReaderFunc(readInstructions)
	file := func(path string, role loader.Role) loader.Place {
		return loader.Place{Path: path, Find: loader.OneFile{}, Read: read, Role: role}
	}
	rules := loader.Place{Path: ".claude/rules", Find: loader.Walk{Suffix: ".md"}, Read: read, Base: loader.AtLevel}
	nestedRules := rules
	nestedRules.Order = loader.ByGroup
	commands := loader.Place{
		Path: ".claude/commands", Format: skill.Command, Read: loader.ReaderFunc(readSkill),
		Find: loader.Walk{Folders: loader.AnyFolders, Suffix: ".md"},
	}
	agents := []loader.Place{file("AGENTS.md", loader.Fallback), file(".claude/AGENTS.md", loader.Fallback)}
	own := []loader.Place{file("CLAUDE.md", loader.Preferred), file(".claude/CLAUDE.md", loader.Preferred)}
	local := file("CLAUDE.local.md", loader.Preferred)
	fromTheTop := loader.At(loader.Workdir, loader.Ancestors).Downwards()

	return profiles.Profile{
		Name:  "claude-code",
		Title: "Claude Code 2.1.358",
		Marks: []string{"CLAUDE.md", "CLAUDE.local.md", ".claude", ".claude-plugin"},
		Layout: loader.Layout{
			Clash: loader.FirstVisibleWins, LinksCountOnce: true, Settle: preferUnconditional,
			Passes: []loader.Pass{
				loader.At(loader.ManagedRoot).In(file("CLAUDE.md", loader.Ordinary), rules),
				loader.At(loader.Home).In(file(".claude/CLAUDE.md", loader.Ordinary), rules),
				loader.At(loader.Touched).ExceptByGit(git.IsLinkedWorktree).
					In(own...).In(local, nestedRules).In(agents...).In(skills(".claude/skills")),
				fromTheTop.In(own...).In(rules, local),
				fromTheTop.In(agents...),

				loader.At(loader.Managed).In(skills("")),
				loader.At(loader.Home, loader.Workdir, loader.ParentsToHome).In(skills(".claude/skills")),
				{
					Levels: []loader.Level{loader.ManagedRoot, loader.Home, loader.Workdir, loader.ParentsToHome},
					Places: []loader.Place{commands}, Order: loader.ByLocale,
				},
				loader.At(loader.Extras).In(skills("")),
				loader.At(loader.Plugins).In(loader.Place{Find: givenPlugin{}, Read: loader.ReaderFunc(readInPlugin)}),
			},
		},
		Rules: inject.Rules{
			Catalog:          listing{Fraction: 0.01, ColumnsPerToken: columnsPerToken, MaxDescription: 1536},
			CatalogPlacement: inject.InOwnMessage,
			Touch: inject.TouchRules{
				Globs: trigger.Gitignore, GlobReader: globs{}, Clean: true, Reveal: true, Mentions: true,
			},
			Invocation: inject.InvocationRules{
				Tool: "Skill", NameKey: "skill", ArgsKey: "args", Slash: true, OwnMessage: true, NoteRepeats: true,
				Arguments: inject.EagerArguments,
				Commands:  inject.Commands{Syntax: inject.AfterSpace, Shell: "bash", Strict: true},
			},
			Compaction: inject.CompactionRules{
				Rearm: true, SkillTokens: 5000, TotalTokens: 25_000, Resend: true, RecentFiles: 5,
			},
			Subagents: subagents(),
		},

		Instructions: "CLAUDE.md",
		Tools:        Tools(),
		// Past the room, the model gets only a preview.
		Hook: profiles.Hook{
			BeforeEvent: "PreToolUse",
			File:        ".claude/settings.json", AtStart: true, CanBeDisabled: true, Room: 10_000, InUnits: true,
			Commands: ownCommands,
		},

		Wording:      templates.Embedded(wording, "wording"),
		DefaultModel: "claude-sonnet-4-5",
		Settings:     applySettings,
		Off: profiles.Switch{
			File: ".claude/settings.local.json", HomeFile: "~/.claude/settings.json", Plugins: "enabledPlugins",
			Format: `"skillOverrides": {%s}`, Item: `%s: "off"`, Separator: ", ",
		},
	}
}

func folderFault(folder string) string {
	if strings.Contains(folder, "<") {
		return `a skill's folder cannot have "<" in its name`
	}
	return ""
}

var claude45Or46 = lazy.Regexp(`(?i)(?:claude|opus|sonnet|haiku)-4[-.][56](?:\D|$)`)

func columnsPerToken(model string) int {
	if claude45Or46().MatchString(model) {
		return 4
	}
	return 3
}
