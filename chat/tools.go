package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue"
)

// A Tool is a tool that the chat serves.
type Tool struct {
	skillcue.Tool
	// Run answers a call. Own, if not empty, belongs in a message after the result.
	// Sync delivers it unless the adapter has. A refusal is a [*skillcue.Error].
	Run func(ctx context.Context, input []byte) (result, own string, err error)
}

// Tools returns the tools to offer beside the host's, whose names are given.
func (c *Chat) Tools(taken []string) ([]Tool, error) {
	var tools []Tool
	if tool, useful := c.conv.Tool(); useful {
		tools = append(tools, Tool{tool, c.invoke})
	}
	if c.opts.FileTool {
		tools = append(tools, Tool{c.conv.FileTool(), func(ctx context.Context, input []byte) (string, string, error) {
			content, err := c.conv.ReadFile(ctx, input)
			return content, "", err
		}})
	}
	for _, tool := range tools {
		if slices.Contains(taken, tool.Name) {
			return nil, fmt.Errorf("skillcue: the agent already has a tool called %q; rename or remove it", tool.Name)
		}
	}
	return tools, nil
}

func (c *Chat) invoke(ctx context.Context, input []byte) (result, own string, err error) {
	call, err := c.conv.ParseCall(input)
	if err != nil {
		return "", "", err
	}
	// A skill's commands may take seconds, so the chat is not locked meanwhile.
	inv, err := c.conv.Invoke(ctx, call)
	if err != nil {
		return "", "", err
	}
	if inv.Placement == skillcue.InOwnMessage {
		own = inv.Text
	}
	return inv.ToolResult, own, c.update(func() error {
		if !inv.Repeated {
			c.last().Invoked = true
			c.keep(c.last(), skillcue.Result{Text: inv.Text, Placement: inv.Placement, Diagnostics: inv.Diagnostics})
		}
		return nil
	})
}

// Touch returns the texts to append to the result of a call, for an adapter that
// cannot wait for the next Sync.
func (c *Chat) Touch(ctx context.Context, call Call) (texts []string, err error) {
	paths := c.paths(call)
	if len(paths) == 0 {
		return nil, nil
	}
	err = c.forAnswer(func(answer *entry) (err error) {
		texts, err = c.touch(ctx, paths, answer)
		return err
	})
	return texts, err
}

func (c *Chat) touch(ctx context.Context, paths []string, e *entry) (texts []string, err error) {
	for _, path := range paths {
		result, err := c.conv.Touch(ctx, path)
		if _, refused := errors.AsType[*skillcue.Error](err); refused {
			continue // the model wrote something that is no file's path
		}
		if err != nil {
			return texts, err
		}
		c.keep(e, result)
		if result.Text != "" {
			texts, e.Added[len(e.Added)-1].Path = append(texts, result.Text), path
		}
	}
	return texts, nil
}
