// Package profiles is for authors of profiles. It says what a profile is, and each
// folder below it holds one agent's.
//
// A profile says where the agent looks and how it reads (package loader), how it lists,
// matches and invokes (package inject), and in which words (package templates).
// The module examples/profile builds a small one from these parts.
package profiles

import (
	"io/fs"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
)

// A Profile is one agent's rules for finding, reading, matching and rendering
// skills. It is a plain value: a host may change a copy, or build its own.
type Profile struct {
	Name   string // as in --profile, and in saved conversations
	Title  string // the agent and the version that is predicted, for people
	Layout loader.Layout
	Rules  inject.Rules

	// Wording holds the agent's templates, by the names of package templates. Those
	// that it lacks are the default ones.
	Wording fs.FS

	// Settings, if set, applies the agent's own settings files. It runs at the start
	// of every load and reload, and may be called from many goroutines at once.
	Settings func(*Setup)

	// Marks are the files and folders, from a project's root, that show that the
	// project uses this agent.
	Marks []string
	// Instructions is the instruction file that is named for the agent, if there is one.
	Instructions string
	// InstructionBytes is the most that the agent reads of a project's AGENTS.md files by default, or 0 for all.
	InstructionBytes int
	// Keywords is set if the agent matches a skill's triggers by itself.
	Keywords bool
	// Tools says what the agent's tool calls mean.
	Tools activity.Tools
	// Hook is zero for an agent under which "skillcue hook" does not run.
	Hook Hook
	// Off is zero for an agent that has no setting to turn a skill off.
	Off Switch

	// DefaultModel is used for an empty Options.Model.
	DefaultModel string
}

// A Switch is the setting that turns skills off by name.
type Switch struct {
	// File holds it for one project, and HomeFile for all. One of them may be empty.
	File, HomeFile string
	// Format has a %s for the items, which Separator joins. Item has a %s for a quoted name.
	Format, Item, Separator string
	// Plugins, if set, says that the setting has no effect on a plugin's skill. It names the one for a whole plugin.
	Plugins string
}

// A Setup is one load as [Profile.Settings] may change it. It starts as a copy of the
// profile and the host's options. A host's explicit option should win over a setting.
type Setup struct {
	*loader.Site

	Rules         inject.Rules // Neutralise cannot be turned off
	Catalog       inject.CatalogOptions
	ContextTokens int // 0 if the host gave none

	// These are for reading.
	Model     string
	Disabled  []string
	Untrusted bool
	Bundled   bool // the agent's own skills count
	// Getenv returns "" for all names, unless the host passed its environment.
	Getenv func(name string) string
}

// Read decodes one of the agent's settings files. A missing file gives the zero value. So does
// one that cannot be used, which is reported with its consequence, such as "the agent ignores it".
func Read[T any](setup *Setup, file parse.Node, decode func([]byte, any) error, consequence string) T {
	value, faults := reading.Settings[T](file, decode, consequence)
	setup.Diagnostics = append(setup.Diagnostics, faults...)
	return value
}

// Refuse reports a settings file or a manifest that the agent cannot use.
func (s *Setup) Refuse(file parse.Node, err error, consequence string) {
	s.Diagnostics = append(s.Diagnostics, reading.BadSettings(file, err, consequence))
}
