package openai

import (
	"context"
	"encoding/json"

	sdk "github.com/openai/openai-go/v3"
	"github.com/tidwall/gjson"
)

// An opening is what every request gets before its messages.
type opening struct {
	system    []string
	functions []sdk.FunctionDefinitionParam
}

// open starts a request to a model. Hosts is the list of the host's tools, in either API's form.
func (c *Chat) open(ctx context.Context, model string, hosts gjson.Result) (o opening, err error) {
	o.system, err = c.chat.System(ctx)
	if err != nil {
		return o, err
	}
	c.Conversation().Sent(model)
	var taken []string
	for _, tool := range hosts.Array() {
		taken = append(taken, tool.Get("name").Str, tool.Get("function.name").Str, tool.Get("custom.name").Str)
	}
	tools, err := c.chat.Tools(taken)
	for _, tool := range tools {
		f := sdk.FunctionDefinitionParam{Name: tool.Name, Description: sdk.String(tool.Description)}
		if err := json.Unmarshal(tool.Schema, &f.Parameters); err != nil {
			return o, err
		}
		o.functions = append(o.functions, f)
	}
	return o, err
}
