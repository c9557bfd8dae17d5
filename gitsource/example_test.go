package gitsource_test

import (
	"context"
	"fmt"
	"log"

	"github.com/skillcue/skillcue/gitsource"
)

func ExampleFetch() {
	url := "https://example.com/team/skills.git#v2"
	checkout, err := gitsource.Fetch(context.Background(), url, gitsource.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range checkout.Diagnostics {
		log.Print(d) // for one, that the remote is down and this is the cached copy
	}
	fmt.Println("the skills of commit", checkout.Commit, "are in", checkout.Dir)
}
