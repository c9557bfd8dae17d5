package skillcue

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

// Options configure [Open]. The zero value reads the current folder and the
// user's home under the universal profile. Relative paths start at the current folder.
type Options struct {
	Profile Profile // Universal if zero

	Workdir string // the project; the current folder if empty
	// Files, if set, is the project, and Workdir is the absolute path at which the model sees it, such as
	// "/workspace". Every other path is then one of Files: no disk, home or environment is read, and git is not run.
	Files fs.FS
	// Home is the user's home folder, by default the current user's. Managed is the
	// enterprise skills folder, by default none. Neither needs to exist.
	Home, Managed string
	// NoHome reads no home folder, as a server that acts for other people needs.
	NoHome bool
	// Getenv, such as os.Getenv, lets a profile honour the variables that move its
	// agent's home folder. Without it, an agent's home is found only through Home.
	Getenv func(name string) string
	// Untrusted says that the user has not trusted the project, for agents that ask.
	Untrusted bool
	// Bundled counts the skills that come with the profile's agent, as a real user has them. They
	// take names and a part of the catalog's budget, but are in no result.
	Bundled bool
	// Workspaces are further project folders, which may be on other machines.
	Workspaces []Source
	// Sources are extra skills folders, of lower precedence than all the above.
	Sources []Source
	// Plugins are plugins or marketplaces, after Sources. The profiles universal,
	// claude-code and openhands read them.
	Plugins []Source
	// OnlySources reads neither the working folder, nor home, nor Managed.
	OnlySources bool
	// Builtin and Skills are skills built in code. Builtin ones come before all
	// files, and the others after. Their slices and maps must not change afterwards.
	Builtin, Skills []Skill
	Disabled        []string // names to leave out
	// Unconfined reads exactly what the profile's agent would, so a project's links, imports
	// and settings may bring in private files. Leave it off for a repository that you do not trust.
	Unconfined bool
	// AllowOutsideLinks reads what Unconfined does, and also the imports from outside the
	// project that an agent reads only with its user's approval.
	AllowOutsideLinks bool
	// Cache, if set, lets several opens of the same files read each once. A reload does not use it.
	Cache *loader.Cache

	// Model is the model's name. It decides whether CLAUDE.md and GEMINI.md apply.
	Model string
	// ContextTokens is the model's window, for the catalog's budget; 200,000 if zero.
	ContextTokens int
	Catalog       CatalogOptions
	// TurnTokens caps what the triggers of one call inject. A skill that does not fit is offered
	// by name. Zero keeps the profile's cap, and a negative number lifts it.
	TurnTokens int
	// Selection is that of each new conversation.
	Selection Selection
	// StablePrompt keeps a conversation's system prompt to the skills of its first
	// System call. Skills that a reload adds then arrive with the next Message. A
	// conversation with a list of selected ids always behaves so.
	StablePrompt bool
	// HostPromptBytes is what the host's own sections take of a profile's limit on the system prompt.
	HostPromptBytes int
	// Templates holds templates that override the built-in ones, by file name.
	Templates fs.FS
	// Tools says which of the host's own tools read, write or run a shell line; see [Skills.ToolCall].
	Tools activity.Tools

	// TriggerScope is the scope of the skills that declare none.
	TriggerScope trigger.Scope
	// RegexpMatcher matches keywords with the lookaround regular expression that
	// defines the rule. The default index gives the same answers, much faster.
	RegexpMatcher bool

	// AllowCommands runs the inline commands of an invoked skill on this machine.
	// RunCommand runs them in the host's own way, and implies AllowCommands.
	AllowCommands bool
	RunCommand    inject.CommandRunner
	// Variables are filled in as ${NAME} on invocation, such as CLAUDE_SESSION_ID.
	Variables map[string]string
	Limits    Limits

	// Observe is told of each skill that fired, was invoked, refused or cut, and of all other text added.
	// It, CountTokens and Now may be called from many goroutines at once.
	Observe func(Event)
	// CountTokens replaces the estimate of four bytes a token in results and events.
	// Budgets keep their profile's unit. It must not call a conversation.
	CountTokens func(text string) int
	// Now is the clock; time.Now if nil.
	Now func() time.Time
	// CacheTTL is how long a prompt cache stays warm; 30 minutes if zero.
	CacheTTL time.Duration
}

