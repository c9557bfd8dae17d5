package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/gitsource"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/protocol"
	"github.com/skillcue/skillcue/skill"
)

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
	f := addSomeLoadFlags(cmd, "profile", "workdir", "home", "skills", "plugin", "skills-git", "model", "managed",
		"workspace", "disabled", "selected", "delivery", "trigger-scope", "context-tokens", "budget", "templates",
		"allow-outside-links", "limit")
	f.addFormat(cmd, formats...)
	return f
}

// addSomeLoadFlags is addLoadFlags for a command on which only the named ones have an effect.
func addSomeLoadFlags(cmd *cobra.Command, names ...string) *loadFlags {
	f := &loadFlags{format: "text"}
	cmd.Flags().SortFlags = false
	for _, name := range names {
		f.add(cmd, name)
		cobra.CheckErr(cmd.Flags().SetAnnotation(name, sharedFlag, []string{}))
		if strings.Contains(cmd.Flags().Lookup(name).Usage, "`DIR`") {
			cobra.CheckErr(cmd.MarkFlagDirname(name))
		}
	}
	return f
}

func (f *loadFlags) add(cmd *cobra.Command, name string) {
	switch flags := cmd.Flags(); name {
	case "profile":
		addProfile(cmd, choice{value: &f.profile, given: &f.profiles}, "whose rules apply")
	case "workdir":
		flags.StringVar(&f.workdir, name, "", "the project's `DIR` (default: the current folder)")
	case "home":
		flags.StringVar(&f.home, name, "", "the user's home `DIR` (default: yours)")
	case "skills":
		flags.StringArrayVar(&f.skills, name, nil, "an extra skills `DIR`, of the lowest precedence (repeatable)")
	case "plugin":
		flags.StringArrayVar(&f.plugins, name, nil, "the `DIR` of a plugin or a marketplace (repeatable)")
	case "skills-git":
		flags.StringArrayVar(&f.git, name, nil,
			"fetch the skills folder or the plugins of the git repository at `URL[#REF]` (repeatable)")
	case "model":
		flags.StringVar(&f.model, name, "", "the model's `NAME`, which decides whether CLAUDE.md and GEMINI.md apply")
	case "managed":
		flags.StringVar(&f.managed, name, "", "the enterprise skills `DIR`")
	case "workspace":
		flags.StringArrayVar(&f.workspaces, name, nil, "a further project `DIR` (repeatable)")
	case "disabled":
		flags.StringSliceVar(&f.disabled, name, nil, "leave out the skills with these `NAMES`")
	case "selected":
		flags.StringSliceVar(&f.selected, name, nil, "use only the skills with these `IDS`, such as workspace-1/deploy")
	case "delivery":
		addChoice(cmd, &f.delivery, name, "how on-demand skills reach the model",
			string(inject.OnDemand), string(inject.Inline))
	case "trigger-scope":
		addChoice(cmd, &f.scope, name, "whether keywords count in URLs and code, for skills that do not say",
			"all", "prose")
	case "context-tokens":
		flags.IntVar(&f.contextTokens, name, 0, "the model's window, `N` tokens (default 200000)")
	case "budget":
		flags.StringVar(&f.budget, name, "", "the catalog's `BUDGET`: a share of the window, such as 2%, or a size")
	case "templates":
		flags.StringVar(&f.templates, name, "", "a `DIR` of templates that override the built-in ones")
	case "allow-outside-links":
		flags.BoolVar(&f.allowOutside, name, false, "let a project's links, imports and settings read private files")
	case "limit":
		addLimits(cmd, &f.limits)
	}
}

func (f *loadFlags) addFormat(cmd *cobra.Command, more ...string) {
	addChoice(cmd, &f.format, "format", "the output's format", append([]string{"text", "json"}, more...)...)
}

func (f *loadFlags) addAllowCommands(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.allowCommands, "allow-commands", false, "run the inline commands of an invoked skill")
}

func (f *loadFlags) addAgents(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.agents, "agents", nil,
		"the `NAMES` of the agents in use (default: those of the last sync, or those whose files the project has)")
	complete(cmd, "agents", cobra.FixedCompletions(builtInNames()[1:], cobra.ShellCompDirectiveNoFileComp))
}

// namedAgents returns the agents that the flags or else the settings name, or nil. It comes after options.
func (f *loadFlags) namedAgents() ([]skillcue.Profile, error) {
	isAgent := func(name string) bool { return name != skillcue.Universal().Name }
	names := slices.Concat(f.agents, lists.Keep(f.profiles, isAgent))
	if len(names) == 0 {
		names = f.config.Agents
	}
	return config.Agents(names)
}

// agentsInUse is namedAgents, or else those of the last sync. Nil leaves the choice to the project's files.
func (f *loadFlags) agentsInUse(project string) ([]skillcue.Profile, error) {
	agents, err := f.namedAgents()
	if agents != nil || err != nil {
		return agents, err
	}
	last, err := syncfile.Read(project)
	if err != nil {
		return nil, err
	}
	return config.Agents(last.Agents)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// options lays the flags over the project's .skillcue.yaml. It fetches what --skills-git names.
func (f *loadFlags) options(cmd *cobra.Command) (skillcue.Options, error) {
	for _, dir := range []string{f.workdir, f.home, f.managed, f.templates} {
		if dir != "" && !isFolder(dir) {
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
	merged.Disabled = orSetting(cmd, "disabled", f.disabled, merged.Disabled)
	opts, err := merged.Options()
	if err != nil {
		return opts, err
	}
	if f.profile == "" {
		// The repository chose the profile, and may not loosen its own limits by that.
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
	takesPlugins := func(p loader.Pass) bool { return slices.Contains(p.Levels, loader.Plugins) }
	if checkout.Plugin != "" && (checkout.Dir == "" || slices.ContainsFunc(opts.Profile.Layout.Passes, takesPlugins)) {
		opts.Plugins = append(opts.Plugins, skillcue.Source{Path: checkout.Plugin})
		return
	}
	opts.Sources = append(opts.Sources, skillcue.Source{Path: checkout.Dir})
}
