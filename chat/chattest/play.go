package chattest

import (
	_ "embed" // for the script
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// Tagged is what the host's tool "bash" returns in [Play].
const Tagged = "Tagged v1."

//go:embed script.json
var script []byte

// A Turn is one message of the user's, and the model's answer to each request that follows.
type Turn struct {
	// Summary, if set, first replaces the host's history, as a message in the user's role.
	Summary string
	Typed   string
	Answers []Answer
}

// An Answer is a text, or tool calls. With neither, the request fails, and the host drops the whole turn.
type Answer struct {
	Text  string
	Calls []struct{ ID, Tool, Input string }

	Sees Copies // in the request
	Tags int    // how often the request holds Tagged
}

// Play holds an adapter to one conversation under the universal profile: a keyword, a path rule, a held
// call, an invocation, a retry and a summary. Run takes a turn through the framework, with the tools "read"
// and "bash", and returns all that the model saw at each request. It must hold each text exactly once.
func Play(t testing.TB, run func(Turn) (requests []string)) {
	t.Helper()
	var turns []Turn
	if err := json.Unmarshal(script, &turns); err != nil {
		t.Fatal(err)
	}
	for i, turn := range turns {
		requests := run(turn)
		if len(requests) != len(turn.Answers) {
			t.Fatalf("turn %d made %d requests, want %d", i+1, len(requests), len(turn.Answers))
		}
		for j, answer := range turn.Answers {
			what := fmt.Sprintf("request %d of turn %d", j+1, i+1)
			Check(t, what, requests[j], answer.Sees)
			if got := strings.Count(requests[j], Tagged); got != answer.Tags {
				t.Errorf("%s shows that bash ran %d times, want %d", what, got, answer.Tags)
			}
		}
	}
}
