package anthropic_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/anthropic"
	"github.com/skillcue/skillcue/chat/chattest"
)

const (
	migration = `{"path":"db/1.sql"}`
	review    = `{"name":"review"}`
)

var _, everything, restored = chattest.Expect(skillcue.Universal())

// A reader is a tool of the host's. It fails on a file called missing.sql.
type reader string

func (r reader) Name() string                            { return string(r) }
func (reader) Description() string                       { return "Reads a file." }
func (reader) InputSchema() sdk.BetaToolInputSchemaParam { return sdk.BetaToolInputSchemaParam{} }
func (r reader) Execute(_ context.Context, input json.RawMessage) ([]sdk.BetaToolResultBlockParamContentUnion, error) {
	if strings.Contains(string(input), "missing.sql") {
		return nil, errors.New("no such file")
	}
	if strings.Contains(string(input), "search") {
		found := sdk.BetaSearchResultBlockParam{
			Source: "s", Title: "t", Content: []sdk.BetaTextBlockParam{{Text: "found"}},
		}
		return []sdk.BetaToolResultBlockParamContentUnion{{OfSearchResult: &found}}, nil
	}
	text := "the file"
	if r == "bash" {
		text = chattest.Tagged
	}
	return []sdk.BetaToolResultBlockParamContentUnion{{OfText: &sdk.BetaTextBlockParam{Text: text}}}, nil
}

// A host runs each turn on a new runner.
type host struct {
	*api
	chat    *anthropic.Chat
	history []sdk.BetaMessageParam

	streaming, unthreaded bool
	compactAfter          int // steps of the next turn; 0 for never
	retries               int
}

func newHost(t *testing.T, opts anthropic.Options) *host {
	return &host{api: newAPI(t), chat: anthropic.NewChat(chattest.Open(t, skillcue.Universal()), opts)}
}

func user(text string) sdk.BetaMessageParam {
	return sdk.NewBetaUserMessage(sdk.NewBetaTextBlock(text))
}

func (h *host) params(typed string) sdk.BetaToolRunnerParams {
	return sdk.BetaToolRunnerParams{DisableThread: h.unthreaded, BetaMessageNewParams: sdk.BetaMessageNewParams{
		Model: "m", MaxTokens: 100, System: []sdk.BetaTextBlockParam{{Text: "You help."}},
		Messages: append(slices.Clip(h.history), user(typed)),
	}}
}

// try runs one turn. A turn that fails leaves the history as it was.
func (h *host) try(typed string, script ...reply) error {
	h.play(script...)
	ctx, tools, retries := h.t.Context(), []sdk.BetaTool{reader("read")}, option.WithMaxRetries(h.retries)
	tools = append(tools, reader("bash"))
	stepped := func(compact func(sdk.BetaCompactionConfigUnionParam)) {
		h.compactAfter--
		if h.compactAfter == 0 {
			compact(sdk.BetaCompactionConfigUnionParam{})
		}
	}
	if !h.streaming {
		runner, err := h.chat.NewToolRunner(ctx, h.service, tools, h.params(typed), retries)
		must(h.t, err)
		for _, err := range runner.All(ctx) {
			if err != nil {
				return runner.Err()
			}
			stepped(runner.CompactBeforeNextTurn)
		}
		h.history = runner.Messages()
		return nil
	}
	runner, err := h.chat.NewToolRunnerStreaming(ctx, h.service, tools, h.params(typed), retries)
	must(h.t, err)
	for step, err := range runner.AllStreaming(ctx) {
		must(h.t, err)
		for _, err := range step {
			if err != nil {
				return runner.Err()
			}
		}
		stepped(runner.CompactBeforeNextTurn)
	}
	h.history = runner.Messages()
	return nil
}

func (h *host) say(typed string, script ...reply) {
	h.t.Helper()
	must(h.t, h.try(typed, script...))
}

