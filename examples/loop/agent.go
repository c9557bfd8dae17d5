package main

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
)

// A message is one entry of the history. A tool call is an assistant's message
// with Tool set, and its JSON input as the Text.
type message struct {
	Role chat.Role
	Text string
	Tool string
}

// A model answers a history with a text or a tool call.
type model func(system []string, tools []skillcue.Tool, history []message) (message, error)

// An agent is a plain tool loop, which is right under every profile.
type agent struct {
	chat    *chat.Chat
	model   model
	files   fs.FS
	history []message
}

// turn answers one message of the user. If it fails, the history stays as it was, and a
// retry fires the same skills.
func (a *agent) turn(ctx context.Context, text string) error {
	history := append(slices.Clip(a.history), userMessage(text))
	for {
		reply, err := a.ask(ctx, history)
		if err != nil {
			return fmt.Errorf("asking the model: %w", err)
		}
		a.chat.Reply(describe(reply))
		history = append(history, reply)
		if reply.Tool == "" {
			a.history = history
			return nil
		}
		result, err := a.chat.Run(ctx, chat.Call{Tool: reply.Tool, Input: reply.Text}, a.read)
		if err != nil {
			return err
		}
		history = append(history, message{Role: chat.Results, Text: result})
	}
}

// ask sends the history to the model, with the skills added to a copy.
func (a *agent) ask(ctx context.Context, history []message) (message, error) {
	system, err := a.chat.System(ctx)
	if err != nil {
		return message{}, err
	}
	tools := []skillcue.Tool{readTool()}
	ours, err := a.chat.Tools([]string{readTool().Name})
	if err != nil {
		return message{}, err
	}
	for _, tool := range ours {
		tools = append(tools, tool.Tool)
	}
	var seen []chat.Message
	var origin []int
	for i, m := range history {
		seen, origin = append(seen, describe(m)), append(origin, i)
	}
	plan, err := a.chat.Sync(ctx, seen)
	if err != nil {
		return message{}, err
	}
	return a.model(system, tools, chat.Apply(plan, history, origin, appended, userMessage))
}

// compact replaces the history with a summary. The next request gets the invoked skills back.
func (a *agent) compact(ctx context.Context, summary string) error {
	a.history = []message{userMessage(summary)}
	return a.chat.Compact(ctx, []chat.Message{chat.FromUser(summary)})
}

// describe returns m as the chat sees it. Calls have no ids here, so their order tells them apart.
func describe(m message) chat.Message {
	switch m.Role {
	case chat.User:
		return chat.FromUser(m.Text)
	case chat.Results:
		return chat.FromTool("", m.Text)
	default:
		return chat.FromModel(m.Text)
	}
}

func userMessage(text string) message { return message{Role: chat.User, Text: text} }

func appended(m message, texts []string) message {
	m.Text += "\n\n" + strings.Join(texts, "\n\n")
	return m
}
