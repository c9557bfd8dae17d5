// Package opencode is the profile of opencode.
package opencode

import (
	"embed"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

//go:embed wording/*.j2
var wording embed.FS

// Profile predicts opencode 1.19.5. Its Settings builds the passes of the layout anew, from
// opencode.json. It departs from opencode in two ways: arguments reach an inline command as
// data, and of two skills with one name the project's wins, where opencode leaves it to a race.
func Profile() profiles.Profile {
	defaults := &load{personal: ".config/opencode"}
	return profiles.Profile{
		Name:   "opencode",
		Title:  "opencode 1.19.5",
		Marks:  []string{".opencode", "opencode.json", "opencode.jsonc"},
		Layout: loader.Layout{Clash: loader.FirstWins, Passes: defaults.passes(), Settle: defaults.settle},
		Rules: inject.Rules{
			Catalog: listing{},
			Touch:   inject.TouchRules{Globs: trigger.Extended, Clean: true},
			Invocation: inject.InvocationRules{
				Tool: "skill", NameKey: "name", Slash: true, Lookup: lookup{}, Expander: expander{},
				Commands: inject.Commands{Syntax: inject.Anywhere, Shell: "sh", Verbatim: true},
			},
			Compaction: inject.CompactionRules{Rearm: true},
		},
		Tools:    Tools(),
		Wording:  templates.Embedded(wording, "wording"),
		Settings: applySettings,
		Off: profiles.Switch{
			File: "opencode.json", HomeFile: "~/.config/opencode/opencode.json",
			Format: `"permission": {"skill": {%s}}`, Item: `%s: "deny"`, Separator: ", ",
		},
	}
}

// listing is the catalog, which has no limit. An empty description is listed, and an absent one is not.
type listing struct{ catalog.Whole }

func (l listing) Describe(opts catalog.Options, e *catalog.Entry) bool {
	isDescription := func(f skill.Field) bool { return f.Key == "description" }
	return l.Whole.Describe(opts, e) && (e.Description != "" || slices.ContainsFunc(e.Skill.Fields, isDescription))
}

func (listing) Fit(_ catalog.Options, entries []*catalog.Entry) catalog.Report {
	locale := collate.New(language.Und)
	slices.SortStableFunc(entries, func(a, b *catalog.Entry) int { return locale.CompareString(a.Name, b.Name) })
	return catalog.Report{}
}

// Tools says what opencode's tool calls mean.
func Tools() activity.Tools {
	return activity.Tools{
		{Names: "read", Access: activity.Read, Keys: "filePath"},
		{Names: "edit|write", Access: activity.Write, Keys: "filePath"},
		{Names: "apply_patch", Access: activity.Write, Keys: "patchText", Parse: activity.Patch},
		{Names: "bash", Access: activity.Shell, Keys: "command", DirKey: "workdir", Parse: activity.AnyShell},
		{Names: "skill", Keys: "name"},
	}
}
