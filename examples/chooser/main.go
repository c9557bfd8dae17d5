// Command chooser is a program for skillcue replay --chooser. It asks a model at
// an OpenAI-compatible endpoint which skills of the catalog it would invoke.
//
//	go build -o chooser ./examples/chooser
//	skillcue replay labels.jsonl --chooser "./chooser -url http://localhost:11434/v1 -model NAME"
//
// It sends each message to that endpoint, with OPENAI_API_KEY as the key if it is set.
//
// Deprecated: skillcue replay --chooser-url URL --chooser-model NAME does the same, in
// parallel and with a cache.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

func main() {
	e := endpoint{key: os.Getenv("OPENAI_API_KEY")}
	flag.StringVar(&e.url, "url", os.Getenv("OPENAI_BASE_URL"), "the endpoint's base `URL`, without /chat/completions (default: OPENAI_BASE_URL)")
	flag.StringVar(&e.model, "model", "", "the model's `NAME`")
	flag.Parse()
	if err := e.serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "chooser:", err)
		os.Exit(1)
	}
}

type endpoint struct{ url, model, key string }

type question struct {
	Message string `json:"message"`
	Catalog []struct {
		Name        string `json:"name"`
		Description string `json:"description"`
	} `json:"catalog"`
}

type answer struct {
	Skills []string `json:"skills"`
	Error  string   `json:"error,omitempty"`
}

// serve writes one line for each question. It sets no time limit, since replay has one.
func (e endpoint) serve(in io.Reader, out io.Writer) error {
	if e.url == "" || e.model == "" {
		return errors.New("name the endpoint with -url, and the model with -model")
	}
	questions, answers := json.NewDecoder(in), json.NewEncoder(out)
	for {
		var q question
		if err := questions.Decode(&q); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		skills, err := e.choose(q)
		a := answer{Skills: skills}
		if err != nil {
			a.Error = err.Error()
		}
		if err := answers.Encode(a); err != nil {
			return err
		}
	}
}

// skillTool is offered as an agent would offer it, so the model decides as it does at work.
const skillTool = `[{"type": "function", "function": {
	"name": "invoke_skill", "description": "Load the instructions of one of the available skills.",
	"parameters": {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}}}]`

type message struct {
	Role      string `json:"role"`
	Content   string `json:"content"`
	ToolCalls []struct {
		Function struct{ Name, Arguments string }
	} `json:"tool_calls,omitempty"`
}

func (e endpoint) choose(q question) ([]string, error) {
	var system strings.Builder
	system.WriteString("You are a coding agent. Before you answer, invoke each skill that applies to the user's message, if any does.\n\nAvailable skills:\n")
	for _, skill := range q.Catalog {
		fmt.Fprintf(&system, "- %s: %s\n", skill.Name, skill.Description)
	}
	reply, err := e.complete(message{Role: "system", Content: system.String()}, message{Role: "user", Content: q.Message})
	if err != nil {
		return nil, err
	}
	skills := []string{}
	for _, call := range reply.ToolCalls {
		var arguments struct{ Name string }
		if call.Function.Name != "invoke_skill" || json.Unmarshal([]byte(call.Function.Arguments), &arguments) != nil || arguments.Name == "" {
			return nil, fmt.Errorf("the model made a malformed call: %s(%.200s)", call.Function.Name, call.Function.Arguments)
		}
		skills = append(skills, arguments.Name)
	}
	return skills, nil
}

func (e endpoint) complete(messages ...message) (message, error) {
	body, err := json.Marshal(struct {
		Model    string          `json:"model"`
		Messages []message       `json:"messages"`
		Tools    json.RawMessage `json:"tools"`
	}{e.model, messages, json.RawMessage(skillTool)})
	if err != nil {
		return message{}, err
	}
	request, err := http.NewRequest(http.MethodPost, strings.TrimSuffix(e.url, "/")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return message{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return message{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, 16<<20))
	if err != nil {
		return message{}, err
	}
	var completion struct {
		Choices []struct {
			Message      message
			FinishReason string `json:"finish_reason"`
		}
	}
	if response.StatusCode != http.StatusOK || json.Unmarshal(data, &completion) != nil || len(completion.Choices) == 0 {
		return message{}, fmt.Errorf("the endpoint answered %s: %.200s", response.Status, data)
	}
	first := completion.Choices[0]
	if first.FinishReason == "length" || first.FinishReason == "content_filter" {
		// It may have been about to call the tool, so this is no "none".
		return message{}, errors.New("the model's answer was cut short: " + first.FinishReason)
	}
	return first.Message, nil
}
