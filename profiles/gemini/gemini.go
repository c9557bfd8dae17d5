// Package gemini is the profile of the Gemini CLI.
package gemini

import (
	"embed"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

//go:embed wording/*.j2
var wording embed.FS

// Profile predicts Gemini CLI 0.72.0. Its Settings builds the passes of the layout anew,
// from settings.json and the installed extensions.
func Profile() profiles.Profile {
	defaults := &load{names: []string{defaultFile}}
	return profiles.Profile{
		Name:  "gemini",
		Title: "Gemini CLI 0.72.0",
		// The folder alone is no mark: a review bot on GitHub keeps its settings there too.
		Marks: []string{
			defaultFile, ".geminiignore", ".gemini/settings.json", ".gemini/skills", ".gemini/commands",
			".gemini/agents", ".gemini/extensions", ".gemini/" + defaultFile,
		},
		Layout: loader.Layout{Clash: loader.KeepTwins, Passes: defaults.passes(), Settle: defaults.settle},
		Rules: inject.Rules{
			Catalog:           listing{},
			AlwaysOnPlacement: inject.InOwnMessage,
			Touch:             inject.TouchRules{Globs: trigger.Extended, Clean: true, Mentions: true},
			Invocation: inject.InvocationRules{
				Tool: "activate_skill", NameKey: "name",
				Mentions: commands{}, Lookup: commands{}, Expander: activation{},
			},
			Reloader:  reloader{},
			Subagents: subagents(),
		},

		Instructions: defaultFile,
		Tools:        Tools(),
		Hook: profiles.Hook{
			BeforeEvent: "BeforeTool",
			File:        ".gemini/settings.json", AtStart: true, Comments: true,
			Model: "gemini", Commands: builtinCommands, EscapesTags: true,
			Room: 40_000, // our own bound
		},

		Wording:  templates.Embedded(wording, "wording"),
		Settings: applySettings,
		Off: profiles.Switch{
			File: ".gemini/settings.json", HomeFile: "~/.gemini/settings.json",
			Format: `"skills": {"disabled": [%s]}`, Item: "%s", Separator: ", ",
		},
	}
}

// listing is the catalog, which has no limit.
type listing struct{ catalog.Whole }

func (listing) Describe(opts catalog.Options, e *catalog.Entry) bool {
	e.Description = collapseBlankLines(e.Skill.Description)
	e.Label, e.Shown = opts.Neutralise(e.Name), opts.Neutralise(e.Description)
	return true
}

// collapseBlankLines does what Gemini does to all of its system prompt.
func collapseBlankLines(s string) string {
	for strings.Contains(s, "\n\n\n") {
		s = strings.ReplaceAll(s, "\n\n\n", "\n\n")
	}
	return s
}

// reloader is "/skills reload" and "/memory reload" together.
type reloader struct{}

func (reloader) OnReload(s *skill.Skill) inject.ReloadEffect {
	switch {
	case s.Below != "":
		return inject.FireAgain
	case s.Format == skill.Instructions && s.Workspace > 0:
		return inject.AwaitCompaction
	}
	return inject.ApplyEdit
}
