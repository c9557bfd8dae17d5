package cli

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// This file reads the turn that match and explain play.

func addTurnFlags(cmd *cobra.Command, q *skillcue.Question) {
	cmd.Flags().StringArrayVar(&q.Touches, "touch", nil,
		"a `PATH` that a tool read or wrote, absolute or relative to the working folder (repeatable)")
	cmd.Flags().Func("call", "a `CALL` that the model is about to make: "+callForms+" (repeatable)",
		func(written string) error {
			call, err := parseCall(written)
			q.Calls = append(q.Calls, call)
			return err
		})
}

const callForms = "'Bash(LINE)', 'Edit(PATH)', 'Read(PATH)', TOOL or 'TOOL(JSON)'"

// parseCall reads a call that is spelt like a pattern of trigger-before.
func parseCall(written string) (skillcue.ToolCall, error) {
	tool, rest, hasBrackets := strings.Cut(strings.TrimSpace(written), "(")
	argument, isClosed := strings.CutSuffix(rest, ")")
	isJSON := strings.HasPrefix(argument, "{") && json.Valid([]byte(argument))
	isOurs := slices.Contains([]string{"Bash", "Edit", "Write", "Read"}, tool)
	switch {
	case tool == "" || strings.ContainsAny(tool, " \t") || hasBrackets != isClosed:
	case isJSON || !isOurs && !hasBrackets:
		return skillcue.AgentTools().Call(tool, activity.JSONInput([]byte(argument))), nil
	case isOurs && argument != "":
		return skillcue.AgentTools().Call(tool, func(string) string { return argument }), nil
	}
	return skillcue.ToolCall{}, errors.New("write it as " + callForms)
}

// readMessage returns the arguments, or standard input if q has nothing else to play.
func readMessage(cmd *cobra.Command, args []string, q skillcue.Question, limits skill.Limits) (string, error) {
	if len(args)+len(q.Calls)+len(q.Touches) > 0 {
		return strings.Join(args, " "), nil
	}
	// One byte more than the limit lets the conversation refuse it by name.
	most := int64(limits.WithDefaults().MessageBytes) + 1
	data, err := io.ReadAll(io.LimitReader(text.NewReader(cmd.InOrStdin()), most))
	return string(data), err
}
