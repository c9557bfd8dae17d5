package skillcue_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/skillcue/skillcue"
)

func Example() {
	ctx := context.Background()
	skills, err := skillcue.Open(ctx, skillcue.Options{Workdir: "examples/project"})
	if err != nil {
		log.Fatal(err)
	}
	conv := skills.NewConversation()

	extra, err := conv.Message(ctx, "deploy this with docker")
	if err != nil {
		log.Fatal(err)
	}
	for _, fire := range extra.Fired { // append extra.Text to the user's message
		fmt.Println(fire.Name, "fired on", fire.Trigger)
	}
	// Output: containers fired on docker
}

// Skills can come from any fs.FS, such as an embed.FS, or be built in code.
func ExampleOpen_embedded() {
	ctx := context.Background()
	skills, err := skillcue.Open(ctx, skillcue.Options{
		OnlySources: true,
		Sources: []skillcue.Source{{FS: fstest.MapFS{
			"greet/SKILL.md": {Data: []byte("---\ndescription: Greets someone.\n---\nSay hello to $ARGUMENTS.")},
		}}},
		Skills: []skillcue.Skill{{Name: "sql", Paths: []string{"*.sql"}, Body: "Add a down step."}},
	})
	if err != nil {
		log.Fatal(err)
	}
	conv := skills.NewConversation()

	greeting, err := conv.Invoke(ctx, skillcue.Call{Name: "greet", Args: "the team"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(greeting.Body)

	rules, err := conv.Touch(ctx, "db/001.sql")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rules.Fired[0].Name, rules.Placement)
	// Output:
	// Say hello to the team.
	// sql tool-result
}

func ExampleSkills_Restore() {
	ctx := context.Background()
	skills, err := skillcue.Open(ctx, skillcue.Options{
		OnlySources: true,
		Skills:      []skillcue.Skill{{Name: "vcs", Triggers: []string{"git"}, Body: "Rebase first."}},
	})
	if err != nil {
		log.Fatal(err)
	}
	conv := skills.NewConversation()
	if _, err := conv.Message(ctx, "git push"); err != nil {
		log.Fatal(err)
	}
	state, err := conv.Save()
	if err != nil {
		log.Fatal(err)
	}

	restored, err := skills.Restore(state)
	if err != nil {
		log.Fatal(err)
	}
	why, err := restored.Explain(ctx, skillcue.Question{Message: "git pull"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(why[0].Name, why[0].Reason)
	// Output: vcs already-fired
}
