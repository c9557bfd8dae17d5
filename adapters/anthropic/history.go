package anthropic

import (
	"encoding/json"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue/chat"
)

// A history is the SDK's messages as a chat sees them.
type history struct {
	messages []chat.Message
	origin   []int // the index of each among the SDK's

	known map[string]bool      // texts that the chat has added
	calls map[string]chat.Call // by id
	held  []string             // of the chat's own messages, until another message can carry them
}

func read(messages []sdk.BetaMessageParam, known map[string]bool) history {
	h := history{known: known, calls: map[string]chat.Call{}}
	for i, m := range messages {
		var seen chat.Message
		switch {
		case m.OfAssistant != nil:
			seen = h.answer(m.OfAssistant.Content)
		case m.OfUser != nil:
			seen = h.question(m.OfUser.Content)
		}
		if seen.Summary { // the API ignores all before it, whether or not it is sent
			h.messages, h.origin, h.held = nil, nil, nil
		}
		h.held = append(h.held, seen.Holds...)
		if seen.Role != "" {
			seen.Holds = nil
			h.messages, h.origin = append(h.messages, seen), append(h.origin, i)
		}
		if n := len(h.messages); n > 0 {
			h.messages[n-1].Holds, h.held = append(h.messages[n-1].Holds, h.held...), nil
		}
	}
	return h
}

func (h *history) answer(blocks []sdk.BetaContentBlockParamUnion) chat.Message {
	m := chat.Message{Role: chat.Assistant}
	for _, block := range blocks {
		switch {
		case block.OfText != nil:
			m.Identity = append(m.Identity, block.OfText.Text)
		case block.OfThinking != nil || block.OfRedactedThinking != nil:
			m.Signed = true
		case block.OfToolUse != nil:
			m.Identity = append(m.Identity, block.OfToolUse.ID)
			input, _ := json.Marshal(block.OfToolUse.Input) // the SDK reports input that it cannot send
			h.calls[block.OfToolUse.ID] = chat.Call{Tool: block.OfToolUse.Name, Input: string(input)}
		case block.OfCompaction != nil && block.OfCompaction.Content.Value != "": // one that failed has no content
			m.Identity, m.Summary = append(m.Identity, block.OfCompaction.Content.Value), true
		}
	}
	return m
}

// question reads a message in the user's role. One that only holds the chat's text has no Role.
func (h *history) question(blocks []sdk.BetaContentBlockParamUnion) (m chat.Message) {
	var typed []string
	m.Results = map[string][]string{}
	for _, block := range blocks {
		if block.OfText != nil && h.known[block.OfText.Text] {
			m.Holds = append(m.Holds, block.OfText.Text)
			continue
		}
		if m.Role == "" {
			m.Role = chat.User
		}
		if block.OfText != nil {
			typed = append(typed, block.OfText.Text)
		}
		if result := block.OfToolResult; result != nil {
			m.Role, m.Identity = chat.Results, append(m.Identity, result.ToolUseID)
			if call, ok := h.calls[result.ToolUseID]; ok && !result.IsError.Value {
				m.Calls = append(m.Calls, call)
			}
			texts := textsOf(result.Content)
			m.Holds = append(m.Holds, texts...)
			m.Results[result.ToolUseID] = texts
		}
	}
	m.Identity, m.Typed = append(m.Identity, typed...), strings.Join(typed, "\n")
	return m
}

// textsOf never returns nil, which would mean that there is no result.
func textsOf(blocks resultBlocks) []string {
	texts := []string{}
	for _, block := range blocks {
		if block.OfText != nil {
			texts = append(texts, block.OfText.Text)
		}
	}
	return texts
}
