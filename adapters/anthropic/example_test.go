package anthropic_test

import (
	"context"
	"fmt"
	"log"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/anthropic"
)

// This one needs a key. The command in the folder "example" does not.
func Example() {
	ctx := context.Background()
	client := sdk.NewClient()
	skills, err := skillcue.Open(ctx, skillcue.Options{})
	if err != nil {
		log.Fatal(err)
	}

	chat := anthropic.NewChat(skills, anthropic.Options{})
	runner, err := chat.NewToolRunner(ctx, &client.Beta.Messages, nil, sdk.BetaToolRunnerParams{
		BetaMessageNewParams: sdk.BetaMessageNewParams{
			Model:     "claude-sonnet-4-5",
			MaxTokens: 1024,
			Messages:  []sdk.BetaMessageParam{sdk.NewBetaUserMessage(sdk.NewBetaTextBlock("deploy this with docker"))},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	reply, err := runner.RunToCompletion(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Content[0].Text)
}
