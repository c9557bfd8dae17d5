package cli

import (
	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/mcpserver"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
)

func newMCP() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve skills to an MCP client on standard input and output",
		Long: `Serve skills to an MCP client on standard input and output: the skill tool with
the catalog, a tool that says what a message or a path fires, the user's skills as
prompts, and skill:// resources. It follows edits on disk, and writes warnings to
standard error. Inline commands stay as text unless --allow-commands is given.
See docs/mcp.md.`,
		Example: `  skillcue mcp --workdir ~/src/shop
  skillcue mcp --skills ~/team-skills --allow-commands`,
		Args: cobra.NoArgs,
	}
	flags := addLoadFlags(cmd)
	flags.addAllowCommands(cmd)
	cobra.CheckErr(cmd.Flags().MarkHidden("format")) // the output is the protocol
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		log := ui.New(cmd.ErrOrStderr())
		for _, d := range flags.fetched {
			log.Line(ui.Warn, d.String())
		}
		return mcpserver.Serve(cmd.Context(), cmd.InOrStdin(), ui.Strict(cmd.OutOrStdout()), mcpserver.Options{
			Skills: opts, Version: version(), Warn: func(text string) { log.Line(ui.Warn, text) },
		})
	}
	return cmd
}
