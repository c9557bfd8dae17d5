package chat_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
	"github.com/skillcue/skillcue/chat/chattest"
)

// These tests run the example's agent.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newAgent(skills *skillcue.Skills) *agent {
	return &agent{chat: chat.New(skills, chat.Options{}), tool: func(_ context.Context, c chat.Call) (string, error) {
		return map[string]string{"bash": chattest.Tagged, "read": "the file"}[c.Tool], nil
	}}
}

// say runs a turn, which fails if the answers run out, and returns its requests.
func (a *agent) say(t *testing.T, typed string, answers ...message) (requests []string) {
	errFailed := errors.New("overloaded")
	a.model = func(system []string, tools []chat.Tool, messages []message) (message, error) {
		request := fmt.Sprint(system, messages)
		for _, tool := range tools {
			request += tool.Description
		}
		requests = append(requests, request)
		if len(requests) > len(answers) {
			return message{}, errFailed
		}
		answer := answers[len(requests)-1]
		answer.Role = "assistant"
		return answer, nil
	}
	if err := a.turn(t.Context(), typed); !errors.Is(err, errFailed) {
		must(t, err)
	}
	return requests
}

func (a *agent) summarise(t *testing.T, summary string) {
	a.history = []message{userMessage(summary)}
	must(t, a.chat.Compact(t.Context(), []chat.Message{chat.FromUser(summary)}))
}

func (a *agent) reopen(t *testing.T, skills *skillcue.Skills) {
	state, err := a.chat.Save()
	must(t, err)
	a.chat, err = chat.Restore(skills, state, chat.Options{})
	must(t, err)
}

func TestTheRecipePlaysTheScript(t *testing.T) {
	skills := chattest.Open(t, skillcue.Universal())
	a := newAgent(skills)
	chattest.Play(t, func(turn chattest.Turn) []string {
		a.reopen(t, skills)
		if turn.Summary != "" {
			a.summarise(t, turn.Summary)
		}
		var answers []message
		for _, answer := range turn.Answers {
			m := message{Text: answer.Text}
			for _, call := range answer.Calls {
				m.ID, m.Calls = call.ID, append(m.Calls, chat.Call{Tool: call.Tool, Input: call.Input})
			}
			if m.Text+m.ID != "" {
				answers = append(answers, m)
			}
		}
		return a.say(t, turn.Typed, answers...)
	})
}

func TestTheRecipeIsRightUnderEveryProfile(t *testing.T) {
	for _, profile := range skillcue.Profiles() {
		t.Run(profile.Name, func(t *testing.T) {
			dir := t.TempDir()
			must(t, os.Mkdir(filepath.Join(dir, "review"), 0o755))
			text := "---\nname: review\ndescription: " + chattest.Listed + "\n---\n" + chattest.Invoked
			must(t, os.WriteFile(filepath.Join(dir, "review", "SKILL.md"), []byte(text), 0o644))
			skills, err := skillcue.Open(t.Context(), skillcue.Options{
				Profile: profile, Workdir: dir, OnlySources: true, Sources: []skillcue.Source{{Path: dir}},
				Selection: skillcue.Selection{Delivery: skillcue.OnDemand},
			})
			must(t, err)
			typed, answers := "/review it", []message{{Text: "Done."}}
			if profile.Name == "codex" {
				typed = "$review it"
			}
			if _, useful := skills.NewConversation().Tool(); useful {
				tool, input := chattest.ReviewCall(skills)
				typed = "look it over"
				call := message{ID: "the-call", Calls: []chat.Call{{Tool: tool, Input: input}}}
				answers = slices.Insert(answers, 0, call)
			}
			a := newAgent(skills)
			a.say(t, typed, answers[:len(answers)-1]...)
			a.say(t, typed, answers...)
			request := a.say(t, "thanks", message{Text: "Welcome."})[0]
			chattest.Check(t, "the request", request, chattest.Copies{Listed: 1, Invoked: 1})
			if strings.Index(request, chattest.Invoked) < strings.Index(request, "the-call") {
				t.Errorf("the skill comes before its call: %s", request)
			}
		})
	}
}

var (
	done = message{Text: "Done."}
	work = message{ID: "work", Calls: []chat.Call{
		{Tool: "read", Input: `{"path":"db/1.sql"}`}, {Tool: "bash", Input: chattest.Tag},
		{Tool: "invoke_skill", Input: `{"name":"review"}`},
	}}
	again  = message{ID: "again", Calls: work.Calls[:2]}
	worked = chattest.Copies{Always: 1, Listed: 1, Rule: 1, Invoked: 1, Held: 1}
)

func TestWhatToolsGaveOutlivesAnEditBeforeThem(t *testing.T) {
	skills := chattest.Open(t, skillcue.Universal())
	a := newAgent(skills)
	a.say(t, "use docker", done)
	a.say(t, "release", work, done)
	a.reopen(t, skills)
	a.history[0].Text = "use podman"
	chattest.Check(t, "the request", a.say(t, "once more", again, done)[1], worked)
	a.summarise(t, "So far.")
	chattest.Check(t, "the summary", a.say(t, "go on", done)[0], chattest.Copies{Always: 1, Listed: 1, Invoked: 1})
}

func TestSummariesAreTakenBackWhateverFollowedThem(t *testing.T) {
	skills := chattest.Open(t, skillcue.Universal())
	a := newAgent(skills)
	a.say(t, "hello", done)
	whole := slices.Clone(a.history)
	a.summarise(t, "So far.")
	a.say(t, "release", work, done)
	whole = append(whole, a.history[1:]...)
	a.summarise(t, "And then.")
	a.reopen(t, skills)
	a.history = whole
	chattest.Check(t, "the whole history", a.say(t, "once more", again, done)[1], worked)
}

func TestATurnThatWasSummarisedAndFailedLeavesNothing(t *testing.T) {
	skills := chattest.Open(t, skillcue.Universal())
	a := newAgent(skills)
	a.say(t, "hello", done)
	older := slices.Clone(a.history)
	a.say(t, "use docker", work)
	a.summarise(t, "So far.")
	a.reopen(t, skills)
	a.history = older
	requests := a.say(t, "release", work, done)
	chattest.Check(t, "the retry", requests[0], chattest.Copies{Always: 1, Listed: 1})
	chattest.Check(t, "its next request", requests[1], worked)
}

// docs/embedding.md shows this step.
func TestOneStepOfALoop(t *testing.T) {
	ctx, a := t.Context(), newAgent(chattest.Open(t, skillcue.Universal()))
	history, seenByModel := []message{userMessage("use docker")}, ""
	a.model = func(system []string, _ []chat.Tool, messages []message) (message, error) {
		seenByModel = fmt.Sprint(system, messages)
		return work, nil
	}
	system, err := a.chat.System(ctx)
	must(t, err)
	tools, err := a.chat.Tools([]string{"read", "bash"})
	must(t, err)
	seen, origin := describe(history...)
	plan, err := a.chat.Sync(ctx, seen)
	must(t, err)
	answer, err := a.model(system, tools, chat.Apply(plan, history, origin, appended, userMessage))
	must(t, err)
	a.chat.Reply(chat.FromModel(answer.Text, answer.ID))
	for _, call := range answer.Calls {
		result, err := a.chat.Run(ctx, call, a.tool)
		must(t, err)
		seenByModel += result
	}
	want := worked
	want.Keyword = 1
	chattest.Check(t, "the step", seenByModel, want)
}
