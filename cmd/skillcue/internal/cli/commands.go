package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A commandGroup is a section of the help.
type commandGroup struct {
	title    string
	commands []command
}

type command struct {
	name  string
	build func() *cobra.Command
}

var commandGroups = []commandGroup{
	{"Write a skill, and see what it does", []command{
		{"new", newNew}, {"list", newList}, {"match", newMatch}, {"explain", newExplain}, {"prompt", newPrompt},
		{"invoke", newInvoke},
	}},
	{"Audit and mend a repository", []command{
		{"compare", newCompare}, {"lint", newLint}, {"sync", newSync}, {"migrate", newMigrate},
	}},
	{"Evaluate on recorded messages", []command{{"replay", newReplay}, {"suggest", newSuggest}}},
	{"Bring skills to an agent", []command{
		{"hook", newHook}, {"mcp", newMCP}, {"serve", newServe}, {"conformance", newConformance},
	}},
}

// addCommands adds the command that args start with, or all of them if there is none.
// To build the others would be a fifth of a hook's time.
func addCommands(root *cobra.Command, args []string) {
	isNamed := func(c command) bool { return len(args) > 0 && c.name == args[0] }
	for _, group := range commandGroups {
		if at := slices.IndexFunc(group.commands, isNamed); at >= 0 {
			root.AddCommand(group.commands[at].build())
			return
		}
	}
	cobra.EnableCommandSorting = false
	for _, group := range commandGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, c := range group.commands {
			cmd := c.build()
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
}

// sharedFlag is the annotation of the flags that say which skills to load.
const sharedFlag = "shared"

// showOwnFlagsFirst parts the list of flags in every help text in two.
func showOwnFlagsFirst(root *cobra.Command) {
	cobra.AddTemplateFunc("ownThenShared", ownThenShared)
	usage := strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "ownThenShared .LocalFlags", 1)
	root.SetUsageTemplate(usage)
}

func ownThenShared(flags *pflag.FlagSet) string {
	var own, shared pflag.FlagSet
	flags.VisitAll(func(f *pflag.Flag) {
		if _, isShared := f.Annotations[sharedFlag]; isShared {
			shared.AddFlag(f)
		} else {
			own.AddFlag(f)
		}
	})
	if !shared.HasFlags() {
		return own.FlagUsages()
	}
	return own.FlagUsages() + "\nShared flags, which say what to load:\n" + shared.FlagUsages()
}
