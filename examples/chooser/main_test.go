package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/replay"
)

func TestServe(t *testing.T) {
	calls := func(arguments string) string {
		return fmt.Sprintf(`{"choices": [{"message": {"content": null, "tool_calls": [{"function": {"name": "invoke_skill", "arguments": %q}}]}}]}`, arguments)
	}
	cases := []struct {
		message string
		status  int
		reply   string
		want    string
	}{
		{"look\nover this", 200, calls(`{"name": "review"}`), `{"skills":["review"]}`},
		{"hello", 200, `{"choices": [{"message": {"content": "Hi."}}]}`, `{"skills":[]}`},
		{"busy", 429, "slow down", `{"skills":null,"error":"the endpoint answered 429 Too Many Requests: slow down"}`},
		{"empty", 200, "{}", `{"skills":null,"error":"the endpoint answered 200 OK: {}"}`},
		{"garbled", 200, calls("{"), `{"skills":null,"error":"the model made a malformed call: invoke_skill({)"}`},
		{"long", 200, `{"choices": [{"finish_reason": "length"}]}`, `{"skills":null,"error":"the model's answer was cut short: length"}`},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model    string
			Messages [2]message
			Tools    []json.RawMessage
		}
		err := json.NewDecoder(r.Body).Decode(&request)
		if err != nil || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer test-key" ||
			request.Model != "small" || len(request.Tools) != 1 || !strings.Contains(request.Messages[0].Content, "- review: Reviews a change.") {
			t.Errorf("request to %s: %+v, error %v", r.URL, request, err)
		}
		for _, c := range cases {
			if c.message == request.Messages[1].Content {
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.reply)
			}
		}
	}))
	defer server.Close()

	var in, want, got strings.Builder
	for _, c := range cases {
		q := replay.Question{Message: c.message, Catalog: []replay.Entry{{Name: "review", Description: "Reviews a change."}}}
		if err := json.NewEncoder(&in).Encode(q); err != nil {
			t.Fatal(err)
		}
		want.WriteString(c.want + "\n")
	}
	err := endpoint{url: server.URL + "/v1/", model: "small", key: "test-key"}.serve(strings.NewReader(in.String()), &got)
	if err != nil || got.String() != want.String() {
		t.Errorf("error %v, answers:\n%swant:\n%s", err, &got, &want)
	}
}

func TestThereIsNoDefaultEndpoint(t *testing.T) {
	if err := (endpoint{model: "small"}).serve(strings.NewReader("{}"), nil); err == nil || !strings.Contains(err.Error(), "-url") {
		t.Errorf("error %v, want one that names -url", err)
	}
}
