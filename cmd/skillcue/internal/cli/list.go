package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/protocol"
	"github.com/skillcue/skillcue/skill"
)

func newList() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List every skill, then what is wrong with any file",
		Long: `List every skill with its kind, triggers and tokens, then what is wrong with any file.
To see what each agent gets of them, run skillcue compare; to mend them, skillcue lint --fix.`,
		Example: `  skillcue list
  skillcue list --profile openhands --format json`,
		Args: cobra.NoArgs,
	}
	flags := addLoadFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := flags.open(cmd)
		if err != nil {
			return err
		}
		inv, err := p.List(cmd.Context())
		if err != nil {
			return err
		}
		inv.Diagnostics = slices.Concat(flags.fetched, inv.Diagnostics)
		reply := protocol.NewList(p.Skills, inv)
		if p.json {
			return writeJSON(p.out.Out, struct {
				*protocol.List
				whose
			}{reply, p.whoseAnswer(cmd.Context(), outlineList)})
		}
		p.printList(reply)
		p.whoseAnswer(cmd.Context(), outlineList)
		return nil
	}
	return cmd
}

func outlineList(ctx context.Context, skills *skillcue.Skills) []string {
	inv, _ := skills.List(ctx)
	return lists.Map(inv.Skills, func(s *skill.Skill) string { return role(s, string(s.Kind)) })
}

func (p *project) printList(list *protocol.List) {
	const triggerColumns = 40
	var rows [][]ui.Cell
	for _, s := range list.Skills {
		kind := ui.Cell{Text: string(s.Kind)}
		if !s.Available {
			kind = ui.Cell{Text: "unavailable", Style: ui.Bad}
		}
		triggers := slices.Concat(s.Triggers, s.Patterns, s.Paths, s.Before)
		rows = append(rows, []ui.Cell{
			{Text: s.Name, Style: ui.Strong}, kind,
			{Text: ui.Clip(strings.Join(triggers, ", "), triggerColumns)},
			{Text: strconv.Itoa(s.Tokens), Right: true},
			{Text: p.short(s.Source), Style: ui.Faint},
		})
	}
	if len(rows) == 0 {
		p.printSearched(p.out)
	} else {
		p.out.Table([]string{"NAME", "KIND", "TRIGGERS", "TOKENS", "SOURCE"}, rows)
	}
	if len(list.Diagnostics) > 0 {
		p.out.Printf("\n")
		p.printDiagnostics(p.out, list.Diagnostics)
	}
}
