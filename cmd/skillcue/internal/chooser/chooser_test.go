package chooser_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/chooser"
	"github.com/skillcue/skillcue/replay"
)

const chosen = `{"choices": [{"message": {"tool_calls": [` +
	`{"function": {"name": "invoke_skill", "arguments": "{\"name\": \"review\"}"}}]}}]}`

func serve(t *testing.T, handle http.HandlerFunc) *chooser.Endpoint {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return &chooser.Endpoint{URL: server.URL + "/v1/", Model: "m", Key: "secret", CacheDir: t.TempDir()}
}

func TestCallsOverlapAreRetriedAndAreMadeOnce(t *testing.T) {
	var requests atomic.Int32
	var together sync.WaitGroup
	together.Add(2)
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer secret" {
			t.Errorf("a request for %s with %v", r.URL, r.Header)
		}
		if requests.Add(1) > 2 {
			fmt.Fprint(w, chosen)
			return
		}
		together.Done()
		together.Wait() // neither of the first two is answered until both have come
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	review := skillcue.Skill{Name: "review", Description: "Reviews.", Body: "Read."}
	skills := skillcue.Options{Workdir: t.TempDir(), OnlySources: true, Skills: []skillcue.Skill{review}}
	for range 2 {
		r, err := replay.Run(t.Context(), []string{"-"}, replay.Options{
			Skills: skills, Base: &skills, Chooser: endpoint.Choose, ChooserWorkers: 4,
			Stdin: strings.NewReader("one\ntwo\nthree\n"),
		})
		if err != nil || r.Skills[0].Chosen != 3 || r.Against.Skills[0].Chosen != 3 || requests.Load() != 2+3 {
			t.Fatalf("got %+v, %v after %d requests", r, err, requests.Load())
		}
	}
}

func TestAFailureIsNamedAndNotKept(t *testing.T) {
	for reply, want := range map[string]string{
		"401 bad key secret":    "401 Unauthorized: bad key KEY",
		"200 " + chosen:         "not in the catalog",
		"200 <html>":            "no chat completion",
		`200 {"choices": [{}]}`: "no message",
		`200 {"choices": [{"finish_reason": "tool_calls", "message": {}}]}`: "cut short",
		`200 {"error": {"code": 1}, "choices": [{"message": {}}]}`:          "reported an error",
		`200 {"choices": [{"finish_reason": "length"}]}`:                    "cut short",
		"200 " + strings.Replace(chosen, "invoke_skill", "other", 1):        "malformed",
	} {
		endpoint := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			status, _ := strconv.Atoi(reply[:3])
			w.WriteHeader(status)
			fmt.Fprint(w, reply[4:])
		})
		_, err := endpoint.Choose(t.Context(), replay.Question{Message: "hello"})
		if kept, _ := os.ReadDir(endpoint.CacheDir); !strings.Contains(fmt.Sprint(err), want) || len(kept) > 0 {
			t.Errorf("%s gives %v, and keeps %v", reply, err, kept)
		}
	}
}

func TestHowOftenAFaultIsTried(t *testing.T) {
	for _, c := range []struct {
		status        int
		header, value string
		want          int32
	}{
		{400, "", "", 1},
		{400, "X-Should-Retry", "true", 3},
		{500, "", "", 3},
		{500, "X-Should-Retry", "false", 1},
		{429, "", "", 6},
		{429, "Retry-After-Ms", "121000.5", 1},
	} {
		var requests atomic.Int32
		endpoint := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Retry-After", "0.001")
			w.Header().Set(cmp.Or(c.header, "Other"), c.value)
			w.WriteHeader(c.status)
		})
		if _, err := endpoint.Choose(t.Context(), replay.Question{}); err == nil || requests.Load() != c.want {
			t.Errorf("%v: %d requests, and %v", c, requests.Load(), err)
		}
	}
}

func TestNoPartOfAKeyIsInAnError(t *testing.T) {
	for name, reply := range map[string]string{
		"escaped":        `{"error": "ZZ\/key\u002bZZ"}`,
		"at the cut":     strings.Repeat("x", 350) + "ZZ/key+ZZ",
		"in a refusal":   `{"choices": [{"message": {"refusal": "ZZ/key+ZZ"}}]}`,
		"of the address": "no route for ?api-key=ZZ%2Fquery",
	} {
		endpoint := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) })
		endpoint.Key = "ZZ/key+ZZ"
		endpoint.URL += "?api-key=ZZ%2Fquery"
		_, err := endpoint.Choose(t.Context(), replay.Question{})
		if message := fmt.Sprint(err); strings.Contains(message, "ZZ") || !strings.Contains(message, "KEY") {
			t.Errorf("%s: %s", name, message)
		}
	}
}

func TestFieldsAreSentAndAreAPartOfTheQuestion(t *testing.T) {
	bodies := make(chan string, 2)
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		fmt.Fprint(w, `{"choices": [{"message": {"content": "Hello."}}]}`)
	})
	for field, want := range map[string]string{"effort=none": `"effort":"none"`, `a={"b": 0}`: `"a":{"b":0}`} {
		endpoint.Fields = []string{field}
		if _, err := endpoint.Choose(t.Context(), replay.Question{}); err != nil || len(bodies) != 1 {
			t.Fatalf("%s: %d requests, and %v", field, len(bodies), err)
		}
		if body := <-bodies; !strings.Contains(body, want) {
			t.Errorf("%s is not in %s", want, body)
		}
	}
	for _, field := range []string{"none", "=1", "stream=true"} {
		endpoint.Fields = []string{field}
		if endpoint.Check() == nil {
			t.Errorf("%s is accepted", field)
		}
	}
}
