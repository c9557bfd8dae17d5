package openai_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/openai"
	"github.com/skillcue/skillcue/chat/chattest"
)

const migration = `{"path":"db/1.sql"}`

var done = chattest.Answer{Text: "Done."}

// calls is an answer that calls tools, given as name and input in turn.
func calls(tools ...string) (answer chattest.Answer) {
	for i := 0; i < len(tools); i += 2 {
		call := struct{ ID, Tool, Input string }{fmt.Sprint("call_", i), tools[i], tools[i+1]}
		answer.Calls = append(answer.Calls, call)
	}
	return answer
}

func runTool(_ context.Context, call openai.Call) (string, error) {
	if strings.Contains(call.Input, "missing") {
		return "", errors.New("no such file")
	}
	if call.Tool == "bash" {
		return chattest.Tagged, nil
	}
	return "the file", nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The ways in which a host keeps its history.
const (
	completions  = "completions"
	chained      = "previous_response_id"
	stateless    = "whole input"
	conversation = "conversation"
)

type host struct {
	*api
	t         *testing.T
	skills    *skillcue.Skills
	chat      *openai.Chat
	way       string
	streaming bool

	messages []sdk.ChatCompletionMessageParamUnion
	input    responses.ResponseInputParam
	previous param.Opt[string]
}

func eachHost(t *testing.T, profile skillcue.Profile, ways []string, test func(*testing.T, *host)) {
	skills := chattest.Open(t, profile)
	for _, way := range ways {
		for _, streaming := range []bool{false, true} {
			t.Run(fmt.Sprint(way, " streaming ", streaming), func(t *testing.T) {
				h := &host{api: newAPI(), t: t, skills: skills, way: way, streaming: streaming}
				defer h.Close()
				h.chat = openai.NewChat(skills, openai.Options{})
				test(t, h)
			})
		}
	}
}

// say runs a turn with a restored chat, and returns its prompts. A turn that fails leaves the history as it was.
func (h *host) say(typed string, script ...chattest.Answer) []string {
	state, err := h.chat.Save()
	must(h.t, err)
	h.chat, err = openai.RestoreChat(h.skills, state, openai.Options{})
	must(h.t, err)
	h.play(script...)
	if h.way == completions {
		err = h.complete(h.t.Context(), typed)
	} else {
		err = h.respond(h.t.Context(), typed)
	}
	if refusal, ok := errors.AsType[*sdk.Error](err); !ok {
		must(h.t, err)
	} else if refusal.StatusCode != http.StatusServiceUnavailable {
		h.t.Fatal(refusal.Message)
	}
	return h.play()
}

func (h *host) complete(ctx context.Context, typed string) error {
	messages := append(slices.Clip(h.messages), sdk.UserMessage(typed))
	for {
		request, err := h.chat.Completion(ctx, sdk.ChatCompletionNewParams{Model: "m", Messages: messages})
		must(h.t, err)
		var completion *sdk.ChatCompletion
		if h.streaming {
			var all sdk.ChatCompletionAccumulator
			stream := h.client.Chat.Completions.NewStreaming(ctx, request)
			for stream.Next() {
				all.AddChunk(stream.Current())
			}
			completion, err = &all.ChatCompletion, stream.Err()
		} else {
			completion, err = h.client.Chat.Completions.New(ctx, request)
		}
		if err != nil {
			return err
		}
		answer := completion.Choices[0].Message
		results, err := h.chat.ToolMessages(ctx, answer, runTool)
		must(h.t, err)
		messages = append(append(messages, answer.ToParam()), results...)
		if len(results) == 0 {
			h.messages = messages
			return nil
		}
	}
}

func userItem(text string) responses.ResponseInputItemUnionParam {
	return responses.ResponseInputItemParamOfMessage(text, responses.EasyInputMessageRoleUser)
}

func (h *host) respond(ctx context.Context, typed string) error {
	params := responses.ResponseNewParams{Model: "m", PreviousResponseID: h.previous}
	if h.way == conversation {
		params.Conversation.OfString = sdk.String("conv")
	}
	input := append(slices.Clip(h.input), userItem(typed))
	for {
		params.Input.OfInputItemList = input
		request, err := h.chat.Response(ctx, params)
		must(h.t, err)
		var response *responses.Response
		if h.streaming {
			stream := h.client.Responses.NewStreaming(ctx, request)
			for stream.Next() {
				response = new(stream.Current().AsResponseCompleted().Response)
			}
			err = stream.Err()
		} else {
			response, err = h.client.Responses.New(ctx, request)
		}
		if err != nil {
			return err
		}
		outputs, err := h.chat.ToolOutputs(ctx, response, runTool)
		must(h.t, err)
		for _, out := range response.Output {
			input = append(input, param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(out.RawJSON())))
		}
		if h.way != stateless {
			input = nil
		}
		if h.way == chained {
			params.PreviousResponseID = sdk.String(response.ID)
		}
		input = append(input, outputs...)
		if len(outputs) == 0 {
			h.input, h.previous = input, params.PreviousResponseID
			return nil
		}
	}
}

