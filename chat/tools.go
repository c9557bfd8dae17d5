package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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

// Run answers any call of the model's. It holds the call if a skill must come first, serves the chat's
// own tools, and otherwise runs host and appends the path rules. A tool's error becomes the result,
// so that the model can correct its call. The calls of one answer may run at the same time.
func (c *Chat) Run(ctx context.Context, call Call, host func(context.Context, Call) (string, error)) (string, error) {
	result, err := c.Before(ctx, call)
	if result != "" || err != nil {
		return result, err
	}
	ours, _ := c.Tools(nil) // it fails only for a name that is taken
	at := slices.IndexFunc(ours, func(tool Tool) bool { return tool.Name == call.Tool })
	if at >= 0 {
		result, _, err = ours[at].Run(ctx, []byte(call.Input))
	} else {
		result, err = host(ctx, call)
	}
	if err != nil {
		return "Error: " + err.Error(), ctx.Err()
	}
	rules, err := c.Touch(ctx, call)
	return strings.Join(append([]string{result}, rules...), "\n\n"), err
}

func (c *Chat) invoke(ctx context.Context, input []byte) (result, own string, err error) {
	call, err := c.conv.ParseCall(input)
	if err != nil {
		return "", "", err
	}
	_ = c.forAnswer(func(*entry) error { return nil }) // so that the invocation is taken back with its answer
	// A skill's commands may take seconds, so the chat is not locked meanwhile.
	inv, err := c.conv.Invoke(ctx, call)
	if err != nil {
		return "", "", err
	}
	if inv.Placement == skillcue.InOwnMessage {
		own = inv.Text
	}
	return inv.ToolResult, own, c.forAnswer(func(answer *entry) error {
		c.found = inv.Diagnostics
		if !inv.Repeated && inv.Text != "" {
			answer.add(inv.Text, inv.Placement)
			answer.Added[len(answer.Added)-1].Invoked = []skillcue.ID{inv.Skill.Key}
		}
		return nil
	})
}

// Touch returns the texts to append to the result of a call, for an adapter that
// cannot wait for the next Sync. The result's [Message].Holds must show them.
func (c *Chat) Touch(ctx context.Context, call Call) (texts []string, err error) {
	files := c.files(call)
	if len(files) == 0 {
		return nil, nil
	}
	err = c.forAnswer(func(answer *entry) (err error) {
		texts, err = c.touch(ctx, files, answer)
		return err
	})
	return texts, err
}

func (c *Chat) touch(ctx context.Context, files []file, e *entry) (texts []string, err error) {
	for _, f := range files {
		result, err := c.conv.TouchBy(ctx, f.access, f.path)
		if _, refused := errors.AsType[*skillcue.Error](err); refused {
			continue // the model wrote something that is no file's path
		}
		if err != nil {
			return texts, err
		}
		c.keep(e, result)
		if result.Text != "" {
			texts, e.Added[len(e.Added)-1].Path = append(texts, result.Text), f.path
		}
	}
	return texts, nil
}
