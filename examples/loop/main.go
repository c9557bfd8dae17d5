// Loop is a plain agent loop on the library, with a scripted model. It prints the
// history that the model is given. From the repository's root:
//
//	go run ./examples/loop
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/skillcue/skillcue"
)

func main() {
	if err := run(context.Background(), os.Stdout, skillcue.Options{Workdir: "examples/project"}); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, opts skillcue.Options) error {
	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return err
	}
	for _, d := range skills.Loaded().Diagnostics {
		log.Println(d)
	}
	project, err := os.OpenRoot(opts.Workdir)
	if err != nil {
		return err
	}
	defer project.Close()

	a := &agent{conv: skills.NewConversation(), files: project.FS(), model: scripted(
		message{Tool: "read", Text: `{"path": "db/001_tides.sql"}`},
		message{Text: "The image will run the migration when it starts."},
		message{Tool: "invoke_skill", Text: `{"name": "review"}`},
		message{Text: "The change passes the checklist."},
	)}
	for _, text := range []string{"Run the migrations in docker.", "Now review the docker change."} {
		if err := a.turn(ctx, text); err != nil {
			return err
		}
	}
	show(out, a.history)

	if err := a.compact(ctx, "Summary: the image runs the migrations, and the change is reviewed."); err != nil {
		return err
	}
	fmt.Fprintln(out, "===== after a compaction =====")
	show(out, a.history)
	return nil
}

// scripted returns a model that gives these replies in order.
func scripted(replies ...message) model {
	return func(string, []skillcue.Tool, []message) (message, error) {
		if len(replies) == 0 {
			return message{}, errors.New("the script has ended")
		}
		reply := replies[0]
		reply.Role, replies = "assistant", replies[1:]
		return reply, nil
	}
}

func show(out io.Writer, history []message) {
	for _, m := range history {
		if m.Tool != "" {
			m.Role += " calls " + m.Tool
		}
		fmt.Fprintf(out, "--- %s\n%s\n", m.Role, m.Text)
	}
}
