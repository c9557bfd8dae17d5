package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
)

func readTool() skillcue.Tool {
	return skillcue.Tool{
		Name:        "read",
		Description: "Reads a file of the project.",
		Schema:      []byte(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`),
	}
}

// read serves the host's only tool. The model is shown an error as the result.
func (a *agent) read(_ context.Context, call chat.Call) (string, error) {
	if call.Tool != readTool().Name {
		return "", fmt.Errorf("there is no tool called %s", call.Tool)
	}
	var args struct {
		Path string `json:"path"`
	}
	if err := json.Unmarshal([]byte(call.Input), &args); err != nil {
		return "", err
	}
	data, err := fs.ReadFile(a.files, args.Path)
	return string(data), err
}
