// Package anthropic adds skills to the tool runner of Anthropic's Go SDK.
//
// A [Chat] is one conversation. The runners that it makes give the model the
// always-on skills, the catalog, the skill tool, and whatever a message or a touched
// file fires. The host may go on from a runner's Messages, which hold that text, or
// from a history of its own without it: the model sees one copy either way, in the
// same place. The system prompt keeps its bytes, and what a reload changes arrives with
// the next message.
package anthropic

import (
	"context"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
)

// Options configure a [Chat]. The zero value suits most agents.
type Options struct {
	// PathArgs names the tool arguments, at any depth, that hold a path or a list of
	// paths. If nil: path, paths, file, files, file_path, file_paths, filePath,
	// filename and notebook_path. Shell lines and patches count as well; see skillcue.Options.Tools.
	PathArgs []string
	// Paths, if set, takes the place of both. It returns the files that a call
	// touches, given its JSON input, and must not call the Chat.
	Paths func(tool string, input []byte) []string
	// FileTool also offers a tool that reads the files bundled with a skill.
	FileTool bool
	// Report is told of what goes wrong during the chat without stopping it, such
	// as a description cut from the catalog.
	Report func(skillcue.Diagnostic)
}

func (o Options) shared() chat.Options {
	return chat.Options{
		PathArgs: o.PathArgs, Paths: o.Paths, FileTool: o.FileTool, StablePrompt: true, Report: o.Report,
	}
}

// A Chat is one conversation. Keep it from runner to runner. Its methods
// are safe for concurrent use, but it follows one history, so runners must take turns.
type Chat struct{ chat *chat.Chat }

// NewChat starts a conversation.
func NewChat(skills *skillcue.Skills, opts Options) *Chat {
	return &Chat{chat.New(skills, opts.shared())}
}

// RestoreChat returns the chat that [Chat.Save] wrote. State that is damaged, newer
// or of another profile is a [*skillcue.Error].
func RestoreChat(skills *skillcue.Skills, state []byte, opts Options) (*Chat, error) {
	restored, err := chat.Restore(skills, state, opts.shared())
	if err != nil {
		return nil, err
	}
	return &Chat{restored}, nil
}

// Save returns versioned JSON to store beside the history. It holds the texts that
// were added, and of the messages only a digest.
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

// Compacted records that the host has replaced its history with summary. Nothing in
// that is matched, and the next request gets the invoked skills back. A compaction
// by the API is noticed without it.
func (c *Chat) Compacted(ctx context.Context, summary []sdk.BetaMessageParam) error {
	return c.chat.Compact(ctx, read(summary, c.chat.Known()).messages)
}
