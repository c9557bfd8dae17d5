package hook

import (
	"encoding/json"
	"errors"
	"math"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/profiles/copilot"
)

func copilotHost() Host {
	agent := skillcue.Profile(copilot.Profile())
	return Host{
		Profile: agent, Title: "Copilot",
		AfterInstall: "Start copilot here and trust the folder, since an untrusted one runs no hooks. " +
			"If another hook adds text on userPromptSubmitted, Copilot keeps only the last one's.",
		read:  readCopilot,
		reply: func(_ event, text string) reply { return reply{Context: text} },
		deny:  func(_ event, reason string) reply { return reply{permission: permission{"deny", reason}} },
		// The calls of one answer have one timestamp.
		isSameAnswer: func(held *heldAnswer, e event) bool { return e.mark != "" && e.mark == held.Mark },
		adapt:        touchMentions,
		settings: settingsFormat{
			commands: []commandField{{"bash", forSh}, {"powershell", forPowerShell}},
			empty:    "{\n  \"version\": 1\n}\n", hooksOnly: true, flat: true,
			subscriptions: []subscription{
				{event: "sessionStart"}, {event: "userPromptSubmitted"}, {event: "postToolUse"}, {event: "preCompact"},
				{event: agent.Hook.BeforeEvent, mustSucceed: true},
			},
		},
	}
}

// A copilotPayload names no event, so its fields have to tell.
type copilotPayload struct {
	SessionID, AgentID, Cwd string

	Source            string
	Prompt            *string
	TransformedPrompt *string
	ToolName          string
	ToolArgs          json.RawMessage
	ToolResult        *struct{ ResultType string }
	Trigger           string
	Timestamp, Error  json.RawMessage
}

func readCopilot(data []byte, tools activity.Tools) (event, error) {
	p, err := decodePayload[copilotPayload](data)
	switch {
	case err != nil:
		return event{}, err
	case p.SessionID == "" || p.Cwd == "":
		return event{}, errors.New("the payload has no sessionId or no cwd")
	}
	e := event{kind: ignored, room: math.MaxInt, session: p.SessionID, agent: p.AgentID, cwd: p.Cwd}
	switch {
	case p.Source != "":
		e.kind = kindOfStart(p.Source)
	case p.Trigger != "":
		e.kind, e.mute = compacted, true
	case p.ToolName != "" && p.ToolResult == nil && p.Error == nil:
		e.setCalling(tools, p.ToolName, p.ToolArgs)
		e.mark = string(p.Timestamp)
	case p.ToolResult != nil && p.ToolResult.ResultType == "success":
		e.kind, e.calls = usedTool, []activity.Call{tools.Call(p.ToolName, activity.JSONInput(p.ToolArgs))}
	case p.Prompt != nil && p.TransformedPrompt == nil:
		typed, invoked := copilot.Typed(*p.Prompt)
		for _, name := range invoked {
			e.calls = append(e.calls, activity.Call{Skill: name})
		}
		e.kind = prompted
		if p.AgentID == "" { // the model writes a sub-agent's prompt
			e.typed = typed
		}
	}
	return e, nil
}
