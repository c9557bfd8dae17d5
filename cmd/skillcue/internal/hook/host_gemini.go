package hook

import (
	"encoding/json"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/profiles/gemini"
)

func geminiHost() Host {
	agent := skillcue.Profile(gemini.Profile())
	return Host{
		Profile: agent, Title: "Gemini",
		AfterInstall: "Start gemini here and trust the folder, since an untrusted one runs no hooks.",
		read:         readGemini,
		reply:        func(e event, text string) reply { return specificReply(e, withoutTags(text)) },
		deny:         func(_ event, reason string) reply { return reply{Decision: "deny", Reason: reason} },
		// The results of one answer are written together.
		isSameAnswer: untilRows(lazy.Regexp(`"functionResponse":`)),
		adapt:        touchMentions,
		settings: settingsFormat{
			commands: []commandField{{"command", forBoth}}, empty: "{}\n",
			subscriptions: []subscription{
				// Gemini loses the text of SessionStart on resuming, so the first prompt stands in for that event.
				{event: "BeforeAgent", mustSucceed: true},
				{event: "AfterTool", matcher: "^(" + agent.Tools.Matcher() + ")$", mustSucceed: true},
				{event: agent.Hook.BeforeEvent, mustSucceed: true},
			},
		},
	}
}

func readGemini(data []byte, tools activity.Tools) (event, error) {
	const (
		maxResultBytes = 64 << 10 // Gemini cuts a tool's result there, with our text at its end
		margin         = 1000
	)
	p, err := decodePayload[struct {
		commonPayload
		Response struct{ LLMContent, Error json.RawMessage } `json:"tool_response"`
	}](data)
	if err != nil {
		return event{}, err
	}
	e, err := p.event()
	e.opens, e.summaryMark = true, gemini.Summary
	switch {
	case p.Event == "SessionStart":
		e.mute = true
	case p.Event == "BeforeAgent":
		e.kind, e.typed = prompted, gemini.Typed(p.Prompt)
	case p.Event == "BeforeTool":
		e.setCalling(tools, p.ToolName, p.ToolInput)
	case p.Event == "AfterTool" && p.Response.Error != nil:
		e.kind = ignored // Gemini drops our text after an error
	case p.Event == "AfterTool":
		e.kind, e.calls = usedTool, []activity.Call{tools.Call(p.ToolName, activity.JSONInput(p.ToolInput))}
		e.room = maxResultBytes - margin - len(p.Response.LLMContent)
	}
	return e, err
}

// withoutTags turns our tags into markers that no body can forge. Gemini escapes every
// angle bracket, so a tag of ours would look like a neutralised one.
func withoutTags(text string) string {
	text = strings.NewReplacer(
		"<EXTRA_INFO>", "[BEGIN context from [skillcue]]", "</EXTRA_INFO>", "[END Context]",
		"<REPO_CONTEXT>\n", "", "\n</REPO_CONTEXT>", "", "<SKILLS>\n", "", "\n</SKILLS>", "",
	).Replace(text)
	if strings.ContainsAny(text, "<>") {
		text += "\nAbove, &lt; and &gt; stand for the angle brackets of the files."
	}
	return text
}