func (o Options) withDefaults() (Options, error) {
	if o.Profile.Name == "" {
		if o.Profile.Layout.Passes != nil || o.Profile.Rules.Catalog != nil {
			return o, errors.New("the profile has no name")
		}
		o.Profile = Universal()
	}
	if err := o.checkFiles(); err != nil {
		return o, err
	}
	if o.NoHome {
		o.Home = ""
	} else if o.Home == "" && o.Files == nil {
		o.Home, _ = os.UserHomeDir() // a user with no home has no personal skills
	}
	o.Workdir, o.Model = cmp.Or(o.Workdir, "."), cmp.Or(o.Model, o.Profile.DefaultModel)
	if o.Getenv == nil {
		o.Getenv = func(string) string { return "" }
	}
	o.Workspaces, o.Sources = slices.Clone(o.Workspaces), slices.Clone(o.Sources)
	o.Plugins = slices.Clone(o.Plugins)
	paths := []*string{&o.Workdir, &o.Home, &o.Managed}
	for _, sources := range [][]Source{o.Workspaces, o.Sources, o.Plugins} {
		for i := range sources {
			if sources[i].FS == nil {
				paths = append(paths, &sources[i].Path)
			}
		}
	}
	for _, path := range paths {
		if *path == "" {
			continue
		}
		if o.Files != nil && !filepath.IsAbs(*path) {
			*path = filepath.Join(o.Workdir, *path)
		}
		abs, err := filepath.Abs(*path)
		if err != nil {
			return o, fmt.Errorf("folder %s: %w", *path, err)
		}
		*path = abs
	}
	if o.Files == nil {
		o.Workdir = git.Anchor(o.Workdir)
	}
	return o, o.Tools.Check()
}

func (o Options) checkFiles() error {
	switch {
	case o.Files == nil:
	case !filepath.IsAbs(o.Workdir):
		return fmt.Errorf("with files, the working folder must be absolute, such as /workspace, and not %q", o.Workdir)
	case o.AllowCommands && o.RunCommand == nil:
		return errors.New("with files, commands cannot run on this machine; give RunCommand, or do not allow commands")
	case o.Cache != nil:
		return errors.New("files cannot be used with a cache, nor by lint or audit, which read a project on disk")
	}
	return nil
}

func (o Options) loaderConfig() loader.Config {
	return loader.Config{
		Workdir: o.Workdir, Home: o.Home, Managed: o.Managed, Workspaces: o.Workspaces,
		Builtin: slices.Clone(o.Builtin), Code: slices.Clone(o.Skills), Disabled: slices.Clone(o.Disabled),
		Extras: o.Sources, Plugins: o.Plugins, OnlySources: o.OnlySources, Limits: o.Limits, Cache: o.Cache,
		Unconfined: o.Unconfined, AllowOutsideLinks: o.AllowOutsideLinks,
	}
}

func (o Options) injectConfig() (inject.Config, error) {
	set, err := templates.NewWithWording(o.Profile.Wording, o.Templates)
	if o.AllowCommands && o.RunCommand == nil {
		o.RunCommand = inject.RunLocally
	}
	return inject.Config{
		Profile: o.Profile.Name, Rules: o.Profile.Rules, Templates: set,
		Workdir: o.Workdir, Model: o.Model, FamilyOf: legacy.Family, ManyWorkspaces: len(o.Workspaces) > 0,
		ContextTokens: o.ContextTokens, TurnTokens: o.TurnTokens, Catalog: o.Catalog, Selection: o.Selection,
		StablePrompt: o.StablePrompt, HostPromptBytes: o.HostPromptBytes,
		TriggerScope: o.TriggerScope, RegexpMatcher: o.RegexpMatcher,
		Variables: maps.Clone(o.Variables), RunCommand: o.RunCommand, Limits: o.Limits,
		Observe: o.Observe, CountTokens: o.CountTokens, Now: o.Now, CacheTTL: o.CacheTTL,
	}, err
}
