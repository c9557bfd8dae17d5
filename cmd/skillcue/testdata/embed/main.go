// Command embed is the smallest program that uses the root package.
package main

import (
	"context"
	"log"

	"github.com/skillcue/skillcue"
)

func main() {
	skills, err := skillcue.Open(context.Background(), skillcue.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := skills.NewConversation().Message(context.Background(), "use docker")
	log.Println(result.Text, err)
}
