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
	"github.com/skillcue/skillcue/chat"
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

	a := &agent{chat: chat.New(skills, chat.Options{}), files: project.FS(), model: scripted(out,
		message{Tool: "read", Text: `{"path": "db/001_tides.sql"}`},
		message{Text: "The image will run the migration when it starts."},
		message{Tool: "invoke_skill", Text: `{"name": "review"}`},
		message{Text: "The change passes the checklist."},
		message{Text: "You are welcome."},
	)}
	for _, text := range []string{"Run the migrations in docker.", "Now review the docker change."} {
		if err := a.turn(ctx, text); err != nil {
			return err
		}
	}

	if err := a.compact(ctx, "Summary: the image runs the migrations, and the change is reviewed."); err != nil {
		return err
	}
	fmt.Fprintln(out, "===== after a compaction =====")
	return a.turn(ctx, "Thanks.")
}

// scripted returns a model that gives these replies in order, and prints each message when it first sees it.
func scripted(out io.Writer, replies ...message) model {
	var seen []message
	return func(_ []string, _ []skillcue.Tool, history []message) (message, error) {
		if len(history) < len(seen) { // a summary has replaced them
			seen = nil
		}
		show(out, history[len(seen):])
		seen = history
		if len(replies) == 0 {
			return message{}, errors.New("the script has ended")
		}
		reply := replies[0]
		reply.Role, replies = chat.Assistant, replies[1:]
		return reply, nil
	}
}

func show(out io.Writer, history []message) {
	for _, m := range history {
		if m.Tool != "" {
			m.Role += chat.Role(" calls " + m.Tool)
		}
		fmt.Fprintf(out, "--- %s\n%s\n", m.Role, m.Text)
	}
}
