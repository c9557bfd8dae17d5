package chat_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
)

// A message stands for your framework's.
type message struct {
	Role  string // "user", "assistant" or "tool"
	Text  string
	ID    string // of the call that it makes or answers
	Calls []chat.Call
}

type agent struct {
	chat    *chat.Chat
	model   func(system []string, tools []chat.Tool, messages []message) (message, error)
	tool    func(context.Context, chat.Call) (string, error)
	history []message
}

// turn answers one message of the user's. If it fails, the history stays as it was.
func (a *agent) turn(ctx context.Context, typed string) error {
	history := append(a.history, message{Role: "user", Text: typed})
	for {
		system, err := a.chat.System(ctx)
		if err != nil {
			return err
		}
		tools, err := a.chat.Tools([]string{"read", "bash"})
		if err != nil {
			return err
		}
		seen, origin := describe(history...)
		plan, err := a.chat.Sync(ctx, seen)
		if err != nil {
			return err
		}
		answer, err := a.model(system, tools, chat.Apply(plan, history, origin, appended, userMessage))
		if err != nil {
			return err
		}
		a.chat.Reply(chat.FromModel(answer.Text, answer.ID))
		history = append(history, answer)
		for _, call := range answer.Calls {
			result, err := a.chat.Run(ctx, call, a.tool)
			if err != nil {
				return err
			}
			history = append(history, message{Role: "tool", ID: answer.ID, Text: result})
		}
		if len(answer.Calls) == 0 {
			a.history = history
			return nil
		}
	}
}

// describe returns the messages as a chat sees them, and the index of each. It would leave out system messages.
func describe(messages ...message) (seen []chat.Message, origin []int) {
	for i, m := range messages {
		switch m.Role {
		case "user":
			seen = append(seen, chat.FromUser(m.Text))
		case "assistant":
			seen = append(seen, chat.FromModel(m.Text, m.ID))
		case "tool":
			seen = append(seen, chat.FromTool(m.ID, m.Text))
		default:
			continue
		}
		origin = append(origin, i)
	}
	return seen, origin
}

func appended(m message, texts []string) message {
	m.Text += "\n\n" + strings.Join(texts, "\n\n")
	return m
}

func userMessage(text string) message { return message{Role: "user", Text: text} }

func Example() {
	ctx := context.Background()
	skills, err := skillcue.Open(ctx, skillcue.Options{OnlySources: true, Skills: []skillcue.Skill{
		{Name: "tags", TriggerBefore: []string{"Bash(git tag *)"}, Body: "Check the changelog first."},
	}})
	if err != nil {
		log.Fatal(err)
	}
	tag := []chat.Call{{Tool: "bash", Input: `{"command": "git tag v1"}`}}
	answers := []message{{ID: "1", Calls: tag}, {ID: "2", Calls: tag}, {Text: "Done."}}
	a := &agent{chat: chat.New(skills, chat.Options{})}
	a.model = func(_ []string, _ []chat.Tool, messages []message) (message, error) {
		fmt.Println("the model has the rule:", strings.Contains(fmt.Sprint(messages), "changelog"))
		answer := answers[0]
		answer.Role, answers = "assistant", answers[1:]
		return answer, nil
	}
	a.tool = func(_ context.Context, call chat.Call) (string, error) {
		fmt.Println("running", call.Input)
		return "ok", nil
	}
	if err := a.turn(ctx, "Release it."); err != nil {
		log.Fatal(err)
	}
	// Output:
	// the model has the rule: false
	// the model has the rule: true
	// running {"command": "git tag v1"}
	// the model has the rule: true
}
