// Package copilot is the profile of the GitHub Copilot CLI.
package copilot

import (
	"cmp"
	"context"
	"embed"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

//go:embed wording/*.j2
var wording embed.FS

// Profile predicts GitHub Copilot CLI 1.0.102, as it behaves in a terminal.
func Profile() profiles.Profile {
	const unbounded = 1 << 28 // tokens
	return profiles.Profile{
		Name:   "copilot",
		Title:  "GitHub Copilot CLI 1.0.102",
		Marks:  []string{legacy.CopilotFile, legacy.CopilotRulesDir, ".github/skills", ".github/hooks"},
		Layout: loader.Layout{Clash: loader.FirstWins, Passes: passes(nil), Settle: settings{}.settle},
		Rules: inject.Rules{
			Catalog: listing{},
			Touch:   inject.TouchRules{Globs: trigger.Extended, GlobReader: globs{}, Clean: true, Mask: mask},
			Invocation: inject.InvocationRules{
				Tool: "skill", NameKey: "skill", OwnMessage: true,
				Mentions: slashes{}, Lookup: slashes{}, Expander: expander{},
			},
			Compaction: inject.CompactionRules{SkillTokens: unbounded, TotalTokens: unbounded, MaxSkills: 1},
			Subagents:  subagents(),
		},

		Tools: Tools(),
		Hook: profiles.Hook{
			BeforeEvent: "preToolUse",
			File:        ".github/hooks/skillcue.json", AtRoot: true, Model: "unknown", NoSlash: true,
			Room: 10_000, // past it, the text is cut
		},

		Wording:  templates.Embedded(wording, "wording"),
		Settings: applySettings,
		Off: profiles.Switch{
			HomeFile: "~/.copilot/settings.json", Format: `"disabledSkills": [%s]`, Item: "%s", Separator: ", ",
		},
	}
}

// settings are the keys of ~/.copilot/settings.json that bear on skills.
type settings struct {
	SkillDirectories, DisabledSkills []string

	bundled map[string]int // those of bundledCosts that count; settle takes out what a skill replaces
}

func applySettings(setup *profiles.Setup) {
	own := profiles.Read[settings](setup, setup.Home.Join(".copilot/settings.json"), reading.JSONWithComments,
		"Copilot ignores all of it")
	var folders []string
	for _, written := range own.SkillDirectories {
		if rest, ok := strings.CutPrefix(written, "~/"); ok {
			written = setup.Home.Join(rest).Path()
		}
		folders = append(folders, setup.Workdir.Join(written).Path())
	}
	if setup.Bundled {
		own.bundled = maps.Clone(bundledCosts)
		maps.DeleteFunc(own.bundled, func(name string, _ int) bool { return slices.Contains(own.DisabledSkills, name) })
	}
	if _, ok := setup.Rules.Catalog.(listing); ok {
		setup.Rules.Catalog = listing{own.bundled}
	}
	setup.AddSubagents(profiles.AgentFiles{Read: readSubagent, Folders: slices.Concat(
		[]parse.Node{setup.Home.Join(".copilot/agents")},
		setup.InProject(".github/agents"), setup.InProject(".claude/agents"),
	)})
	setup.Layout.Passes, setup.Layout.Settle = passes(folders), own.settle
	setup.Rules.Touch.Router = router{files: setup.Files, project: setup.Project.Path(), workdir: setup.Workdir.Path()}
	budget, _ := strconv.Atoi(setup.Getenv("SKILL_CHAR_BUDGET")) // zero unless it is a number
	setup.Catalog.Size = cmp.Or(setup.Catalog.Size, max(budget, 0))
}

// A router lets only a successful view of a file count, and searches its folders from the inside out.
type router struct {
	files            *loader.Cache
	project, workdir string
}

func (r router) Route(_ context.Context, touch *inject.Touch) {
	if !fspath.Within(r.project, touch.Path) {
		touch.Path = filepath.Join(r.project, fspath.From(r.files.Real(r.project), r.files.Real(touch.Path)))
	}
	switch {
	case touch.Shell:
		touch.Ignored = "Copilot does not look at what a shell command reads"
	case touch.Write || !touch.IsFile(r.files.Stat):
		touch.Ignored = "only the view of a file that exists counts for Copilot"
	case !fspath.Within(r.project, touch.Path):
		touch.Ignored = "Copilot applies no rule outside " + r.project
	default:
		touch.Folders = reading.FoldersBetween(r.files, r.project, filepath.Dir(touch.Path), r.workdir)
		slices.Reverse(touch.Folders)
	}
}
