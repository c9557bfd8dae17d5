package eino

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
)

// tools returns the chat's tools, to offer beside the host's.
func (c *Chat) tools(ctx context.Context, hosts []tool.BaseTool) (ours []tool.BaseTool, err error) {
	var taken []string
	for _, t := range hosts {
		info, err := t.Info(ctx)
		if err != nil {
			return nil, err
		}
		taken = append(taken, info.Name)
	}
	tools, err := c.chat.Tools(taken)
	for _, t := range tools {
		ours = append(ours, chatTool{t})
	}
	return ours, err
}

type chatTool struct{ chat.Tool }

func (t chatTool) Info(context.Context) (*schema.ToolInfo, error) {
	var input jsonschema.Schema
	if err := json.Unmarshal(t.Schema, &input); err != nil {
		return nil, err
	}
	params := schema.NewParamsOneOfByJSONSchema(&input)
	return &schema.ToolInfo{Name: t.Name, Desc: t.Description, ParamsOneOf: params}, nil
}

// InvokableRun gives a refusal to the model as the result, since an error would end the run.
func (t chatTool) InvokableRun(ctx context.Context, input string, _ ...tool.Option) (string, error) {
	result, _, err := t.Run(ctx, []byte(input))
	if refusal, ok := errors.AsType[*skillcue.Error](err); ok {
		return "Error: " + refusal.Message, nil
	}
	return result, err
}