func (h *host) summarise(summary string) {
	h.messages = []sdk.ChatCompletionMessageParamUnion{sdk.UserMessage(summary)}
	h.input, h.previous = responses.ResponseInputParam{userItem(summary)}, param.Opt[string]{}
	if h.way == completions {
		must(h.t, h.chat.Compacted(h.t.Context(), h.messages))
	} else {
		must(h.t, h.chat.CompactedInput(h.t.Context(), h.input))
	}
}

func TestTheScript(t *testing.T) {
	eachHost(t, skillcue.Universal(), []string{completions, chained, stateless}, func(t *testing.T, h *host) {
		chattest.Play(t, func(turn chattest.Turn) []string {
			if turn.Summary != "" {
				h.summarise(turn.Summary)
			}
			return h.say(turn.Typed, turn.Answers...)
		})
	})
}

func TestProfiles(t *testing.T) {
	for _, profile := range skillcue.Profiles() {
		t.Run(profile.Name, func(t *testing.T) {
			_, all, _ := chattest.Expect(profile)
			eachHost(t, profile, []string{completions, chained, stateless, conversation}, func(t *testing.T, h *host) {
				name, input := chattest.ReviewCall(h.skills)
				h.say("use docker") // it fails
				first := h.say("use docker", calls(name, input, "read", migration), done)[1]
				second := h.say("docker again", done)[0]
				chattest.Check(t, "the first turn", first, all)
				chattest.Check(t, "the second turn", second, all)
				if !strings.HasPrefix(second, first) {
					t.Errorf("the prompt cache is broken:\n%s\n%s", first, second)
				}
			})
		})
	}
}

func TestACompactionByTheAPI(t *testing.T) {
	_, all, compacted := chattest.Expect(skillcue.Universal())
	eachHost(t, skillcue.Universal(), []string{chained, stateless, conversation}, func(t *testing.T, h *host) {
		h.say("use docker", calls("invoke_skill", `{"name":"review"}`, "read", migration), done)
		h.say("go on", chattest.Answer{Text: compacts})
		chattest.Check(t, "the next turn", h.say("and on", done)[0], compacted)
		chattest.Check(t, "the turn after", h.say("use docker", calls("read", migration), done)[1], all)
	})
}

func TestAFailedToolFiresNothingAndAPatchDoes(t *testing.T) {
	eachHost(t, skillcue.Universal(), []string{chained}, func(t *testing.T, h *host) {
		patch := calls("apply_patch", "*** Begin Patch\n*** Add File: db/2.sql\n+x\n*** End Patch")
		prompts := h.say("hi", calls("read", `{"path":"db/missing.sql"}`), patch, done)
		if strings.Contains(prompts[1], chattest.Rule) || !strings.Contains(prompts[1], "Error: no such file") {
			t.Errorf("got %s", prompts[1])
		}
		chattest.Check(t, "the request", prompts[2], chattest.Copies{Always: 1, Listed: 1, Rule: 1})
	})
}

func TestTextGoesWhereItBelongs(t *testing.T) {
	chat := openai.NewChat(chattest.Open(t, skillcue.Universal()), openai.Options{})
	params := sdk.ChatCompletionNewParams{Messages: []sdk.ChatCompletionMessageParamUnion{
		sdk.DeveloperMessage("You help."),
		sdk.UserMessage([]sdk.ChatCompletionContentPartUnionParam{
			sdk.TextContentPart("is this docker?"),
			sdk.ImageContentPart(sdk.ChatCompletionContentPartImageImageURLParam{URL: "data:,"}),
		}),
	}}
	request, err := chat.Completion(t.Context(), params)
	must(t, err)
	sent, err := json.Marshal(request)
	must(t, err)
	for path, want := range map[string]string{
		"messages.0.role": "developer", "messages.0.content": "You help.\n\n", "messages.1.content.2.type": "text",
		"messages.1.content.2.text": chattest.Keyword, "tools.0.function.parameters.required": "name",
	} {
		if got := gjson.GetBytes(sent, path).String(); !strings.Contains(got, want) {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	kept, err := json.Marshal(params)
	must(t, err)
	chattest.Check(t, "the host's parameters", string(kept), chattest.Copies{})
	_, err = chat.Completion(t.Context(), request)
	if err == nil || !strings.Contains(err.Error(), "already has a tool") {
		t.Errorf("a request that has its skills gave %v", err)
	}
}

func TestTheServerRefusesWhatTheAPIDoes(t *testing.T) {
	const call, result = `{"role":"assistant","tool_calls":[{"id":"1"}]}`, `{"role":"tool","tool_call_id":"1"}`
	for _, messages := range []string{call, result, call + `,{"role":"user"},` + result} {
		if checkMessages(gjson.Parse("["+messages+"]").Array()) == nil {
			t.Errorf("it takes %s", messages)
		}
	}
	for _, items := range []string{
		`{"type":"function_call","call_id":"1"}`, `{"type":"function_call_output","call_id":"1"}`,
		`{"type":"reasoning"},{"role":"user"}`,
	} {
		if checkItems(gjson.Parse("["+items+"]").Array()) == nil {
			t.Errorf("it takes %s", items)
		}
	}
}
