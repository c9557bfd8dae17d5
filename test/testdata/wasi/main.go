// Wasi matches a message and a path against a project in memory.
package main

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/skillcue/skillcue"
)

func main() {
	ctx := context.Background()
	skills, err := skillcue.Open(ctx, skillcue.Options{Workdir: "/workspace", Files: fstest.MapFS{
		".agents/skills/box.md": {Data: []byte("---\ntriggers: [docker]\n---\nPin images.")},
		"db/AGENTS.md":          {Data: []byte("Never drop a column.")},
	}})
	if err != nil {
		log.Fatal(err)
	}
	conv := skills.NewConversation()
	fmt.Println(conv.Message(ctx, "deploy this with docker"))
	fmt.Println(conv.Touch(ctx, "/workspace/db/a.sql"))
}
