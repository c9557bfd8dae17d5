package transcript

import (
	"strings"
	"sync"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/profiles/openhands"
	"github.com/valyala/fastjson"
)

var (
	openHandsTools = sync.OnceValue(openhands.Tools)
	// openHandsActions are the tools as a trajectory names them.
	openHandsActions = activity.Tools{
		{Names: "read", Access: activity.Read, Keys: "path"},
		{Names: "write|edit", Access: activity.Write, Keys: "path"},
		{Names: "run", Access: activity.Shell, Keys: "command"},
	}
)

func isOpenHandsV0(v *fastjson.Value, _ fieldSet) bool {
	isAction := v.Exists("action") && v.Exists("args")
	return v.Exists("source") && (isAction || v.Exists("observation") && v.Exists("extras"))
}

func decodeOpenHandsV0(d *decoder, v *fastjson.Value) {
	if str(v, "source") == "agent" {
		d.note(opAnswer, "")
	}
	switch action := str(v, "action"); action {
	case "message":
		text := str(v, "args", "content")
		if str(v, "source") == "user" && !strings.HasPrefix(text, "Please continue on whatever approach") &&
			!strings.HasPrefix(text, "Please continue working on the task on whatever approach") {
			d.typed(text)
		}
	case "call_tool_mcp":
		d.asked("", activity.Call{Tool: str(v, "args", "name")})
	case "read", "write", "edit", "run":
		if str(v, "source") == "agent" {
			d.asked("", openHandsActions.Call(action, inputOf(v.Get("args"))))
		}
		d.touch(activity.Read, str(v, "args", "path"))
	case "condensation":
		d.add(Event{Kind: Compact})
	}
	if str(v, "observation") == "recall" {
		d.root(str(v, "extras", "repo_directory"))
	}
}

func isOpenHandsSDK(v *fastjson.Value, _ fieldSet) bool {
	kind := str(v, "kind")
	return v.Exists("source") && (strings.HasSuffix(kind, "Event") || kind == "Condensation")
}

func decodeOpenHandsSDK(d *decoder, v *fastjson.Value) {
	switch call := str(v, "tool_call_id"); str(v, "kind") {
	case "MessageEvent":
		text := joinTexts(v.Get("llm_message", "content"))
		isTyped := str(v, "source") == "user" && str(v, "sender") == "" // a sender is an agent that delegated the task
		if isTyped && !strings.HasPrefix(text, "The task appears incomplete (iteration") {
			d.typed(text)
		}
	case "ActionEvent":
		d.note(opAnswer, "")
		d.asked(call, openHandsTools().Call(str(v, "tool_name"), inputOf(v.Get("action"))))
		switch str(v, "tool_name") {
		case "file_editor", "str_replace_editor":
			d.hold(call, Event{Kind: Touch, Path: str(v, "action", "path")})
		case "invoke_skill":
			d.hold(call, Event{Kind: Invoke, Skill: str(v, "action", "name")})
		}
	case "ObservationEvent":
		d.result(call, !v.GetBool("observation", "is_error"))
	case "Condensation":
		d.add(Event{Kind: Compact})
	}
}
