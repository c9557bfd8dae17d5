package openai_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	"github.com/skillcue/skillcue/chat/chattest"
)

// compacts is the text of an answer that starts with a compaction item.
const compacts = "I have compacted."

// An api plays both endpoints from a script. It answers 400 to a request that breaks the API's rules.
type api struct {
	*httptest.Server
	client sdk.Client

	mu      sync.Mutex
	script  []chattest.Answer
	prompts []string                  // all that the model saw, for each request
	stored  map[string][]gjson.Result // by the id of a response or a conversation
}

func newAPI() *api {
	a := &api{stored: map[string][]gjson.Result{}}
	a.Server = httptest.NewTLSServer(a)
	a.client = sdk.NewClient(option.WithBaseURL(a.URL), option.WithHTTPClient(a.Client()),
		option.WithAPIKey("none"), option.WithMaxRetries(0))
	return a
}

// play sets the next answers, and returns the prompts since the last call.
func (a *api) play(script ...chattest.Answer) (prompts []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	prompts, a.script, a.prompts = a.prompts, script, nil
	return prompts
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	request := gjson.ParseBytes(body)
	w.Header().Set("Content-Type", "application/json")
	fail := func(status int, err error) {
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"message":%q}}`, err)
	}
	items, check, answer := request.Get("messages").Array(), checkMessages, complete
	if r.URL.Path == "/responses" {
		earlier := a.stored[request.Get("previous_response_id").Str+request.Get("conversation").Str]
		items, check = slices.Concat(earlier, request.Get("input").Array()), checkItems
		answer = func(w io.Writer, request gjson.Result, next chattest.Answer) { a.respond(w, request, items, next) }
	}
	if err := check(items); err != nil {
		fail(http.StatusBadRequest, err)
		return
	}
	prompt := ""
	for _, item := range items {
		if item.Get("type").Str == "compaction" {
			prompt = ""
		}
		prompt += item.Raw + "\n"
	}
	a.prompts = append(a.prompts, request.Get("instructions").Str+request.Get("tools").Raw+prompt)
	var next chattest.Answer
	if len(a.script) > 0 {
		next, a.script = a.script[0], a.script[1:]
	}
	if next.Text == "" && next.Calls == nil {
		fail(http.StatusServiceUnavailable, errors.New("overloaded"))
		return
	}
	if request.Get("stream").Bool() {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	answer(w, request, next)
}

// checkMessages holds Chat Completions to its rules: an answer's calls are followed at once by a tool
// message for each, no other tool message is allowed, and a text part has the type text.
func checkMessages(messages []gjson.Result) error {
	var open []string
	for _, m := range messages {
		at := slices.Index(open, m.Get("tool_call_id").Str)
		switch isResult := m.Get("role").Str == "tool"; {
		case isResult && at < 0:
			return fmt.Errorf("a tool message answers no call: %s", m)
		case isResult:
			open = slices.Delete(open, at, at+1)
		case len(open) > 0:
			return fmt.Errorf("the calls %v are parted from their results", open)
		}
		for _, id := range m.Get("tool_calls.#.id").Array() {
			open = append(open, id.Str)
		}
		if m.Get(`content.#(type=="input_text")`).Exists() {
			return fmt.Errorf("a part has the wrong type: %s", m)
		}
	}
	return unanswered(open)
}

// checkItems holds Responses to its rules: each call has one output of its own kind, each output has a
// call, reasoning is followed by the item that it led to, and a text part has the type input_text.
func checkItems(items []gjson.Result) error {
	var open []string
	for i, item := range items {
		kind, isOutput := strings.CutSuffix(item.Get("type").Str, "_output")
		call := kind + " " + item.Get("call_id").Str
		switch at := slices.Index(open, call); {
		case isOutput && at < 0:
			return fmt.Errorf("an output has no call: %s", item)
		case isOutput:
			open = slices.Delete(open, at, at+1)
		case strings.HasSuffix(kind, "_call"):
			open = append(open, call)
		case kind == "reasoning" && (i+1 == len(items) || items[i+1].Get("role").Str == "user"):
			return errors.New("reasoning is parted from its item")
		case item.Get(`content.#(type=="text")`).Exists():
			return fmt.Errorf("a part has the wrong type: %s", item)
		}
	}
	return unanswered(open)
}

func unanswered(calls []string) error {
	if len(calls) > 0 {
		return fmt.Errorf("the calls %v have no result", calls)
	}
	return nil
}

func complete(w io.Writer, request gjson.Result, next chattest.Answer) {
	var calls []string
	for i, c := range next.Calls {
		const form = `{"index":%d,"id":%q,"type":"function","function":{"name":%q,"arguments":%q}}`
		calls = append(calls, fmt.Sprintf(form,
			i, c.ID, c.Tool, c.Input))
	}
	const envelope = `{"id":"c","choices":[{"index":0,%q:{"role":"assistant","content":%q,"tool_calls":[%s]}}]}`
	if !request.Get("stream").Bool() {
		fmt.Fprintf(w, envelope, "message", next.Text, strings.Join(calls, ","))
		return
	}
	fmt.Fprintf(w, "data: "+envelope+"\n\n", "delta", next.Text, "")
	for _, call := range calls {
		fmt.Fprintf(w, "data: "+envelope+"\n\n", "delta", "", call)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (a *api) respond(w io.Writer, request gjson.Result, items []gjson.Result, next chattest.Answer) {
	id, output := fmt.Sprint("resp_", len(a.stored)), []string{`{"type":"reasoning","id":"rs","summary":[]}`}
	if next.Text == compacts {
		output = slices.Insert(output, 0, fmt.Sprintf(`{"type":"compaction","encrypted_content":%q}`, id))
	}
	if next.Text != "" {
		const message = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":%q}]}`
		output = append(output, fmt.Sprintf(message, next.Text))
	}
	for _, c := range next.Calls {
		form := `{"type":"function_call","call_id":%q,"name":%q,"arguments":%q}`
		if !json.Valid([]byte(c.Input)) {
			form = `{"type":"custom_tool_call","call_id":%q,"name":%q,"input":%q}`
		}
		output = append(output, fmt.Sprintf(form, c.ID, c.Tool, c.Input))
	}
	response := fmt.Sprintf(`{"id":%q,"status":"completed","output":[%s]}`, id, strings.Join(output, ","))
	a.stored[id] = slices.Concat(items, gjson.Get(response, "output").Array())
	if conversation := request.Get("conversation").Str; conversation != "" {
		a.stored[conversation] = a.stored[id]
	}
	if request.Get("stream").Bool() {
		response = `data: {"type":"response.completed","response":` + response + "}\n\n"
	}
	fmt.Fprint(w, response)
}
