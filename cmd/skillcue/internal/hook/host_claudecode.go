package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/profiles/claudecode"
)

func claudeCode() Host {
	agent := skillcue.Profile(claudecode.Profile())
	return Host{
		Profile: agent, Title: "Claude Code", ProjectVariable: "CLAUDE_PROJECT_DIR",
		AfterInstall: "It applies from the next Claude Code session.",
		read:         readClaudeCode, reply: specificReply,
		deny: specificDenial, isSameAnswer: isSameMessage,
		adapt: touchMentions,
		settings: settingsFormat{
			commands: []commandField{{"command", forBoth}}, empty: "{}\n",
			subscriptions: []subscription{
				{event: "SessionStart"}, {event: "UserPromptSubmit"},
				{event: "PostToolUse", matcher: agent.Tools.Matcher()},
				{event: agent.Hook.BeforeEvent, mustSucceed: true},
			},
		},
	}
}

func readClaudeCode(data []byte, tools activity.Tools) (event, error) {
	p, err := decodePayload[struct {
		commonPayload
		Timestamp json.RawMessage
		ToolUse   string  `json:"tool_use_id"`
		Idle      float64 `json:"seconds_since_last_response"`
	}](data)
	if err != nil {
		return event{}, err
	}
	if p.Timestamp != nil {
		// Copilot runs Claude Code's hooks too, stamps their payloads, and drops these replies.
		return event{kind: ignored}, nil
	}
	e, err := p.event()
	e.inherits = p.AgentType == "fork"
	if e.kind == forked {
		e.parent = answeredAt(filepath.Dir(p.Transcript), time.Now().Add(-time.Duration(p.Idle*float64(time.Second))))
	}
	switch p.Event {
	case "UserPromptSubmit":
		e.kind, e.typed = prompted, claudecode.Typed(p.Prompt)
	case "PreToolUse":
		e.setCalling(tools, p.ToolName, p.ToolInput)
		e.mark = p.ToolUse
	case "PostToolUse":
		e.kind, e.calls = usedTool, []activity.Call{tools.Call(p.ToolName, activity.JSONInput(p.ToolInput))}
	}
	return e, err
}

// isSameMessage looks both calls up in the transcript, which Claude Code writes a moment late.
func isSameMessage(held *heldAnswer, e event) bool {
	const patience, pause = 500 * time.Millisecond, 25 * time.Millisecond
	file := e.transcript
	if e.agent != "" {
		file = filepath.Join(strings.TrimSuffix(file, ".jsonl"), "subagents", "agent-"+e.agent+".jsonl")
	}
	for end := time.Now().Add(patience); e.mark != "" && time.Now().Before(end); time.Sleep(pause) {
		rows, _ := excerpt{Path: file, To: toTheEnd}.read()
		if message := messageWith(rows, e.mark); message != "" {
			return message == messageWith(rows, held.Mark)
		}
	}
	return false
}

// messageWith returns the id of the model's message that has a call, or "".
func messageWith(rows []byte, call string) string {
	id := []byte(`"id":"` + call + `"`)
	for line := range bytes.Lines(rows) {
		var row struct{ Message struct{ ID string } }
		if bytes.Contains(line, id) && json.Unmarshal(line, &row) == nil && row.Message.ID != "" {
			return row.Message.ID
		}
	}
	return ""
}

// answeredAt returns the session in a folder of transcripts whose last answer is nearest to
// a moment, or "" if none is near. A fork's payload names no parent, and its own transcript
// is not written until after its first prompt.
func answeredAt(folder string, moment time.Time) (session string) {
	nearest := 5 * time.Second
	entries, _ := os.ReadDir(folder) // then there is no parent to find
	for _, entry := range entries {
		name, isTranscript := strings.CutSuffix(entry.Name(), ".jsonl")
		info, err := entry.Info()
		if !isTranscript || err != nil || info.ModTime().Before(moment.Add(-nearest)) {
			continue
		}
		rows, _ := excerpt{Path: filepath.Join(folder, entry.Name()), To: toTheEnd}.read()
		if gap := lastAnswer(rows).Sub(moment).Abs(); gap < nearest {
			session, nearest = name, gap
		}
	}
	return session
}

func lastAnswer(rows []byte) time.Time {
	for _, line := range slices.Backward(bytes.Split(rows, []byte("\n"))) {
		var row struct {
			Type      string
			Timestamp time.Time
		}
		if json.Unmarshal(line, &row) == nil && row.Type == "assistant" {
			return row.Timestamp
		}
	}
	return time.Time{}
}
