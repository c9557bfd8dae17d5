package transcript

import (
	"cmp"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/profiles/copilot"
	"github.com/valyala/fastjson"
)

var copilotTools = sync.OnceValue(copilot.Tools)

func isCopilot(v *fastjson.Value, _ fieldSet) bool {
	kind := str(v, "type")
	return v.Exists("data") && (strings.HasPrefix(kind, "session.") || kind == "user.message")
}

func decodeCopilot(d *decoder, v *fastjson.Value) {
	first, data := len(d.items), v.Get("data")
	d.isSubagent = v.Exists("agentId") || data.Exists("parentToolCallId")
	switch call := str(data, "toolCallId"); str(v, "type") {
	case "session.start":
		d.conversation = cmp.Or(str(data, "sessionId"), soleConversation)
		d.note(opSession, "")
		d.root(str(data, "context", "cwd"))
	case "user.message":
		// What Copilot sends in the user's name says where it comes from.
		if cmp.Or(str(data, "source"), "user") == "user" && !data.GetBool("isAutopilotContinuation") {
			d.typed(str(data, "content"))
		}
	case "assistant.message":
		d.note(opAnswer, "")
	case "tool.execution_start":
		input := inputOf(data.Get("arguments"))
		if patch := str(data, "arguments"); patch != "" {
			input = func(string) string { return patch }
		}
		used := copilotTools().Call(str(data, "toolName"), input)
		used.Skill = "" // skill.invoked tells of it
		d.holdCall(call, used)
	case "tool.execution_complete":
		d.result(call, data.GetBool("success") && data.GetInt("shellExecution", "exitCode") == 0)
	case "skill.invoked", "skill.invoked_ref":
		if name, byUser := str(data, "name"), str(data, "trigger") == "user-invoked"; name != "" {
			d.add(Event{Kind: Invoke, Skill: name, ByUser: byUser}).isEarly = byUser
		}
	case "session.compaction_complete":
		if !is(data.Get("success"), fastjson.TypeFalse) {
			d.add(Event{Kind: Compact})
		}
	}
	if id := str(v, "id"); id != "" {
		d.identify(first, id+str(v, "timestamp"))
	}
}
