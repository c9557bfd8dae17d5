package eino_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/adk/middlewares/agentsmd"
	"github.com/cloudwego/eino/adk/middlewares/dynamictool/toolsearch"
	"github.com/cloudwego/eino/adk/middlewares/summarization"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/schema"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/eino"
	"github.com/skillcue/skillcue/chat/chattest"
)

const migration = `{"path":"db/1.sql"}`

var opening, everything, _ = chattest.Expect(skillcue.Universal())

func newChat(t *testing.T, opts eino.Options) *eino.Chat {
	return eino.NewChat(chattest.Open(t, skillcue.Universal()), opts)
}

func TestConversation(t *testing.T) {
	for _, profile := range skillcue.Profiles() {
		for _, streaming := range []bool{false, true} {
			t.Run(fmt.Sprint(profile.Name, " streaming ", streaming), func(t *testing.T) {
				skills := chattest.Open(t, profile)
				opening, all, compacted := chattest.Expect(profile)
				name, input := chattest.ReviewCall(skills)
				h, chat := &host{t: t, streaming: streaming}, eino.NewChat(skills, eino.Options{})
				work := calls("a", "read", migration, "read", migration, name, input)
				fired := opening
				fired.Keyword = all.Keyword

				// The first try fails after the tools have run, and the host retries the whole turn.
				h.model.replies = script(work, nil)
				err := h.try(t.Context(), schema.UserMessage("use docker"), chat.Middleware())
				if !errors.Is(err, errOverloaded) {
					t.Fatalf("got %v, want the model's error", err)
				}
				h.say("use docker", script(calls("b", "read", migration, name, input), says("done")), chat.Middleware())
				for i, want := range []chattest.Copies{fired, all, fired, all} {
					chattest.Check(t, fmt.Sprint("request ", i), text(h.model.inputs[i]...), want)
				}
				firstTurn := h.model.last()

				// The second turn is in another process, and eino retries a failed call.
				state, err := chat.Save()
				must(t, err)
				chat, err = eino.RestoreChat(skills, state, eino.Options{})
				must(t, err)
				h.retries, h.model.inputs = 1, nil
				h.say("docker again", script(nil, calls("c", "read", migration), says("done again")), chat.Middleware())
				for i, request := range h.model.inputs {
					chattest.Check(t, fmt.Sprint("request ", i, " of the second turn"), text(request...), all)
					if !strings.HasPrefix(text(request...), firstTurn) {
						t.Errorf("request %d breaks the prompt cache:\n%s", i, text(request...))
					}
				}
				kept := text(h.history...)
				if strings.Contains(kept, chattest.Keyword) || strings.Contains(kept, chattest.Rule) {
					t.Errorf("the host's messages were changed:\n%s", kept)
				}

				h.summarise = true
				h.say("go on", script(says("going")), chat.Middleware(), h.summariser(summarization.Config{}))
				chattest.Check(t, "the request after the summary", h.model.last(), compacted)
				if !strings.Contains(h.model.last(), "We use docker.") {
					t.Errorf("there was no summary:\n%s", h.model.last())
				}

				// eino forgets its summary with the run, so this host sends the whole history again.
				h.say("and on", script(says("gone")), chat.Middleware())
				chattest.Check(t, "the whole history", h.model.last(), all)
			})
		}
	}
}

func TestTextGoesWhereItBelongs(t *testing.T) {
	readers := []tool.BaseTool{
		plainTool{"read"}, streamedTool{"read"}, enhancedTool{"read"}, enhancedStreamedTool{"read"},
	}
	for _, read := range readers {
		h := &host{t: t, read: read}
		h.say("use docker", script(calls("a", "read", `{"target":"db/1.sql"}`), says("done")),
			newChat(t, eino.Options{PathArgs: []string{"target"}}).Middleware())
		request := h.model.inputs[1]
		if len(request) != 4 {
			t.Fatalf("%T: got\n%s", read, text(request...))
		}
		for i, parts := range [][2]string{
			{"system: You help the team.", chattest.Listed}, {"user: use docker", chattest.Keyword},
			{}, {"content", chattest.Rule},
		} {
			_, after, found := strings.Cut(text(request[i]), parts[0])
			if !found || !strings.Contains(after, parts[1]) {
				t.Errorf("%T: want %q and then %q in %s", read, parts[0], parts[1], text(request[i]))
			}
		}
	}
}

