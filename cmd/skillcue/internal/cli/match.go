package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/protocol"
	"github.com/skillcue/skillcue/skill"
)

func newMatch() *cobra.Command {
	var q skillcue.Question
	cmd := &cobra.Command{
		Use:   "match [MESSAGE]",
		Short: "Show what a message, a tool call or a touched file fires, and the text injected",
		Long: `Show what a message, a tool call or a touched file fires, and the text injected.
With none of them, the message is read from standard input.
To learn why a skill did not fire, run skillcue explain.`,
		Example: `  skillcue match "deploy this with docker"
  skillcue match --touch db/schema.sql --touch web/app.ts
  skillcue match --call 'Bash(git tag v1)' --call 'Edit(db/new.sql)'
  git log -1 --format=%B | skillcue match`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	addTurnFlags(cmd, &q)
	flags := addLoadFlags(cmd)
	flags.addAllowCommands(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := flags.open(cmd)
		if err != nil {
			return err
		}
		q.Message, err = readMessage(cmd, args, q, flags.limits)
		if err != nil {
			return err
		}
		turn, err := playTurn(cmd.Context(), p.NewConversation(), q)
		defer p.warn(turn.Text != "", turn.Diagnostics)
		fired := func(ctx context.Context, skills *skillcue.Skills) []string {
			own, _ := playTurn(ctx, skills.NewConversation(), q)
			return lists.Map(own.Fired, func(f skillcue.Fire) string { return role(f.Skill, "") })
		}
		switch {
		case err != nil:
			return p.fail(err)
		case p.json:
			return writeJSON(p.out.Out, struct {
				*protocol.Result
				whose
			}{protocol.NewResult(turn), p.whoseAnswer(cmd.Context(), fired)})
		}
		p.printTurn(turn)
		p.whoseAnswer(cmd.Context(), fired)
		return nil
	}
	return cmd
}

// playTurn returns the results of a question's message, its calls and each touch as one.
func playTurn(ctx context.Context, conv *skillcue.Conversation, q skillcue.Question) (skillcue.Result, error) {
	turn, err := conv.Message(ctx, q.Message)
	add := func(next skillcue.Result) {
		if turn.Text == "" {
			turn.Placement = next.Placement
		} else if next.Text != "" {
			turn.Text += "\n\n"
		}
		turn.Text += next.Text
		turn.Tokens += next.Tokens
		turn.Fired, turn.Revealed = append(turn.Fired, next.Fired...), append(turn.Revealed, next.Revealed...)
		turn.Diagnostics = append(turn.Diagnostics, next.Diagnostics...)
	}
	if err == nil && len(q.Calls) > 0 {
		var hold skillcue.Hold
		hold, err = conv.Before(ctx, q.Calls...)
		add(hold.Result)
	}
	for _, path := range q.Touches {
		if err != nil {
			break
		}
		var next skillcue.Result
		next, err = conv.Touch(ctx, path)
		add(next)
	}
	return turn, err
}

func (p *project) printTurn(turn skillcue.Result) {
	if turn.Text == "" {
		p.out.Line(ui.Plain, "Nothing fired. skillcue explain takes the same arguments, and says why.")
		return
	}
	var rows [][]ui.Cell
	for _, f := range turn.Fired {
		by := "keyword"
		switch {
		case f.Invoked:
			by = "typed"
		case f.Held:
			by = "before"
		case f.Skill.Kind == skill.Path:
			by = "path"
		}
		rows = append(rows, []ui.Cell{
			ui.Good.Cell("fired"), ui.Strong.Cell(f.Name), {Text: fmt.Sprintf("%s %q", by, f.Trigger)},
			ui.Plain.Number(ui.Count(f.Tokens, "token")), ui.Faint.Cell(p.short(f.Skill.Source)),
		})
	}
	p.out.Table(nil, rows)
	if len(turn.Revealed) > 0 {
		p.out.Line(ui.Good, "revealed  "+strings.Join(turn.Revealed, ", "))
	}
	p.out.Printf("\n")
	p.out.Block(turn.Text)
}
