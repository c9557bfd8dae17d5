package eino_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/cloudwego/eino/adk"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/eino"
)

func Example() {
	ctx := context.Background()
	model := &scripted{replies: script(says("Done."))}
	skills, err := skillcue.Open(ctx, skillcue.Options{
		OnlySources: true,
		Skills:      []skillcue.Skill{{Name: "vcs", Triggers: []string{"git"}, Body: "Rebase first."}},
	})
	if err != nil {
		log.Fatal(err)
	}

	chat := eino.NewChat(skills, eino.Options{})
	agent, err := adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{
		Model:    model,
		Handlers: []adk.ChatModelAgentMiddleware{chat.Middleware()},
	})
	if err != nil {
		log.Fatal(err)
	}

	events := adk.NewRunner(ctx, adk.RunnerConfig{Agent: agent}).Query(ctx, "git push")
	for event, more := events.Next(); more; event, more = events.Next() {
		if event.Err != nil {
			log.Fatal(event.Err)
		}
	}
	fmt.Println(strings.Contains(model.last(), "Rebase first."))
	// Output: true
}
