// Package chooser asks a model at an OpenAI-compatible endpoint which skills it would invoke.
package chooser

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skillcue/skillcue/replay"
	"golang.org/x/sync/singleflight"
)

// An Endpoint is a model to ask. Goroutines may share it.
type Endpoint struct {
	URL      string // without /chat/completions
	Model    string
	Key      string // optional
	CacheDir string // where answers are kept; none if empty

	flights singleflight.Group
}

// Check reports a wrong address.
func (e *Endpoint) Check() error {
	if address, err := url.Parse(e.URL); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return errors.New("--chooser-url takes an address such as http://localhost:11434/v1")
	}
	return nil
}

// skillTool is offered as an agent would offer it, so the model decides as it does at work.
const skillTool = `[{"type": "function", "function": {
	"name": "invoke_skill", "description": "Load the instructions of one of the available skills.",
	"parameters": {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}}}]`

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Choose is a [replay.Chooser]. An equal question to the same model is asked once, in this run or any other.
func (e *Endpoint) Choose(ctx context.Context, q replay.Question) ([]string, error) {
	var system strings.Builder
	system.WriteString("You are a coding agent. Before you answer, invoke each skill that applies to the user's message, if any does.\n\nAvailable skills:\n")
	for _, skill := range q.Catalog {
		fmt.Fprintf(&system, "- %s: %s\n", skill.Name, strings.Join(strings.Fields(skill.Description), " "))
	}
	body, err := json.Marshal(struct {
		Model    string          `json:"model"`
		Messages []message       `json:"messages"`
		Tools    json.RawMessage `json:"tools"`
	}{e.Model, []message{{"system", system.String()}, {"user", q.Message}}, json.RawMessage(skillTool)})
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("%x", sha256.Sum256(append([]byte(e.address()+"\n"), body...)))
	shared, err, _ := e.flights.Do(key, func() (any, error) { return e.cachedOrAsked(ctx, key, body, q.Catalog) })
	names, _ := shared.([]string)
	return names, err
}

func (e *Endpoint) address() string {
	return strings.TrimSuffix(strings.TrimSuffix(e.URL, "/"), "/chat/completions") + "/chat/completions"
}

// cachedOrAsked keeps only the names, and never a failure.
func (e *Endpoint) cachedOrAsked(ctx context.Context, key string, body []byte, catalog []replay.Entry) (names []string, err error) {
	file := filepath.Join(e.CacheDir, key[:2], key)
	if data, err := os.ReadFile(file); e.CacheDir != "" && err == nil && json.Unmarshal(data, &names) == nil {
		return names, nil
	}
	reply, err := e.post(ctx, body)
	if err != nil {
		return nil, err
	}
	names, err = chosenIn(reply, catalog)
	if err != nil || e.CacheDir == "" {
		return names, err
	}
	// An answer that cannot be kept is still an answer, and a half-written one is not JSON.
	data, _ := json.Marshal(names)
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	_ = os.WriteFile(file, data, 0o600)
	return names, nil
}

// post tries again while the endpoint is busy, for as long as ctx allows.
func (e *Endpoint) post(ctx context.Context, body []byte) ([]byte, error) {
	const mostTries, mostBytes = 6, 16 << 20
	for try, pause := 1, 250*time.Millisecond; ; try, pause = try+1, 2*pause {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address(), bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		request.Header.Set("Content-Type", "application/json")
		if e.Key != "" {
			request.Header.Set("Authorization", "Bearer "+e.Key)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(io.LimitReader(response.Body, mostBytes))
		if err := errors.Join(err, response.Body.Close()); err != nil || response.StatusCode == http.StatusOK {
			return data, err
		}
		refusal := fmt.Errorf("the endpoint answered %s: %.200s", response.Status, e.withoutKey(string(data)))
		if isBusy := response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable; !isBusy || try == mostTries {
			return nil, refusal
		}
		wait := pause
		if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
			wait = time.Duration(seconds) * time.Second
		}
		select {
		case <-ctx.Done():
			return nil, refusal
		case <-time.After(wait):
		}
	}
}

func (e *Endpoint) withoutKey(s string) string {
	if e.Key == "" {
		return s
	}
	return strings.ReplaceAll(s, e.Key, "KEY")
}

func chosenIn(reply []byte, catalog []replay.Entry) ([]string, error) {
	var completion struct {
		Choices []struct {
			Message struct {
				ToolCalls []struct {
					Function struct{ Name, Arguments string }
				} `json:"tool_calls"`
			}
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(reply, &completion) != nil || len(completion.Choices) == 0 {
		return nil, fmt.Errorf("the endpoint's answer is no chat completion: %.200s", reply)
	}
	first := completion.Choices[0]
	if first.FinishReason == "length" || first.FinishReason == "content_filter" {
		// It may have been about to call the tool, so this is no "none".
		return nil, errors.New("the model's answer was cut short: " + first.FinishReason)
	}
	names := []string{}
	for _, call := range first.Message.ToolCalls {
		var arguments struct{ Name string }
		if call.Function.Name != "invoke_skill" || json.Unmarshal([]byte(call.Function.Arguments), &arguments) != nil || arguments.Name == "" {
			return nil, fmt.Errorf("the model made a malformed call: %.80s(%.200s)", call.Function.Name, call.Function.Arguments)
		}
		if !slices.ContainsFunc(catalog, func(e replay.Entry) bool { return e.Name == arguments.Name }) {
			return nil, fmt.Errorf("the model chose %.80q, which is not in the catalog", arguments.Name)
		}
		names = append(names, arguments.Name)
	}
	return names, nil
}