// expect checks each request of the last turn.
func (h *host) expect(want ...chattest.Copies) {
	h.t.Helper()
	if len(h.seen()) != len(want) {
		h.t.Fatalf("got %d requests, want %d", len(h.seen()), len(want))
	}
	for i, p := range h.seen() {
		chattest.Check(h.t, fmt.Sprint("request ", i), p.String(), want[i])
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eachRunner(t *testing.T, test func(*testing.T, *host)) {
	for _, streaming := range []bool{false, true} {
		for _, unthreaded := range []bool{false, true} {
			t.Run(fmt.Sprint("streaming ", streaming, " unthreaded ", unthreaded), func(t *testing.T) {
				h := newHost(t, anthropic.Options{})
				h.streaming, h.unthreaded = streaming, unthreaded
				test(t, h)
			})
		}
	}
}

func TestConversation(t *testing.T) {
	for _, profile := range skillcue.Profiles() {
		t.Run(profile.Name, func(t *testing.T) {
			skills := chattest.Open(t, profile)
			fired, all, compacted := chattest.Expect(profile)
			fired.Keyword = all.Keyword
			name, input := chattest.ReviewCall(skills)
			eachRunner(t, func(t *testing.T, h *host) {
				h.chat = anthropic.NewChat(skills, anthropic.Options{})

				// The first try fails after the tools have run, and the host retries the whole turn.
				if err := h.try("use docker", calls("a", "read", migration, name, input), failure); err == nil {
					t.Fatal("the turn did not fail")
				}
				h.expect(fired, all)
				h.say("use docker", calls("b", "read", migration, "read", migration, name, input), says("done"))
				h.expect(fired, all)
				firstTurn := h.last()
				if firstTurn.Continued == h.unthreaded {
					t.Errorf("the request continues a thread: %t", firstTurn.Continued)
				}

				// The second turn is in another process, and the SDK retries a failed call.
				state, err := h.chat.Save()
				must(t, err)
				h.chat, err = anthropic.RestoreChat(skills, state, anthropic.Options{})
				must(t, err)
				stored := asJSON(h.history)
				h.history = nil
				must(t, json.Unmarshal([]byte(stored), &h.history))
				h.retries, h.compactAfter = 1, 1
				h.say("docker again", failure, calls("c", "read", migration), summary(), says("done again"))
				h.expect(all, all, all, compacted)
				if got := h.seen()[2].String(); !strings.HasPrefix(got, firstTurn.String()) {
					t.Errorf("the prompt cache is broken:\n%s\n%s", firstTurn, got)
				}

				h.say("thanks", says("welcome"))
				h.expect(compacted)
			})
		})
	}
}

// docs/embedding.md shows these calls.
func TestARunnerTakesThePlaceOfTheSDKs(t *testing.T) {
	h, skills := &host{api: newAPI(t)}, chattest.Open(t, skillcue.Universal())
	ctx, client, tools, params := t.Context(), h.client, []sdk.BetaTool{reader("read")}, h.params("use docker")
	h.play(calls("a", "read", migration, "invoke_skill", review), says("done"))

	chat := anthropic.NewChat(skills, anthropic.Options{})
	runner, err := chat.NewToolRunner(ctx, &client.Beta.Messages, tools, params)
	must(t, err)
	reply, err := runner.RunToCompletion(ctx)
	must(t, err)
	chattest.Check(t, "the last request", h.last().String(), everything)
	if got := reply.Content[0].Text; got != "done" {
		t.Errorf("got the reply %q", got)
	}
}

func TestTextGoesWhereItBelongs(t *testing.T) {
	h := newHost(t, anthropic.Options{PathArgs: []string{"target"}})
	params := h.params("use docker")
	h.play(calls("a", "read", `{"target":"db/missing.sql"}`),
		calls("b", "later", `{"target":"db/1.sql"}`), says("done"))
	runner, err := h.chat.NewToolRunner(t.Context(), h.service, []sdk.BetaTool{reader("read")}, params)
	must(t, err)
	runner.AddTools(reader("later"))
	last, err := runner.RunToCompletion(t.Context())
	must(t, err)

	p := h.last()
	typed, result := p.Messages[0].Content, p.Messages[len(p.Messages)-1].Content
	if p.System[0].Text != "You help." || !strings.Contains(asJSON(p.System[1:]), chattest.Listed) ||
		len(typed) != 2 || !strings.Contains(typed[1].Text, chattest.Keyword) ||
		len(result) != 1 || !strings.HasPrefix(string(result[0].Content), `[{"text":"the file"`) ||
		!strings.Contains(string(result[0].Content), chattest.Rule) {
		t.Errorf("got %s", p)
	}
	if last.Content[0].Text != "done" || len(params.System) != 1 || len(params.Messages[0].OfUser.Content) != 1 {
		t.Errorf("the reply is %v, and the host's parameters are now %s", last.Content, asJSON(params))
	}
}

func TestHistoryWithoutTheAddedText(t *testing.T) {
	eachRunner(t, func(_ *testing.T, h *host) {
		h.say("use docker", calls("a", "read", migration, "invoke_skill", review), says("done"))
		h.history = []sdk.BetaMessageParam{user("use docker"), h.history[len(h.history)-1]}
		h.say("docker again", says("done again"))
		h.expect(everything)
		h.say("once more", says("enough"))
		h.expect(everything)
	})
}

func TestGoingOnFromAFailedRunner(t *testing.T) {
	h := newHost(t, anthropic.Options{})
	h.play(calls("a", "read", migration, "invoke_skill", review), failure, says("done"))
	params := h.params("use docker")
	for _, fails := range []bool{true, false} {
		runner, err := h.chat.NewToolRunner(t.Context(), h.service, []sdk.BetaTool{reader("read")}, params)
		must(t, err)
		if _, err := runner.RunToCompletion(t.Context()); (err != nil) != fails {
			t.Fatalf("got %v", err)
		}
		params = runner.Params
	}
	chattest.Check(t, "the last request", h.last().String(), everything)
	if len(h.last().Tools) != 2 {
		t.Errorf("the tools are %s", h.last().Tools)
	}
}

func TestCompactionInTheMiddleOfAReply(t *testing.T) {
	eachRunner(t, func(t *testing.T, h *host) {
		h.say("use docker", calls("a", "read", migration, "invoke_skill", review), says("done"))
		compacting := calls("b", "read", `{"path":"README"}`)
		compacting.blocks = append(summary().blocks, compacting.blocks...)
		h.say("go on", compacting, says("going"))
		h.expect(everything, restored)
		if h.last().Continued == h.unthreaded {
			t.Errorf("the request continues a thread: %t", h.last().Continued)
		}
		h.say("use docker", says("done"))
		h.expect(chattest.Copies{Always: 1, Listed: 1, Keyword: 1, Invoked: 1})
	})
}

func TestCompactionThatEndsATurn(t *testing.T) {
	eachRunner(t, func(_ *testing.T, h *host) {
		h.compactAfter = 2
		h.say("use docker", calls("a", "read", migration, "invoke_skill", review), says("done"), summary())
		h.say("go on", says("going"))
		h.expect(restored)
	})
}

func TestSummaryOfTheHostsOwn(t *testing.T) {
	h := newHost(t, anthropic.Options{})
	h.say("use docker", calls("a", "invoke_skill", review), says("done"))
	h.history = []sdk.BetaMessageParam{user("So far: we use docker.")}
	must(t, h.chat.Compacted(t.Context(), h.history))
	h.say("go on", says("going"))
	h.expect(restored)
}

func TestTools(t *testing.T) {
	h := newHost(t, anthropic.Options{FileTool: true})
	files := h.chat.Conversation().FileTool().Name
	work := calls("a", "invoke_skill", `{"name":"nothing"}`, files, `{"name":"review","path":"list.md"}`)
	h.say("hello", work, says("done"))
	p := h.last()
	results := p.Messages[2].Content
	if !results[0].IsError || !strings.Contains(string(results[1].Content), chattest.Bundled) {
		t.Errorf("want a refusal and a file: %s", p)
	}
	definition := string(p.Tools[2])
	if !strings.Contains(definition, `"required":["name"]`) || !strings.Contains(definition, `"name":"invoke_skill"`) {
		t.Errorf("the skill tool is %s", definition)
	}

	_, err := h.chat.NewToolRunner(t.Context(), h.service, []sdk.BetaTool{reader("invoke_skill")}, h.params("hello"))
	if err == nil || !strings.Contains(err.Error(), `already has a tool called "invoke_skill"`) {
		t.Errorf("got %v", err)
	}
}

func TestSkillThatJoinsBetweenStepsKeepsTheThread(t *testing.T) {
	h := newHost(t, anthropic.Options{})
	must(t, h.chat.Select(t.Context(), skillcue.Selection{IDs: []skillcue.ID{}}))
	h.play(calls("a", "read", `{}`), says("done"))
	runner, err := h.chat.NewToolRunner(t.Context(), h.service, []sdk.BetaTool{reader("read")}, h.params("hello"))
	must(t, err)
	_, err = runner.NextMessage(t.Context())
	must(t, err)
	must(t, h.chat.Select(t.Context(), skillcue.Selection{IDs: []skillcue.ID{"workspace-1/review"}}))
	_, err = runner.NextMessage(t.Context())
	must(t, err)
	h.expect(chattest.Copies{Always: 1}, chattest.Copies{Always: 1, Listed: 1})
	if !h.last().Continued {
		t.Error("the thread was started again")
	}
}

func TestSkillThatJoinsBetweenTurnsKeepsThePromptCache(t *testing.T) {
	eachRunner(t, func(t *testing.T, h *host) {
		must(t, h.chat.Select(t.Context(), skillcue.Selection{IDs: []skillcue.ID{}}))
		h.say("hello", calls("a", "read", `{}`), says("done"))
		must(t, h.chat.Select(t.Context(), skillcue.Selection{IDs: []skillcue.ID{"workspace-1/review"}}))
		h.say("go on", says("going"))
		h.expect(chattest.Copies{Always: 1, Listed: 1})
		if _, after, _ := strings.Cut(h.last().String(), `"done"`); !strings.Contains(after, chattest.Listed) {
			t.Errorf("the skill is announced before the last reply:\n%s", h.last())
		}
	})
}
