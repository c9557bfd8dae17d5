package cli

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/protocol"
)

func newServe() *cobra.Command {
	var server protocol.Server
	var withParent bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Speak the line protocol on standard input and output",
		Long: `Speak the line protocol: one JSON request a line on standard input, and one reply
a line on standard output. Every option comes with the open request; see docs/protocol.md.`,
		Example: `  printf '%s\n' '{"op":"open"}' '{"op":"message","text":"use docker"}' | skillcue serve`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithCancel(cmd.Context())
			defer cancel()
			if withParent {
				go cancelWithoutParent(ctx, cancel, os.Getppid())
			}
			return server.Serve(ctx, cmd.InOrStdin(), ui.Strict(cmd.OutOrStdout()))
		},
	}
	addLimits(cmd, &server.Limits)
	cmd.Flags().BoolVar(&withParent, "end-with-parent", false, "give up the request at hand if the parent process ends")
	return cmd
}

// cancelWithoutParent covers the time of a request, such as a skill's slow command.
// Between requests, the end of the input tells that the parent is gone.
func cancelWithoutParent(ctx context.Context, cancel func(), parent int) {
	for ctx.Err() == nil && os.Getppid() == parent {
		time.Sleep(200 * time.Millisecond)
	}
	cancel()
}