func TestParallelResultsMayComeBackInAnyOrder(t *testing.T) {
	h, chat := &host{t: t}, newChat(t, eino.Options{})
	h.say("hello", script(calls("a", "read", migration, "read", `{"path":"other"}`), says("done")), chat.Middleware())
	firstTurn := h.model.last()
	for range 2 {
		slices.Reverse(h.history[2:4])
		h.say("again", script(says("done")), chat.Middleware())
		if !strings.HasPrefix(h.model.last(), firstTurn) {
			t.Errorf("the first turn changed:\n%s", h.model.last())
		}
	}
}

func TestMessageWithAnImage(t *testing.T) {
	h := &host{t: t, model: scripted{replies: script(says("done"))}}
	message := &schema.Message{Role: schema.User, UserInputMultiContent: []schema.MessageInputPart{
		{Type: schema.ChatMessagePartTypeText, Text: "is this docker?"}, {Type: schema.ChatMessagePartTypeImageURL},
	}}
	must(t, h.try(t.Context(), message, newChat(t, eino.Options{}).Middleware()))
	sent := h.model.inputs[0][1]
	parts := sent.UserInputMultiContent
	if sent.Content != "" || len(parts) != 3 || !strings.Contains(parts[2].Text, chattest.Keyword) {
		t.Errorf("got %s", text(sent))
	}
}

func TestMessageThatIsSummarisedAtOnceStillFires(t *testing.T) {
	h := &host{t: t, summarise: true}
	chat := newChat(t, eino.Options{})
	h.say("use docker", script(says("done")), chat.Middleware(), h.summariser(summarization.Config{}))
	chattest.Check(t, "the request", h.model.last(), chattest.Copies{Always: 1, Listed: 1, Keyword: 1})
}

func TestSummaryOfTheHostsOwn(t *testing.T) {
	h, chat := &host{t: t}, newChat(t, eino.Options{})
	h.say("use docker", script(calls("a", "invoke_skill", `{"name":"review"}`), says("done")), chat.Middleware())
	h.summarise = true
	h.say("go on", script(says("going")), chat.Middleware(), h.summariser(summarization.Config{
		Finalize: func(_ context.Context, _ []*schema.Message, summary *schema.Message) ([]*schema.Message, error) {
			return []*schema.Message{schema.UserMessage(summary.Content)}, nil
		},
		Callback: func(ctx context.Context, _, after adk.ChatModelAgentState) error {
			h.history = after.Messages
			return chat.Compacted(ctx, after.Messages)
		},
	}))
	chattest.Check(t, "the request", h.model.last(), chattest.Copies{Always: 1, Listed: 1, Invoked: 1})
}

type dockerNotes struct{}

func (dockerNotes) Read(context.Context, *agentsmd.ReadRequest) (*agentsmd.FileContent, error) {
	return &agentsmd.FileContent{Content: "We ship with docker."}, nil
}

func TestOtherMiddlewaresTextIsNotTyped(t *testing.T) {
	config := &agentsmd.Config{Backend: dockerNotes{}, AgentsMDFiles: []string{"/NOTES.md"}}
	notes, err := agentsmd.New(t.Context(), config)
	must(t, err)
	search, err := toolsearch.New(t.Context(), &toolsearch.Config{DynamicTools: []tool.BaseTool{plainTool{"docker"}}})
	must(t, err)
	h := &host{t: t}
	h.say("hello", script(says("hi")), newChat(t, eino.Options{}).Middleware(), notes, search)
	chattest.Check(t, "the request", h.model.last(), opening)
	if n := strings.Count(text(h.model.inputs[0][1:]...), "docker"); n != 2 {
		t.Errorf("the middlewares name docker %d times:\n%s", n, h.model.last())
	}
}

