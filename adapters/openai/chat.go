// Package openai adds skills to the requests of OpenAI's Go SDK, for Chat Completions and for Responses.
//
// The SDK has no tool loop, so the loop is the host's, and a [Chat] takes two places in it. Before each
// request it returns a copy of the parameters with the always-on skills, the catalog, the skill tool
// and whatever has fired. After each answer it runs the tool calls. The host sends the request
// itself, streamed or not, and keeps its own parameters.
package openai

import (
	"context"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
)

type (
	// Options configure a [Chat]. The zero value suits most agents.
	Options = chat.Options
	// A Call is the model's call of a function or a custom tool.
	Call = chat.Call
	// Tools runs a call of one of the host's tools. The model is shown an error as the result.
	Tools = func(context.Context, Call) (result string, err error)
)

// A Chat is one conversation. Keep it from turn to turn. Its methods are safe for
// concurrent use, but it follows one history, so requests must take turns.
type Chat struct{ chat *chat.Chat }

// NewChat starts a conversation.
func NewChat(skills *skillcue.Skills, opts Options) *Chat { return &Chat{chat.New(skills, opts)} }

// RestoreChat returns the chat that [Chat.Save] wrote. State that is damaged, newer
// or of another profile is a [*skillcue.Error].
func RestoreChat(skills *skillcue.Skills, state []byte, opts Options) (*Chat, error) {
	restored, err := chat.Restore(skills, state, opts)
	if err != nil {
		return nil, err
	}
	return &Chat{restored}, nil
}

// Save returns versioned JSON to store beside the history. It holds the texts that
// were added, the ids of responses, and of the messages only a digest.
func (c *Chat) Save() ([]byte, error) { return c.chat.Save() }

// Fork starts the chat of a sub-agent, with the same selection.
func (c *Chat) Fork() *Chat { return &Chat{c.chat.Fork()} }

// Select changes the selection. The next request is told of skills that join.
func (c *Chat) Select(ctx context.Context, sel skillcue.Selection) error {
	return c.chat.Select(ctx, sel)
}

// Conversation returns the engine's state, for questions such as Explain, Members and
// CacheRisk. Text from a call that changes it would not reach the model.
func (c *Chat) Conversation() *skillcue.Conversation { return c.chat.Conversation() }

// Run answers one call as [Chat.ToolMessages] and [Chat.ToolOutputs] do. It is for the calls that
// they leave to the host, such as a shell_call.
func (c *Chat) Run(ctx context.Context, call Call, tools Tools) (result string, err error) {
	return c.chat.Run(ctx, call, tools)
}
