package inject_test

import (
	"context"
	"fmt"
	"log"

	"github.com/skillcue/skillcue"
)

// A turn whose model call failed is taken back, so that its retry fires again.
func ExampleConversation_Rollback() {
	ctx := context.Background()
	skills, err := skillcue.Open(ctx, skillcue.Options{
		OnlySources: true,
		Skills:      []skillcue.Skill{{Name: "vcs", Triggers: []string{"git"}, Body: "Rebase first."}},
	})
	if err != nil {
		log.Fatal(err)
	}
	conv := skills.NewConversation()
	send := func() {
		result, err := conv.Message(ctx, "git push")
		fmt.Println(len(result.Fired), err)
	}

	before := conv.Checkpoint()
	send()
	send()
	conv.Rollback(before)
	send()
	// Output:
	// 1 <nil>
	// 0 <nil>
	// 1 <nil>
}