func TestTools(t *testing.T) {
	h, chat := &host{t: t}, newChat(t, eino.Options{FileTool: true})
	files := chat.Conversation().FileTool().Name
	work := calls("a", "invoke_skill", `{"name":"nothing"}`, "invoke_skill", `{`,
		files, `{"name":"review","path":"list.md"}`)
	h.say("hello", script(work, says("done")), chat.Middleware())
	got := h.model.last()
	if strings.Count(got, "tool: Error: ") != 2 || !strings.Contains(got, "tool: "+chattest.Bundled) {
		t.Errorf("want two refusals and a file:\n%s", got)
	}
	input, err := h.model.tools[1].ToJSONSchema()
	must(t, err)
	if _, ok := input.Properties.Get("name"); !ok || fmt.Sprint(input.Required) != "[name]" {
		t.Errorf("the skill tool's schema is %+v", input)
	}

	h.read = plainTool{"invoke_skill"}
	err = h.try(t.Context(), schema.UserMessage("hello"), chat.Middleware())
	if err == nil || !strings.Contains(err.Error(), `already has a tool called "invoke_skill"`) {
		t.Errorf("got %v", err)
	}
}

func TestOneMiddlewareForManyChats(t *testing.T) {
	type key struct{}
	handler := eino.Middleware(func(ctx context.Context) *eino.Chat {
		chat, _ := ctx.Value(key{}).(*eino.Chat)
		return chat
	})
	parent := newChat(t, eino.Options{})
	for _, chat := range []*eino.Chat{parent, parent.Fork(), nil} {
		want := everything
		want.Invoked = 0
		if chat == nil {
			want = chattest.Copies{}
		}
		h := &host{t: t, model: scripted{replies: script(calls("a", "read", migration), says("done"))}}
		must(t, h.try(context.WithValue(t.Context(), key{}, chat), schema.UserMessage("use docker"), handler))
		chattest.Check(t, "the request", h.model.last(), want)
	}
}

func TestSkillThatJoinsIsAnnounced(t *testing.T) {
	h, chat := &host{t: t}, newChat(t, eino.Options{})
	must(t, chat.Select(t.Context(), skillcue.Selection{IDs: []skillcue.ID{}}))
	h.say("hello", script(says("hi")), chat.Middleware())
	before := h.model.last()
	must(t, chat.Select(t.Context(), skillcue.Selection{IDs: []skillcue.ID{"workspace-1/review"}}))
	h.say("and now?", script(says("a review")), chat.Middleware())
	chattest.Check(t, "the first request", before, chattest.Copies{Always: 1})
	chattest.Check(t, "the second request", h.model.last(), opening)
	if !strings.HasPrefix(h.model.last(), before) {
		t.Errorf("the prompt cache is broken:\n%s", h.model.last())
	}
}

func TestHostThatNeverKeepsTheSummary(t *testing.T) {
	h, chat := &host{t: t}, newChat(t, eino.Options{})
	summarised := func(message string, replies ...*schema.Message) {
		h.summarise = true
		h.say(message, replies, chat.Middleware(), h.summariser(summarization.Config{}))
	}
	h.say("hello", script(says("hi")), chat.Middleware())
	summarised("use docker", calls("a", "read", migration), says("done"))
	h.say("go on", script(says("going")), chat.Middleware())
	chattest.Check(t, "the whole history", h.model.last(), chattest.Copies{Always: 1, Listed: 1, Keyword: 1, Rule: 1})

	summarised("look it over", calls("b", "invoke_skill", `{"name":"review"}`), says("reviewed"))
	h.say("docker again", script(says("again")), chat.Middleware())
	chattest.Check(t, "the whole history with an invocation", h.model.last(), everything)
	summarised("thanks", says("welcome"))
	chattest.Check(t, "the next summary", h.model.last(), chattest.Copies{Always: 1, Listed: 1, Invoked: 1})
}

func TestAnotherAgentsWordsFireNothing(t *testing.T) {
	h := &host{t: t}
	h.say("For context: [builder] said: I used docker.", script(says("ok")), newChat(t, eino.Options{}).Middleware())
	chattest.Check(t, "the request", h.model.last(), opening)
}

func TestParallelCallsWithNoIDsKeepTheirRules(t *testing.T) {
	work := calls("", "read", migration, "read", `{"path":"a.go"}`)
	for i := range work.ToolCalls {
		work.ToolCalls[i].ID = ""
	}
	h := &host{t: t}
	h.say("hi", script(work, says("ok")), newChat(t, eino.Options{}).Middleware())
	want := opening
	want.Rule = 1
	chattest.Check(t, "the request", h.model.last(), want)
}
