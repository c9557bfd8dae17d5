package main

import (
	"context"
	"encoding/json"
	"io/fs"

	"github.com/skillcue/skillcue"
)

func readTool() skillcue.Tool {
	return skillcue.Tool{
		Name:        "read",
		Description: "Reads a file of the project.",
		Schema:      []byte(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`),
	}
}

// call serves a tool call. A mistake of the model's is a result, not an error.
func (a *agent) call(ctx context.Context, name string, input []byte) (string, error) {
	switch skillTool, _ := a.conv.Tool(); name {
	case skillTool.Name:
		call, err := a.conv.ParseCall(input)
		if err != nil {
			return "", err
		}
		invoked, err := a.conv.Invoke(ctx, call)
		return invoked.ToolResult, err
	case readTool().Name:
		path, content, problem := a.read(input)
		if problem != "" {
			return problem, nil
		}
		rules, err := a.conv.Touch(ctx, path)
		return join(content, rules.Text), err
	default:
		return "There is no tool called " + name + ".", nil
	}
}

func (a *agent) read(input []byte) (path, content, problem string) {
	var args struct {
		Path string `json:"path"`
	}
	if err := json.Unmarshal(input, &args); err != nil {
		return "", "", err.Error()
	}
	data, err := fs.ReadFile(a.files, args.Path)
	if err != nil {
		return "", "", err.Error()
	}
	return args.Path, string(data), ""
}
