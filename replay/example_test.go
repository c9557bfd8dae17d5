package replay_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/replay"
)

func Example() {
	messages := `{"text": "Why is the docker build slow?", "expect": ["containers"]}
{"text": "Link to https://hub.docker.com", "expect": []}`

	report, err := replay.Run(context.Background(), []string{"-"}, replay.Options{
		Stdin: strings.NewReader(messages),
		Skills: skillcue.Options{OnlySources: true, Skills: []skillcue.Skill{
			{Name: "containers", Triggers: []string{"docker"}, Body: "Pin every base image."},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range report.Skills {
		fmt.Printf("%s: %d fires, %d only from a URL or code\n", s.Name, s.Fires, s.URLOrCode)
	}
	fmt.Println(report.Check(replay.Minimums{Precision: new(0.9)}))
	// Output:
	// containers: 2 fires, 1 only from a URL or code
	// [containers: precision 1/2 is below 0.9] <nil>
}
