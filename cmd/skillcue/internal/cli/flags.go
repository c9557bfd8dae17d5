package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/gitsource"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/protocol"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/skill"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
	given   *[]string // if set, it collects each word of a repeated flag
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.allowed, word) {
		return errors.New("use one of " + strings.Join(c.allowed, ", "))
	}
	*c.value = word
	if c.given != nil && !slices.Contains(*c.given, word) {
		*c.given = append(*c.given, word)
	}
	return nil
}

// addChoice adds a flag with completion. Its default is what value holds.
func addChoice(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(choice{value: value, allowed: allowed}, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
}

func profileNames(profiles []skillcue.Profile) (names []string) {
	for _, p := range profiles {
		names = append(names, p.Name)
	}
	return names
}

func addProfile(cmd *cobra.Command, value *string, usage string) {
	names := profileNames(skillcue.Profiles())
	addChoice(cmd, value, "profile", usage, names...)
	cmd.Flags().Lookup("profile").Usage = usage + ": `NAME` is " + strings.Join(names, ", ")
}

// limitFlag is --limit NAME=N.
type limitFlag struct{ *skill.Limits }

func (limitFlag) String() string { return "" }
func (limitFlag) Type() string   { return "NAME=N" }

func addLimits(cmd *cobra.Command, limits *skill.Limits) {
	cmd.Flags().Var(limitFlag{limits}, "limit", "change a limit, such as file-bytes=8000000 (repeatable)")
}

// loadFlags are the flags of every command that loads skills.
type loadFlags struct {
	format string

	profile, workdir, home, managed, model     string
	workspaces, skills, plugins, git, disabled []string
	scope, budget, delivery, templates         string
	selected                                   []string
	contextTokens                              int
	allowOutside, allowCommands                bool
	limits                                     skill.Limits

	// profiles holds each --profile, of which profile is the last.
	profiles, agents []string

	// config is the project's .skillcue.yaml, once options has run.
	config config.File
	// fetched holds what fetching from git had to say, once options has run.
	fetched []skill.Diagnostic
}

// addLoadFlags adds the flags. formats are those that --format takes beside text and json.
func addLoadFlags(cmd *cobra.Command, formats ...string) *loadFlags {
	f := &loadFlags{format: "text"}
	flags := cmd.Flags()
	flags.SortFlags = false
	addChoice(cmd, &f.format, "format", "the output's format", append([]string{"text", "json"}, formats...)...)
	addProfile(cmd, &f.profile, "whose rules apply")
	flags.Lookup("profile").Value = choice{&f.profile, profileNames(skillcue.Profiles()), &f.profiles}
	flags.StringVar(&f.workdir, "workdir", "", "the project's `DIR` (default: the current folder)")
	flags.StringVar(&f.home, "home", "", "the user's home `DIR` (default: yours)")
	flags.StringArrayVar(&f.skills, "skills", nil, "an extra skills `DIR`, of the lowest precedence (repeatable)")
	flags.StringArrayVar(&f.plugins, "plugin", nil, "the `DIR` of a plugin or a marketplace (repeatable)")
	flags.StringArrayVar(&f.git, "skills-git", nil, "fetch the skills folder or the plugins of the git repository at `URL[#REF]` (repeatable)")
	flags.StringVar(&f.model, "model", "", "the model's `NAME`, which decides whether CLAUDE.md and GEMINI.md apply")
	flags.StringVar(&f.managed, "managed", "", "the enterprise skills `DIR`")
	flags.StringArrayVar(&f.workspaces, "workspace", nil, "a further project `DIR` (repeatable)")
	flags.StringSliceVar(&f.disabled, "disabled", nil, "leave out the skills with these `NAMES`")
	flags.StringSliceVar(&f.selected, "selected", nil, "use only the skills with these `IDS`, such as workspace-1/deploy")
	addChoice(cmd, &f.delivery, "delivery", "how on-demand skills reach the model", string(inject.OnDemand), string(inject.Inline))
	addChoice(cmd, &f.scope, "trigger-scope", "whether keywords count in URLs and code, for skills that do not say", "all", "prose")
	flags.IntVar(&f.contextTokens, "context-tokens", 0, "the model's window, `N` tokens (default 200000)")
	flags.StringVar(&f.budget, "budget", "", "the catalog's `BUDGET`: a share of the window, such as 2%, or a size")
	flags.StringVar(&f.templates, "templates", "", "a `DIR` of templates that override the built-in ones")
	flags.BoolVar(&f.allowOutside, "allow-outside-links", false, "follow a project's links and imports out of the project")
	addLimits(cmd, &f.limits)
	for _, name := range []string{"workdir", "home", "skills", "plugin", "managed", "workspace", "templates"} {
		cobra.CheckErr(cmd.MarkFlagDirname(name))
	}
	return f
}

func (f *loadFlags) addAllowCommands(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.allowCommands, "allow-commands", false, "run the inline commands of an invoked skill")
}

