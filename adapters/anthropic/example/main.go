// Command example runs two turns of the SDK's tool runner with the skills of a project,
// against a scripted API on this machine, and prints the conversation. It needs no key.
// From the repository's root:
//
//	go run ./adapters/anthropic/example
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/toolrunner"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/anthropic"
)

func main() {
	if err := run(context.Background(), skillcue.Options{Workdir: "examples/project"}, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, opts skillcue.Options, out io.Writer) error {
	// For the real API, use sdk.NewClient() and a real model's name.
	server := httptest.NewServer(scriptedAPI())
	defer server.Close()
	client := sdk.NewClient(option.WithoutEnvironmentDefaults(), option.WithBaseURL(server.URL),
		option.WithAPIKey("none"))

	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return err
	}
	type file struct {
		Path string `json:"path"`
	}
	type result = sdk.BetaToolResultBlockParamContentUnion
	read, err := toolrunner.NewBetaToolFromJSONSchema("read", "Reads a file.",
		func(_ context.Context, f file) (result, error) {
			return result{OfText: &sdk.BetaTextBlockParam{Text: "(the text of " + f.Path + ")"}}, nil
		})
	if err != nil {
		return err
	}

	chat := anthropic.NewChat(skills, anthropic.Options{})
	params := sdk.BetaToolRunnerParams{
		BetaMessageNewParams: sdk.BetaMessageNewParams{Model: "scripted", MaxTokens: 1024},
	}
	var runner *anthropic.Runner
	for _, typed := range []string{"Run the migration in docker.", "Now review it."} {
		params.Messages = append(params.Messages, sdk.NewBetaUserMessage(sdk.NewBetaTextBlock(typed)))
		runner, err = chat.NewToolRunner(ctx, &client.Beta.Messages, []sdk.BetaTool{read}, params)
		if err != nil {
			return err
		}
		if _, err := runner.RunToCompletion(ctx); err != nil {
			return err
		}
		params.Messages = runner.Messages()
	}
	show(out, runner.Params)
	return nil
}

func scriptedAPI() http.HandlerFunc {
	const (
		call = `"stop_reason":"tool_use","content":[{"type":"tool_use","id":%[1]q,"name":%[1]q,"input":%s}]`
		text = `"stop_reason":"end_turn","content":[{"type":"text","text":%q}]`
	)
	replies := []string{
		fmt.Sprintf(call, "read", `{"path":"db/001_tides.sql"}`), fmt.Sprintf(text, "It has run."),
		fmt.Sprintf(call, "invoke_skill", `{"name":"review"}`), fmt.Sprintf(text, "It looks right."),
	}
	var sent atomic.Int32
	return func(w http.ResponseWriter, _ *http.Request) {
		n := sent.Add(1)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"id":"msg_%d","type":"message","role":"assistant",%s}`, n, replies[n-1])
	}
}

func show(out io.Writer, params sdk.BetaToolRunnerParams) {
	fmt.Fprintln(out, "── system")
	for _, block := range params.System {
		fmt.Fprintln(out, block.Text)
	}
	for _, m := range params.Messages {
		fmt.Fprintln(out, "──", *m.GetRole())
		for _, block := range *m.GetContent().AsAny().(*[]sdk.BetaContentBlockParamUnion) {
			switch {
			case block.OfText != nil:
				fmt.Fprintln(out, block.OfText.Text)
			case block.OfToolUse != nil:
				fmt.Fprintln(out, "calls", block.OfToolUse.Name)
			case block.OfToolResult != nil:
				for _, part := range block.OfToolResult.Content {
					fmt.Fprintln(out, part.OfText.Text)
				}
			}
		}
	}
}
