package eino

import (
	"context"
	"slices"
	"strings"

	"github.com/cloudwego/eino/schema"

	"github.com/skillcue/skillcue/chat"
)

// eino's middlewares write in the user's role, and mark those messages with keys of
// Extra that they do not export. The tests run the real ones.
const (
	summarizationMark = "_eino_summarization_content_type"
	agentsMDMark      = "__agentsmd_content__"
	toolSearchMark    = "__toolsearch_reminder__"
)

// A history is eino's messages as a chat sees them.
type history struct {
	messages []chat.Message
	origin   []int // the index of each among eino's
}

func read(messages []*schema.Message) (h history) {
	calls := map[string][]chat.Call{} // of the last answer, by id
	for i, m := range messages {
		if m == nil {
			continue
		}
		var seen chat.Message
		switch texts := textsOf(m); m.Role {
		case schema.User:
			seen = chat.Message{Role: chat.User, Identity: texts, Summary: m.Extra[summarizationMark] == "summary"}
			if isTyped(m) {
				seen.Typed = strings.Join(texts, "\n")
			}
		case schema.Assistant:
			seen = chat.Message{Role: chat.Assistant, Identity: texts}
			clear(calls)
			for _, call := range m.ToolCalls {
				seen.Identity = append(seen.Identity, call.ID)
				made := chat.Call{Tool: call.Function.Name, Input: call.Function.Arguments}
				calls[call.ID] = append(calls[call.ID], made)
			}
		case schema.Tool:
			// A result is known by its call, since a middleware may shorten it later.
			seen = chat.Message{Role: chat.Results, Identity: []string{m.ToolCallID}, Holds: texts}
			// Results that share an id, as when a model gives none, cannot be told apart.
			// The rules of all their calls go after the last.
			if !isAnsweredAgain(m.ToolCallID, messages[i+1:]) {
				seen.Calls = calls[m.ToolCallID]
			}
		default:
			continue
		}
		h.messages, h.origin = append(h.messages, seen), append(h.origin, i)
	}
	return h
}

// isTyped reports whether a person wrote a message of the user's role. eino also retells
// in that role what another agent said and did.
func isTyped(m *schema.Message) bool {
	isRetold := m.Content == "For context:" || strings.HasPrefix(m.Content, "For context: [")
	isMarked := m.Extra[summarizationMark] != nil || m.Extra[agentsMDMark] != nil || m.Extra[toolSearchMark] != nil
	return !isRetold && !isMarked
}

// isAnsweredAgain reports whether one of the results at the start of rest has the id.
func isAnsweredAgain(id string, rest []*schema.Message) bool {
	for _, m := range rest {
		if m == nil || m.Role != schema.Tool {
			break
		}
		if m.ToolCallID == id {
			return true
		}
	}
	return false
}

func textsOf(m *schema.Message) (texts []string) {
	if m.Content != "" {
		texts = append(texts, m.Content)
	}
	for _, part := range m.UserInputMultiContent {
		if part.Type == schema.ChatMessagePartTypeText {
			texts = append(texts, part.Text)
		}
	}
	for _, part := range m.MultiContent { // Deprecated, but models still take it.
		if part.Type == schema.ChatMessagePartTypeText {
			texts = append(texts, part.Text)
		}
	}
	return texts
}

// withSkills returns what the model should see in place of messages, and changes none of them.
func (c *Chat) withSkills(ctx context.Context, messages []*schema.Message) ([]*schema.Message, error) {
	blocks, err := c.chat.System(ctx)
	if err != nil {
		return nil, err
	}
	messages = inCallOrder(messages)
	h := read(messages)
	plan, err := c.chat.Sync(ctx, h.messages)
	if err != nil {
		return nil, err
	}
	out := chat.Apply(plan, messages, h.origin, appended, schema.UserMessage)
	switch {
	case len(blocks) == 0:
	case len(out) > 0 && out[0] != nil && out[0].Role == schema.System:
		out[0] = appended(out[0], blocks)
	default:
		out = slices.Insert(out, 0, schema.SystemMessage(strings.Join(blocks, "\n\n")))
	}
	return out, nil
}

// inCallOrder returns a copy of messages with the results of parallel calls in the order
// in which eino gave them to the model. Its events, from which a host keeps the history,
// come in the order in which the tools finished.
func inCallOrder(messages []*schema.Message) []*schema.Message {
	out := slices.Clone(messages)
	for i, m := range out {
		if m == nil || len(m.ToolCalls) < 2 {
			continue
		}
		end := i + 1
		for end < len(out) && out[end] != nil && out[end].Role == schema.Tool {
			end++
		}
		place := func(result *schema.Message) int {
			isAnswered := func(call schema.ToolCall) bool { return call.ID == result.ToolCallID }
			return slices.IndexFunc(m.ToolCalls, isAnswered)
		}
		slices.SortStableFunc(out[i+1:end], func(a, b *schema.Message) int { return place(a) - place(b) })
	}
	return out
}

// appended returns a copy of m with texts after its content. A model reads only one
// of a message's three kinds of content, so they join the kind that is in use.
//
//nolint:staticcheck // MultiContent is deprecated, but models still take it.
func appended(m *schema.Message, texts []string) *schema.Message {
	longer, text := *m, strings.Join(texts, "\n\n")
	switch {
	case len(m.UserInputMultiContent) > 0:
		part := schema.MessageInputPart{Type: schema.ChatMessagePartTypeText, Text: text}
		longer.UserInputMultiContent = append(slices.Clip(m.UserInputMultiContent), part)
	case len(m.MultiContent) > 0:
		part := schema.ChatMessagePart{Type: schema.ChatMessagePartTypeText, Text: text}
		longer.MultiContent = append(slices.Clip(m.MultiContent), part)
	case m.Content == "":
		longer.Content = text
	default:
		longer.Content += "\n\n" + text
	}
	return &longer
}
