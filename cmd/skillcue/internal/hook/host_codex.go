package hook

import (
	"os"
	"path/filepath"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/profiles/codex"
)

func codexHost() Host {
	agent := skillcue.Profile(codex.Profile())
	return Host{
		Profile: agent, Title: "Codex",
		AfterInstall: `Start codex here, trust the project, and approve the hooks when it asks. ` +
			`Until then Codex skips them, and "codex exec" does not say so.`,
		read: readCodex, reply: specificReply, deny: specificDenial,
		// All calls of one answer are written before the first result.
		isSameAnswer: untilRows(lazy.Regexp(`(?s)"type":"\w+_call_output".*"type":"\w+_call"`)),
		adapt: func(p *skillcue.Profile) {
			p.Rules.Invocation.Mentions = agent.Rules.Invocation.Mentions // its users type $NAME
		},
		settings: settingsFormat{
			commands: []commandField{{"command", forSh}, {"commandWindows", forPowerShell}},
			empty:    "{}\n", hooksOnly: true,
			subscriptions: []subscription{
				{event: "SessionStart"}, {event: "UserPromptSubmit"},
				{event: "PostToolUse", matcher: "Bash|apply_patch"},
				{event: agent.Hook.BeforeEvent, mustSucceed: true},
			},
		},
	}
}

func readCodex(data []byte, tools activity.Tools) (event, error) {
	p, err := decodePayload[struct {
		commonPayload
		Model string
	}](data)
	if err != nil {
		return event{}, err
	}
	e, err := p.event()
	e.model = p.Model
	switch p.Event {
	case "UserPromptSubmit":
		e.kind, e.typed = prompted, codex.Typed(p.Prompt)
	case "PreToolUse":
		e.setCalling(tools, p.ToolName, p.ToolInput)
	case "PostToolUse":
		call := tools.Call(p.ToolName, activity.JSONInput(p.ToolInput))
		for i, path := range call.Paths {
			// Cwd is the command's own; if that fails, so does the event.
			call.Paths[i], _ = filepath.Abs(activity.In(p.Cwd, path))
		}
		e.kind, e.calls = usedTool, []activity.Call{call}
	}
	// Hooks run in the session's folder.
	if session, err := os.Getwd(); err == nil && e.calls != nil && fspath.Within(session, p.Cwd) {
		e.cwd = session
	}
	return e, err
}
