package anthropic_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// A block is a content block on the wire.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	IsError   bool            `json:"is_error,omitempty"`
	Content   json.RawMessage `json:"content,omitempty"` // of a result or a compaction
	Thinking  string          `json:"thinking,omitempty"`
	Signature string          `json:"signature,omitempty"`
	Caller    json.RawMessage `json:"caller,omitempty"`
}

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

// A prompt is what the model is given: a request, after what its thread has stored.
type prompt struct {
	System   []block           `json:"system"`
	Tools    []json.RawMessage `json:"tools"`
	Messages []message         `json:"messages"`
	// Continued is set if the request carried only new messages.
	Continued bool `json:"-"`
}

// String leaves out what a compaction block replaces, as the API does.
func (p prompt) String() string {
	var messages []message
	for _, m := range p.Messages {
		if len(m.Content) > 0 && m.Content[0].Type == "compaction" {
			messages = nil
		}
		messages = append(messages, m)
	}
	return asJSON(p.System) + strings.TrimSuffix(asJSON(messages), "]")
}

func asJSON[T any](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// A reply is one scripted answer. One with no blocks is a failure.
type reply struct {
	blocks []block
	stop   string
}

var failure reply

func says(text string) reply { return reply{[]block{{Type: "text", Text: text}}, "end_turn"} }

func summary() reply {
	return reply{[]block{{Type: "compaction", Content: json.RawMessage(`"We use docker."`)}}, "compaction"}
}

// calls is a reply that calls tools, given as name and input in turn.
func calls(id string, tools ...string) reply {
	r := reply{stop: "tool_use"}
	for i := 0; i < len(tools); i += 2 {
		call := block{Type: "tool_use", ID: fmt.Sprint(id, i), Name: tools[i], Input: json.RawMessage(tools[i+1])}
		r.blocks = append(r.blocks, call)
	}
	return r
}

// An api plays /v1/messages from a script, with message threads and streaming.
type api struct {
	t       *testing.T
	client  sdk.Client
	service *sdk.BetaMessageService

	mu      sync.Mutex
	script  []reply
	prompts []prompt
	threads map[string]prompt // by the id of the last reply
}

func newAPI(t *testing.T) *api {
	a := &api{t: t, threads: map[string]prompt{}}
	server := httptest.NewServer(a)
	t.Cleanup(server.Close)
	a.client = sdk.NewClient(option.WithoutEnvironmentDefaults(), option.WithBaseURL(server.URL),
		option.WithAPIKey("none"), option.WithMaxRetries(0))
	a.service = &a.client.Beta.Messages
	return a
}

// play sets the next replies, and forgets earlier prompts.
func (a *api) play(script ...reply) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.script, a.prompts = script, nil
}

func (a *api) seen() []prompt {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.prompts
}

func (a *api) last() prompt { return a.seen()[len(a.seen())-1] }

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var request struct {
		prompt
		Stream bool `json:"stream"`
		Thread struct {
			Previous string `json:"previous_message_id"`
		} `json:"thread"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		a.t.Error(err)
	}
	p := request.prompt
	if earlier, ok := a.threads[request.Thread.Previous]; ok {
		p = prompt{earlier.System, earlier.Tools, slices.Concat(earlier.Messages, p.Messages), true}
	}
	a.prompts = append(a.prompts, p)
	a.checkResultsFollowCalls(p)
	a.checkThinking(p)
	a.checkSystemMessages(p)
	a.checkResults(p)

	next := failure
	if len(a.script) > 0 {
		next, a.script = a.script[0], a.script[1:]
	}
	w.Header().Set("Content-Type", "application/json")
	if next.blocks == nil {
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(529)
		fmt.Fprint(w, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`)
		return
	}
	id := fmt.Sprint("msg_", len(a.threads))
	next.blocks = signed(next.blocks, p)
	p.Messages = append(slices.Clip(p.Messages), message{"assistant", next.blocks})
	a.threads[id] = p

	const envelope = `{"id":%q,"type":"message","role":"assistant","model":"m","content":%s,` +
		`"stop_reason":%s,"usage":{"input_tokens":1,"output_tokens":1}}`
	if !request.Stream {
		fmt.Fprintf(w, envelope, id, asJSON(next.blocks), asJSON(next.stop))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind, fields string) { fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields) }
	event("message_start", `,"message":`+fmt.Sprintf(envelope, id, "[]", "null"))
	for i, b := range next.blocks {
		event("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":%s`, i, asJSON(b)))
		event("content_block_stop", fmt.Sprintf(`,"index":%d`, i))
	}
	event("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, next.stop))
	event("message_stop", "")
}

// checkResultsFollowCalls holds a request to the API's rule: the message after tool
// calls starts with their results.
func (a *api) checkResultsFollowCalls(p prompt) {
	var open []string
	for _, m := range p.Messages {
		for _, b := range m.Content {
			switch {
			case b.Type == "tool_use":
				open = append(open, b.ID)
			case len(open) > 0 && b.ToolUseID == open[0]:
				open = open[1:]
			case len(open) > 0 || b.Type == "tool_result":
				a.t.Errorf("a call is parted from its result: %s", p)
				return
			}
		}
	}
}
