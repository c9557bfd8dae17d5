package cli

import (
	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/protocol"
)

func newServe() *cobra.Command {
	var server protocol.Server
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Speak the line protocol on standard input and output",
		Long: `Speak the line protocol: one JSON request a line on standard input, and one reply
a line on standard output. Every option comes with the open request; see docs/protocol.md.`,
		Example: `  printf '%s\n' '{"op":"open"}' '{"op":"message","text":"use docker"}' | skillcue serve`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return server.Serve(cmd.Context(), cmd.InOrStdin(), ui.Strict(cmd.OutOrStdout()))
		},
	}
	addLimits(cmd, &server.Limits)
	return cmd
}
