package anthropic_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/adapters/anthropic"
	"github.com/skillcue/skillcue/chat/chattest"
)

// This file holds every request of the tests to the API's rules, and provokes each rule.

func signature(p prompt) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(p.String()))) }

// signed binds each thinking block to the prompt that it answers.
func signed(blocks []block, p prompt) []block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		if blocks[i].Type == "thinking" {
			blocks[i].Signature = signature(p)
		}
	}
	return blocks
}

func (a *api) checkThinking(p prompt) {
	for i, m := range p.Messages {
		before := prompt{System: p.System, Messages: p.Messages[:i]}
		for _, b := range m.Content {
			if b.Type == "thinking" && b.Signature != signature(before) {
				a.t.Errorf("what stands before a thinking block has changed: %s", before)
			}
		}
	}
}

func (a *api) checkSystemMessages(p prompt) {
	for i := 1; i < len(p.Messages); i++ {
		if p.Messages[i-1].Role == "system" && p.Messages[i].Role == "user" {
			a.t.Errorf("a user message follows a system message: %s", p)
		}
	}
}

func (a *api) checkResults(p prompt) {
	fromCode := map[string]bool{}
	for _, m := range p.Messages {
		for _, b := range m.Content {
			if b.Type == "tool_use" && strings.Contains(string(b.Caller), "code_execution") {
				fromCode[b.ID] = true
			}
			var parts []block
			if b.Type != "tool_result" || json.Unmarshal(b.Content, &parts) != nil {
				continue
			}
			has := func(kind string) bool {
				return slices.ContainsFunc(parts, func(b block) bool { return b.Type == kind })
			}
			if has("search_result") && has("text") {
				a.t.Errorf("a search result stands beside text: %s", b.Content)
			}
			if fromCode[b.ToolUseID] && len(parts) > 1 {
				a.t.Errorf("text for the model goes to code: %s", b.Content)
			}
		}
	}
}

func thinking(r reply) reply {
	r.blocks = append([]block{{Type: "thinking", Thinking: "Hm."}}, r.blocks...)
	return r
}

func byCode(r reply) reply {
	r.blocks[0].Caller = json.RawMessage(`{"type":"code_execution_20250825","tool_id":"srv"}`)
	return r
}

// dropRules makes the history the host's own, whose tool results have no text of the chat's.
func (h *host) dropRules() {
	for _, m := range h.history {
		if m.OfUser == nil {
			continue
		}
		for _, b := range m.OfUser.Content {
			if result := b.OfToolResult; result != nil {
				result.Content = result.Content[:1]
			}
		}
	}
}

func (h *host) expectLast(text string, copies int) {
	h.t.Helper()
	if got := strings.Count(h.last().String(), text); got != copies {
		h.t.Errorf("the last request holds %q %d times, want %d: %s", text, got, copies, h.last())
	}
}

func TestARuleStaysInItsResult(t *testing.T) {
	eachRunner(t, func(t *testing.T, h *host) {
		skills := chattest.Open(t, skillcue.Universal())
		h.chat = anthropic.NewChat(skills, anthropic.Options{})
		h.say("hi", thinking(calls("a", "read", `{"path":"a.go"}`, "read", migration)), thinking(says("done")))
		h.dropRules()
		state, err := h.chat.Save()
		must(t, err)
		h.chat, err = anthropic.RestoreChat(skills, state, anthropic.Options{})
		must(t, err)
		h.say("more", says("done"))
		h.expectLast(chattest.Rule, 1)
	})
}

func TestAReloadLeavesTheSystemPromptAlone(t *testing.T) {
	eachRunner(t, func(t *testing.T, h *host) {
		skills := chattest.Open(t, skillcue.Universal())
		h.chat = anthropic.NewChat(skills, anthropic.Options{})
		h.say("hi", thinking(says("done")))
		must(t, os.WriteFile(filepath.Join(skills.Workdir(), "AGENTS.md"), []byte("Run make all."), 0o644))
		must(t, os.RemoveAll(filepath.Join(skills.Workdir(), ".agents/skills/review")))
		must(t, skills.Reload(t.Context()))
		h.say("more", thinking(says("done")))
		h.say("and more", says("done"))
		h.expectLast("Run make all.", 1)
	})
}

func TestARuleWaitsIfItsResultCanTakeNoText(t *testing.T) {
	for name, call := range map[string]reply{
		"search":       calls("a", "read", `{"path":"db/1.sql","search":true}`),
		"programmatic": byCode(calls("a", "read", migration)),
	} {
		t.Run(name, func(t *testing.T) {
			eachRunner(t, func(_ *testing.T, h *host) {
				h.say("hi", thinking(call), thinking(calls("b", "read", `{"path":"a.go"}`)), thinking(says("done")))
				h.expectLast(chattest.Rule, 1)
				h.dropRules()
				h.say("more", says("done"))
				h.expectLast(chattest.Rule, 1)
			})
			eachRunner(t, func(_ *testing.T, h *host) {
				h.say("hi", thinking(call), thinking(says("done")))
				h.say("more", says("done"))
				h.expectLast(chattest.Rule, 1)
			})
		})
	}
}

func TestOurMessageGoesBeforeASystemMessage(t *testing.T) {
	h := newHost(t, anthropic.Options{})
	h.chat = anthropic.NewChat(chattest.Open(t, skillcue.ClaudeCode()), anthropic.Options{})
	params := h.params("/review")
	var system sdk.BetaMessageParam
	must(t, json.Unmarshal([]byte(`{"role":"system","content":[{"type":"text","text":"Be brief."}]}`), &system))
	params.Messages = append(params.Messages, system)
	h.play(says("done"))
	runner, err := h.chat.NewToolRunner(t.Context(), h.service, nil, params)
	must(t, err)
	must(t, h.chat.Select(t.Context(), skillcue.Selection{Delivery: skillcue.Inline}))
	_, err = runner.RunToCompletion(t.Context())
	must(t, err)
	if sent := h.last().Messages; len(sent) < 3 || sent[len(sent)-1].Role != "system" {
		t.Errorf("the system message is not last, after one of ours: %s", h.last())
	}
}
