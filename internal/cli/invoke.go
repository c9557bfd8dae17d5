package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/protocol"
)

func newInvoke() *cobra.Command {
	by := string(skillcue.ByModel)
	cmd := &cobra.Command{
		Use:   "invoke NAME [ARGS]...",
		Short: "Print what the skill tool returns",
		Long: `Print what the skill tool returns.
ARGS are joined by spaces, and then split as if they had been typed after /NAME.
Inline commands stay as text unless --allow-commands is given.`,
		Example: `  skillcue invoke release 1.4.0
  skillcue invoke review '"two words" third' --by user --allow-commands`,
		Args: cobra.MinimumNArgs(1),
	}
	addChoice(cmd, &by, "by", "who asks", string(skillcue.ByModel), string(skillcue.ByUser))
	flags := addLoadFlags(cmd)
	flags.addAllowCommands(cmd)
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return flags.completeSkills(cmd, args, typed)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := flags.open(cmd)
		if err != nil {
			return err
		}
		call := skillcue.Call{Name: args[0], Args: strings.Join(args[1:], " "), By: inject.Caller(by)}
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