func (f *loadFlags) addAgents(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.agents, "agents", nil, "the `NAMES` of the agents in use (default: those that the project's files are named for)")
	names := profileNames(skillcue.Profiles()[1:])
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("agents", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)))
}

// namedAgents returns the agents that the flags or else the settings name, or nil. It comes after options.
func (f *loadFlags) namedAgents() ([]skillcue.Profile, error) {
	names := slices.Concat(f.agents, slices.DeleteFunc(slices.Clone(f.profiles), func(name string) bool { return name == skillcue.Universal().Name }))
	if len(names) == 0 {
		names = f.config.Agents
	}
	return config.Agents(names)
}

// options lays the flags over the project's .skillcue.yaml. It fetches what --skills-git names.
func (f *loadFlags) options(cmd *cobra.Command) (skillcue.Options, error) {
	for _, dir := range []string{f.workdir, f.home, f.managed, f.templates} {
		if info, err := os.Stat(dir); dir != "" && (err != nil || !info.IsDir()) {
			return skillcue.Options{}, fmt.Errorf("there is no folder %s", dir)
		}
	}
	workdir, err := filepath.Abs(f.workdir)
	if err != nil {
		return skillcue.Options{}, err
	}
	f.config, err = config.Find(workdir)
	if err != nil {
		return skillcue.Options{}, err
	}
	merged := f.config
	merged.Profile, merged.TriggerScope = cmp.Or(f.profile, merged.Profile), cmp.Or(f.scope, merged.TriggerScope)
	merged.ContextTokens, merged.Budget = cmp.Or(f.contextTokens, merged.ContextTokens), cmp.Or(f.budget, merged.Budget)
	if cmd.Flags().Changed("disabled") {
		merged.Disabled = f.disabled
	}
	opts, err := merged.Options()
	if err != nil {
		return opts, err
	}
	if f.profile == "" {
		// The repository chose the profile, and may not loosen its own limits by that.
		opts.Profile.Layout.Confine = true
		opts.Profile.Rules.Neutralise = true
	}
	opts.Workdir, opts.Home, opts.Managed, opts.Model = workdir, f.home, f.managed, f.model
	if f.home == "" {
		opts.Getenv = os.Getenv // an agent's own variables, such as CODEX_HOME, move its home
	}
	opts.Workspaces, opts.Sources = protocol.Folders(f.workspaces), append(protocol.Folders(f.skills), opts.Sources...)
	opts.Plugins = append(protocol.Folders(f.plugins), opts.Plugins...)
	opts.AllowOutsideLinks, opts.AllowCommands, opts.Limits = f.allowOutside, f.allowCommands, f.limits
	opts.Selection.Delivery = inject.Delivery(f.delivery)
	if cmd.Flags().Changed("selected") {
		opts.Selection.IDs = []skill.ID{}
	}
	for _, id := range f.selected {
		opts.Selection.IDs = append(opts.Selection.IDs, skill.ID(id))
	}
	if f.templates != "" {
		opts.Templates = os.DirFS(f.templates)
	}
	f.fetched = nil
	for _, spec := range f.git {
		checkout, err := gitsource.Fetch(cmd.Context(), spec, gitsource.Options{})
		if err != nil {
			return opts, err
		}
		f.fetched = append(f.fetched, checkout.Diagnostics...)
		addCheckout(&opts, checkout)
	}
	return opts, nil
}

// addCheckout reads a repository as a plugin if it is one and the profile takes plugins.
func addCheckout(opts *skillcue.Options, checkout gitsource.Checkout) {
	takesPlugins := slices.ContainsFunc(opts.Profile.Layout.Passes, func(p loader.Pass) bool { return slices.Contains(p.Levels, loader.Plugins) })
	if checkout.Plugin != "" && (takesPlugins || checkout.Dir == "") {
		opts.Plugins = append(opts.Plugins, skillcue.Source{Path: checkout.Plugin})
		return
	}
	opts.Sources = append(opts.Sources, skillcue.Source{Path: checkout.Dir})
}
