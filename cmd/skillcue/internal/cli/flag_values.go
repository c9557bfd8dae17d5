package cli

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/lists"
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

func (c choice) add(cmd *cobra.Command, name, usage string) {
	cmd.Flags().Var(c, name, usage)
	complete(cmd, name, cobra.FixedCompletions(c.allowed, cobra.ShellCompDirectiveNoFileComp))
}

func complete(cmd *cobra.Command, flag string, values cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, values))
}

// orSetting returns the flag's value if the command line has the flag, and else the setting.
func orSetting[T any](cmd *cobra.Command, flag string, value, setting T) T {
	if cmd.Flags().Changed(flag) {
		return value
	}
	return setting
}

// addChoice adds a flag with completion. Its default is what value holds.
func addChoice(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	choice{value: value, allowed: allowed}.add(cmd, name, usage)
}

func profileNames(profiles []skillcue.Profile) []string {
	return lists.Map(profiles, func(p skillcue.Profile) string { return p.Name })
}

var builtInNames = sync.OnceValue(func() []string { return profileNames(skillcue.Profiles()) })

func addProfile(cmd *cobra.Command, flag choice, usage string) {
	flag.allowed = builtInNames()
	flag.add(cmd, "profile", usage+": `NAME` is "+strings.Join(flag.allowed, ", "))
}

// limitFlag is --limit NAME=N.
type limitFlag struct{ *skill.Limits }

func (limitFlag) String() string { return "" }
func (limitFlag) Type() string   { return "NAME=N" }

func addLimits(cmd *cobra.Command, limits *skill.Limits) {
	cmd.Flags().Var(limitFlag{limits}, "limit", "change a limit, such as file-bytes=8000000 (repeatable)")
}
