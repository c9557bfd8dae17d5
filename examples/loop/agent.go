package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/skillcue/skillcue"
)

// A message is one entry of the history. A tool call is an assistant's message
// with Tool set, and its JSON input as the Text.
type message struct {
	Role string // "user", "assistant" or "tool"
	Text string
	Tool string
}

// A model answers a history with a text or a tool call.
type model func(system string, tools []skillcue.Tool, history []message) (message, error)

// An agent is a plain tool loop. It places each text where the universal profile
// wants it; a host that takes any profile reads each result's Placement.
type agent struct {
	conv    *skillcue.Conversation
	model   model
	files   fs.FS
	history []message
}

// turn answers one message of the user. If it fails, it leaves no trace, so that a
// retry fires the same skills.
func (a *agent) turn(ctx context.Context, text string) (err error) {
	checkpoint, length := a.conv.Checkpoint(), len(a.history)
	defer func() {
		if err != nil {
			a.conv.Rollback(checkpoint)
			a.history = a.history[:length]
		}
	}()

	prompt, err := a.conv.System(ctx)
	if err != nil {
		return err
	}
	tools := []skillcue.Tool{readTool()}
	if tool, useful := a.conv.Tool(); useful {
		tools = append(tools, tool)
	}
	fired, err := a.conv.Message(ctx, text)
	if err != nil {
		return err
	}
	a.history = append(a.history, message{Role: "user", Text: join(text, fired.Text)})

	for {
		reply, err := a.model(join("You are a coding agent.", prompt.Text), tools, a.history)
		if err != nil {
			return fmt.Errorf("asking the model: %w", err)
		}
		a.history = append(a.history, reply)
		if reply.Tool == "" {
			return nil
		}
		result, err := a.call(ctx, reply.Tool, []byte(reply.Text))
		if refusal, ok := errors.AsType[*skillcue.Error](err); ok {
			result = refusal.Message // the model can correct its call
		} else if err != nil {
			return err
		}
		a.history = append(a.history, message{Role: "tool", Text: result})
	}
}

// compact replaces the history with a summary, and puts the invoked skills back.
func (a *agent) compact(ctx context.Context, summary string) error {
	restored, err := a.conv.Compact(ctx)
	if err != nil {
		return err
	}
	a.history = []message{{Role: "user", Text: join(summary, restored.Text)}}
	return nil
}

func join(text, extra string) string {
	if extra == "" {
		return text
	}
	return text + "\n\n" + extra
}
