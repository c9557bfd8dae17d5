// Package codex is the profile of the Codex CLI.
package codex

import (
	"embed"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/templates"
)

//go:embed wording/*.j2
var wording embed.FS

// Profile predicts Codex CLI 0.177.3, as "codex exec" and the app server behave. Its
// Settings builds the passes of the layout anew, from config.toml.
func Profile() profiles.Profile {
	defaults := new(load)
	return profiles.Profile{
		Name:   "codex",
		Title:  "Codex CLI 0.177.3",
		Marks:  []string{".codex", overrideFile},
		Layout: loader.Layout{Clash: loader.KeepTwins, Passes: defaults.passes()},

		InstructionBytes: defaultMaxBytes,
		Rules: inject.Rules{
			Catalog:           listing{defaults},
			AlwaysOnPlacement: inject.InOwnMessage,
			Invocation: inject.InvocationRules{
				Mentions: dollarMentions{}, Lookup: dollarMentions{}, OwnMessage: true,
			},
			Compaction: inject.CompactionRules{Resend: true},
		},

		Tools: Tools(),
		Hook: profiles.Hook{
			BeforeEvent: "PreToolUse",
			File:        ".codex/hooks.json", AtStart: true, AtRoot: true, Model: "gpt-",
			Room: 10_000, // past it, only the head and the tail arrive
		},

		Wording:  templates.Embedded(wording, "wording"),
		Settings: applySettings,
		Off: profiles.Switch{
			HomeFile: "~/.codex/config.toml",
			Format:   "%s", Item: "[[skills.config]]\nname = %s\nenabled = false", Separator: "\n",
		},
	}
}
