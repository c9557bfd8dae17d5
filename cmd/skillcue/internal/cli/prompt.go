package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/protocol"
)

func newPrompt() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prompt",
		Short: "Print the system prompt's blocks: always-on skills and the catalog",
		Long: `Print the system prompt's blocks: always-on skills and the catalog. These are the
standing tokens. To see what a message adds to them, run skillcue match.`,
		Example: `  skillcue prompt --model claude-sonnet-4-5
  skillcue prompt --profile mework --delivery inline`,
		Args: cobra.NoArgs,
	}
	flags := addLoadFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := flags.open(cmd)
		if err != nil {
			return err
		}
		prompt, err := p.NewConversation().System(cmd.Context())
		defer p.warn(false, prompt.Diagnostics)
		switch {
		case err != nil:
			return p.fail(err)
		case p.json:
			return writeJSON(p.out.Out, struct {
				*protocol.System
				whose
			}{protocol.NewSystem(prompt), p.whoseAnswer(cmd.Context(), outlinePrompt)})
		}
		p.out.Block(prompt.Text)
		p.whoseAnswer(cmd.Context(), outlinePrompt)
		return nil
	}
	return cmd
}

func outlinePrompt(ctx context.Context, skills *skillcue.Skills) (files []string) {
	prompt, _ := skills.NewConversation().System(ctx)
	for _, part := range prompt.Parts {
		if part.Skill != nil {
			files = append(files, role(part.Skill, strconv.FormatBool(part.Listed)))
		}
	}
	return files
}
