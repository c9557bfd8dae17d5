package openai_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/openai"
	"github.com/skillcue/skillcue/chat/chattest"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func vcs(ctx context.Context) *skillcue.Skills {
	skills, err := skillcue.Open(ctx, skillcue.Options{
		OnlySources: true,
		Skills: []skillcue.Skill{
			{Name: "vcs", Description: "How to push.", Triggers: []string{"git"}, Body: "Rebase first."},
		},
	})
	check(err)
	return skills
}

func ExampleChat_Completion() {
	ctx, server := context.Background(), newAPI()
	defer server.Close()
	server.play(calls("read", "{}"), chattest.Answer{Text: "Done."})
	skills, client := vcs(ctx), server.client
	params := sdk.ChatCompletionNewParams{Messages: []sdk.ChatCompletionMessageParamUnion{sdk.UserMessage("git push")}}

	chat := openai.NewChat(skills, openai.Options{})
	for {
		request, err := chat.Completion(ctx, params)
		check(err)
		completion, err := client.Chat.Completions.New(ctx, request)
		check(err)
		answer := completion.Choices[0].Message
		results, err := chat.ToolMessages(ctx, answer, runTool)
		check(err)
		params.Messages = append(append(params.Messages, answer.ToParam()), results...)
		if len(results) == 0 {
			break
		}
	}
	fmt.Println(strings.Count(server.play()[1], "Rebase first."))
	// Output: 1
}

func ExampleChat_Response() {
	ctx, server := context.Background(), newAPI()
	defer server.Close()
	server.play(calls("read", "{}"), chattest.Answer{Text: "Done."})
	chat, client := openai.NewChat(vcs(ctx), openai.Options{}), server.client
	typed := responses.ResponseNewParamsInputUnion{OfString: sdk.String("git push")}
	params := responses.ResponseNewParams{Input: typed}

	for {
		request, err := chat.Response(ctx, params)
		check(err)
		response, err := client.Responses.New(ctx, request)
		check(err)
		outputs, err := chat.ToolOutputs(ctx, response, runTool)
		check(err)
		params.PreviousResponseID = sdk.String(response.ID)
		params.Input = responses.ResponseNewParamsInputUnion{OfInputItemList: outputs}
		if len(outputs) == 0 {
			break
		}
	}
	fmt.Println(strings.Count(server.play()[1], "Rebase first."))
	// Output: 1
}
