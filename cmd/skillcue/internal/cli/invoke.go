package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/protocol"
)

func newInvoke() *cobra.Command {
	by := string(skillcue.ByModel)
	cmd := &cobra.Command{
		Use:   "invoke NAME [ARGS]...",
		Short: "Print what the skill tool returns",
		Long: `Print what the skill tool returns.
One ARGS is taken as if it had been typed after /NAME. Of several, each is one argument.
Inline commands stay as text unless --allow-commands is given.`,
		Example: `  skillcue invoke release 1.4.0
  skillcue invoke review "two words" third --by user --allow-commands`,
		Args: cobra.MinimumNArgs(1),
	}
	addChoice(cmd, &by, "by", "who asks", string(skillcue.ByModel), string(skillcue.ByUser))
	flags := addLoadFlags(cmd)
	flags.addAllowCommands(cmd)
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, start string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return flags.completeSkills(cmd, args, start)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := flags.open(cmd)
		if err != nil {
			return err
		}
		call := skillcue.Call{Name: args[0], Args: typed(args[1:]), By: inject.Caller(by)}
		invocation, err := p.NewConversation().Invoke(cmd.Context(), call)
		defer p.warn(false, invocation.Diagnostics)
		switch {
		case err != nil:
			return p.fail(err)
		case p.json:
			return writeJSON(p.out.Out, protocol.NewInvocation(invocation))
		}
		p.out.Block(invocation.Text)
		return nil
	}
	return cmd
}

// typed joins arguments so that they split back into the same ones.
func typed(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	return commandLine(args, " \t\n'\"")
}

// commandLine joins words, and quotes each that is empty or holds a special character.
func commandLine(words []string, special string) string {
	return strings.Join(lists.Map(words, func(word string) string {
		if word == "" || strings.ContainsAny(word, special) {
			return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		return word
	}), " ")
}
