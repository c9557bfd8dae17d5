package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
)

// restArgument is the text that a user would type after /NAME.
const restArgument = "args"

// promptOf gives a prompt an argument for each one that the skill names, and then restArgument.
func (s *server) promptOf(m inject.Member) *mcp.Prompt {
	p := &mcp.Prompt{Name: m.Name, Title: m.Skill.Title, Description: describe(m.Skill)}
	if s.skills.Profile().Rules.Invocation.Arguments == inject.NoArguments {
		return p
	}
	var named []*mcp.PromptArgument
	for _, name := range m.Skill.Arguments {
		named = append(named, &mcp.PromptArgument{Name: name})
	}
	// Arguments and inputs name the same positions.
	for _, input := range m.Skill.Inputs[min(len(named), len(m.Skill.Inputs)):] {
		named = append(named, &mcp.PromptArgument{Name: input.Name, Description: input.Description})
	}
	for _, arg := range named {
		if arg.Name == restArgument || hasArgument(p, arg.Name) {
			break // the positions from here on are typed in restArgument
		}
		p.Arguments = append(p.Arguments, arg)
	}
	p.Arguments = append(p.Arguments, &mcp.PromptArgument{
		Name: restArgument, Description: cmp.Or(m.Skill.ArgumentHint, "Further text for the skill."),
	})
	return p
}

func hasArgument(p *mcp.Prompt, name string) bool {
	return slices.ContainsFunc(p.Arguments, func(a *mcp.PromptArgument) bool { return a.Name == name })
}

func (s *server) getPrompt(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	v := s.view.Load()
	p := v.prompts[req.Params.Name]
	if p == nil {
		return nil, invalid("unknown prompt %q", req.Params.Name)
	}
	values, isFull := joinWords(p, req.Params.Arguments)
	for name := range values {
		if !hasArgument(p, name) {
			return nil, invalid("prompt %q has no argument %q", p.Name, name)
		}
	}
	invocation, err := v.conv.Invoke(ctx, skillcue.Call{Name: p.Name, Args: typed(p, values), By: skillcue.ByUser})
	if err != nil {
		return nil, invalid("%v", err)
	}
	if isFull {
		invocation.Text += fmt.Sprintf("\n\nThe client passes on %d words of the user's request at most. "+
			"Ask for the rest if it seems cut short.", maxWords)
	}
	result := &mcp.GetPromptResult{Description: p.Description}
	for _, content := range answer(invocation.Text, invocation.Diagnostics).Content {
		result.Messages = append(result.Messages, &mcp.PromptMessage{Role: "user", Content: content})
	}
	return result, nil
}

// typed returns the line that gives each named argument its own position.
// restArgument goes on from the last one that has a value.
func typed(p *mcp.Prompt, values map[string]string) string {
	var line []string
	filled := 0
	for _, arg := range p.Arguments {
		if arg.Name == restArgument {
			break
		}
		line = append(line, quote(values[arg.Name]))
		if values[arg.Name] != "" {
			filled = len(line)
		}
	}
	return strings.TrimSpace(strings.Join(append(line[:filled], values[restArgument]), " "))
}

// quote returns the text that words.Split reads as the one word value.
func quote(value string) string {
	if value != "" && strings.TrimSpace(value) == value && !strings.ContainsAny(value, " \t\n\r\v\f\"'\\") {
		return value
	}
	return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}

// invalid returns the error -32602.
func invalid(format string, args ...any) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}
