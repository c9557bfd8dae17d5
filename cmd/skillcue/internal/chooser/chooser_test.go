package chooser_test

import (
	"fmt"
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

const chosen = `{"choices": [{"message": {"tool_calls": [{"function": {"name": "invoke_skill", "arguments": "{\"name\": \"review\"}"}}]}}]}`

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
	skills := skillcue.Options{Workdir: t.TempDir(), OnlySources: true, Skills: []skillcue.Skill{{Name: "review", Description: "Reviews.", Body: "Read."}}}
	for range 2 {
		r, err := replay.Run(t.Context(), []string{"-"}, replay.Options{
			Skills: skills, Base: &skills, Chooser: endpoint.Choose, ChooserWorkers: 4, Stdin: strings.NewReader("one\ntwo\nthree\n"),
		})
		if err != nil || r.Skills[0].Chosen != 3 || r.Against.Skills[0].Chosen != 3 || requests.Load() != 2+3 {
			t.Fatalf("got %+v, %v after %d requests", r, err, requests.Load())
		}
	}
}

func TestAFailureIsNamedAndNotKept(t *testing.T) {
	for reply, want := range map[string]string{
		"401 bad key secret": "401 Unauthorized: bad key KEY",
		"200 " + chosen:      "not in the catalog",
		"200 <html>":         "no chat completion",
		`200 {"choices": [{"finish_reason": "length"}]}`:             "cut short",
		"200 " + strings.Replace(chosen, "invoke_skill", "other", 1): "malformed",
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
