// Package chat keeps a conversation in step with a message history that a host
// owns. It is the part of an adapter that does not depend on the framework.
//
// A [Chat] remembers the messages that it has seen, and the text that it added to
// each. Given the history before a model call, it says what is missing from it:
//
//   - A message that it has seen gets the same text again, so a retry changes nothing.
//   - A new message is matched, unless the model has answered it already.
//   - If the history ends earlier than before, or a message was edited, what that fired is taken back.
//   - If the history is whole again after a summary, the summary is taken back.
//   - Text whose message was dropped in any other way comes as a message of its own.
//
// The example is a whole loop, and is right under every profile. For each request:
//
//  1. Add [Chat.System] to the system prompt, and [Chat.Tools] to the tools.
//  2. Describe the history with [FromUser], [FromModel] and [FromTool], and give it to [Chat.Sync].
//     If the server holds the history, give the new messages to [Chat.Continue].
//  3. Send what [Apply] returns, but keep the history as it was.
//  4. Give the model's answer to [Chat.Reply].
//  5. Pass each of its calls through [Chat.Run].
//
// Call [Chat.Compact] when you summarise. A failed request needs no call. Where the framework runs the
// tools itself, ask [Chat.Before] before each, and name the call in its result's [Message].Calls.
// Package chattest has a project and a conversation for the adapter's test.
package chat

import (
	"context"
	"slices"
	"sync"

	"github.com/skillcue/skillcue"
)

// Options are the settings that every adapter offers.
type Options struct {
	// PathArgs are the arguments, at any depth of a tool's input, that hold a touched
	// path. By default they are path, file, file_path and their like. Shell lines, patches and the
	// other calls that [skillcue.Skills.ToolCall] can read count as well.
	PathArgs []string
	// Paths, if set, takes the place of both. It returns the files that a call touches.
	Paths func(tool string, input []byte) []string
	// FileTool also offers the tool that reads a skill's bundled files.
	FileTool bool
	// StablePrompt keeps the system prompt as it was first written. What a reload adds
	// or edits then arrives with the next message.
	StablePrompt bool
	// Report, if set, is told of the conversation's diagnostics.
	Report func(skillcue.Diagnostic)
}

// A Chat is a conversation and the record of its history. It is safe for concurrent use.
type Chat struct {
	skills *skillcue.Skills
	conv   *skillcue.Conversation
	opts   Options

	mu sync.Mutex
	// entries[0] stands for the start of the history, and has no message.
	entries []entry
	found   []skillcue.Diagnostic // reported once mu is free, so that Report may call back
}

// New starts a chat.
func New(skills *skillcue.Skills, opts Options) *Chat {
	return newChat(skills, skills.NewConversation(), opts)
}

// Fork starts the chat of a sub-agent.
func (c *Chat) Fork() *Chat { return newChat(c.skills, c.conv.Fork(), c.opts) }

func newChat(skills *skillcue.Skills, conv *skillcue.Conversation, opts Options) *Chat {
	return &Chat{skills: skills, conv: conv, opts: opts, entries: []entry{{}}}
}

// Conversation returns the engine's state.
func (c *Chat) Conversation() *skillcue.Conversation { return c.conv }

// update runs step under the lock. If it fails, nothing has changed.
func (c *Chat) update(step func() error) error {
	found, err := func() ([]skillcue.Diagnostic, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		entries, before := c.entries, c.conv.Checkpoint()
		c.entries, c.found = slices.Clone(entries), nil
		err := step()
		if err != nil {
			c.entries = entries
			c.conv.Rollback(before)
		}
		return c.found, err
	}()
	if err == nil {
		c.report(found)
	}
	return err
}

func (c *Chat) report(found []skillcue.Diagnostic) {
	if c.opts.Report != nil {
		for _, d := range found {
			c.opts.Report(d)
		}
	}
}

// System returns the blocks for the system prompt. A block that belongs in a
// message of its own is kept from the first call, for Sync to deliver.
func (c *Chat) System(ctx context.Context) (blocks []string, err error) {
	err = c.update(func() error {
		prompt, err := c.opening(ctx)
		start := &c.entries[0]
		if !start.Opened {
			c.found = prompt.Diagnostics
		}
		for _, b := range prompt.Blocks {
			if b.Placement == skillcue.InSystemPrompt {
				blocks = append(blocks, b.Text)
			} else if !start.Opened {
				start.add(b.Text, b.Placement)
			}
		}
		if start.System != nil && c.isSigned() {
			blocks = start.System
		}
		start.System = append([]string{}, blocks...)
		start.Opened = true
		return err
	})
	return blocks, err
}

// opening returns the opening blocks. If they are never written again, it has the
// conversation announce from then on what a reload changes.
func (c *Chat) opening(ctx context.Context) (skillcue.Prompt, error) {
	prompt, err := c.conv.System(ctx)
	isFinal := c.opts.StablePrompt || c.skills.Profile().Rules.CatalogPlacement == skillcue.InOwnMessage
	if err != nil || c.entries[0].Opened || !isFinal {
		return prompt, err
	}
	if _, err := c.conv.Select(ctx, c.conv.Selection()); err != nil {
		return prompt, err
	}
	return c.conv.System(ctx)
}

func (c *Chat) isSigned() bool {
	return slices.ContainsFunc(c.entries, func(e entry) bool { return e.Signed })
}

// Select changes the selection, and keeps the text that announces it for Sync to deliver.
func (c *Chat) Select(ctx context.Context, sel skillcue.Selection) error {
	return c.update(func() error {
		c.answer() // the last request may be on its way, so the text must follow its answer
		before := c.conv.Selection().Delivery
		result, err := c.conv.Select(ctx, sel)
		if err == nil && c.entries[0].Opened && c.conv.Selection().Delivery != before {
			err = c.addCatalog(ctx)
		}
		c.seal() // taking back an earlier message must not take the selection with it
		c.keep(c.last(), result)
		return err
	})
}

// addCatalog keeps a catalog that belongs in a message of its own, unless the model has it.
func (c *Chat) addCatalog(ctx context.Context) error {
	prompt, err := c.conv.System(ctx)
	for _, b := range prompt.Blocks {
		has := func(e entry) bool { return e.has(b.Text) }
		if b.Placement != skillcue.InSystemPrompt && !slices.ContainsFunc(c.entries, has) {
			c.last().add(b.Text, b.Placement)
		}
	}
	return err
}

func (c *Chat) last() *entry { return &c.entries[len(c.entries)-1] }

func (c *Chat) keep(e *entry, result skillcue.Result) {
	e.add(result.Text, result.Placement)
	c.found = append(c.found, result.Diagnostics...)
}

// seal makes all that has happened final.
func (c *Chat) seal() {
	for i := range c.entries {
		c.entries[i].undo, c.entries[i].Replaced = nil, nil
	}
}

func (c *Chat) checkpoint() *skillcue.Checkpoint { return new(c.conv.Checkpoint()) }
