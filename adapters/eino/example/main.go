// Command example runs two turns of an eino agent with the skills of a project, and
// prints what its scripted model is sent. It needs no key. From the repository's root:
//
//	go run ./adapters/eino/example
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/eino"
)

func main() {
	llm := newScript()
	if err := run(context.Background(), skillcue.Options{Workdir: "examples/project"}, llm); err != nil {
		log.Fatal(err)
	}
	for _, m := range llm.lastInput {
		fmt.Printf("── %s\n%s\n", m.Role, m.Content)
	}
}

func run(ctx context.Context, opts skillcue.Options, llm model.BaseChatModel) error {
	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return err
	}
	type file struct {
		Path string `json:"path"`
	}
	read, err := utils.InferTool("read", "Reads a file.", func(_ context.Context, f file) (string, error) {
		return "(the text of " + f.Path + ")", nil
	})
	if err != nil {
		return err
	}

	chat := eino.NewChat(skills, eino.Options{})
	agent, err := adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{
		Instruction: "You are a coding agent.",
		Model:       llm,
		ToolsConfig: adk.ToolsConfig{ToolsNodeConfig: compose.ToolsNodeConfig{Tools: []tool.BaseTool{read}}},
		Handlers:    []adk.ChatModelAgentMiddleware{chat.Middleware()},
	})
	if err != nil {
		return err
	}

	runner := adk.NewRunner(ctx, adk.RunnerConfig{Agent: agent})
	var history []*schema.Message
	for _, typed := range []string{"Run the migration in docker.", "Now review it."} {
		history = append(history, schema.UserMessage(typed))
		events := runner.Run(ctx, history)
		for event, more := events.Next(); more; event, more = events.Next() {
			if event.Err != nil {
				return event.Err
			}
			history = append(history, event.Output.MessageOutput.Message)
		}
	}
	return nil
}

// A script stands in for a model. Put one of eino's chat models in its place.
type script struct {
	replies   []*schema.Message
	lastInput []*schema.Message
}

func newScript() *script {
	call := func(name, input string) *schema.Message {
		call := schema.ToolCall{ID: name, Function: schema.FunctionCall{Name: name, Arguments: input}}
		return schema.AssistantMessage("I call "+name+".", []schema.ToolCall{call})
	}
	return &script{replies: []*schema.Message{
		call("read", `{"path":"db/001_tides.sql"}`), schema.AssistantMessage("It has run.", nil),
		call("invoke_skill", `{"name":"review"}`), schema.AssistantMessage("It looks right.", nil),
	}}
}

func (s *script) Generate(_ context.Context, input []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	reply := s.replies[0]
	s.replies, s.lastInput = s.replies[1:], input
	return reply, nil
}

func (s *script) Stream(
	ctx context.Context, input []*schema.Message, _ ...model.Option,
) (*schema.StreamReader[*schema.Message], error) {
	reply, err := s.Generate(ctx, input)
	return schema.StreamReaderFromArray([]*schema.Message{reply}), err
}
