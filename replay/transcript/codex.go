package transcript

import (
	"cmp"
	"net/url"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/profiles/codex"
	"github.com/valyala/fastjson"
)

var codexTools = sync.OnceValue(codex.Tools)

func isCodex(v *fastjson.Value, _ fieldSet) bool {
	switch str(v, "type") {
	case "session_meta", "turn_context", "event_msg", "response_item":
		return v.Exists("payload")
	}
	return false
}

func decodeCodex(d *decoder, v *fastjson.Value) {
	first, payload := len(d.items), v.Get("payload")
	switch str(v, "type") {
	case "session_meta":
		d.conversation = cmp.Or(str(payload, "id"), soleConversation)
		if payload.Exists("source", "subagent") {
			d.note(opSubagent, str(payload, "forked_from_id"))
		} else {
			d.note(opSession, str(payload, "forked_from_id"))
		}
		d.conversation = ""
		d.root(str(payload, "cwd"))
	case "turn_context":
		d.root(str(payload, "cwd"))
	case "compacted":
		d.add(Event{Kind: Compact})
	case "event_msg":
		codexEvent(d, payload)
	case "response_item":
		codexResponse(d, payload)
	}
	// Rows have no id, but a resumed copy keeps the time, which is in milliseconds.
	if at := str(v, "timestamp"); at != "" {
		d.identify(first, at+str(payload, "call_id")+str(payload, "message")+str(payload, "item", "id"))
	}
}

// codexEvent reads the rows that say what happened. Newer versions wrap each in item_completed.
func codexEvent(d *decoder, event *fastjson.Value) {
	kind := str(event, "type")
	if kind == "item_completed" {
		event = event.Get("item")
		kind = str(event, "type")
	}
	switch kind {
	case "user_message", "UserMessage":
		text := codex.Typed(str(event, "message") + joinTexts(event.Get("content")))
		if strings.TrimSpace(text) != "" {
			d.add(Event{Kind: Message, Text: text}).row = kind
		}
	case "agent_message", "AgentMessage":
		d.note(opAnswer, "")
	case "patch_apply_end", "FileChange":
		codexChanges(d, event)
	case "exec_command_end", "CommandExecution":
		codexReads(d, event)
	}
}

// codexChanges takes the files from a row that names them, in place of those of the call.
func codexChanges(d *decoder, event *fastjson.Value) {
	succeeded := event.GetBool("success") || str(event, "status") == "completed"
	changes := event.GetObject("changes")
	if changes == nil {
		d.result(str(event, "call_id"), succeeded)
		return
	}
	d.note(opDiscard, str(event, "call_id"))
	changes.Visit(func(name []byte, change *fastjson.Value) {
		if succeeded {
			d.touch(activity.Write, string(name))
			d.touch(activity.Write, str(change, "move_path"))
		}
	})
}

// codexReads likewise takes Codex's own reading of a command, where it has found files.
func codexReads(d *decoder, event *fastjson.Value) {
	dir := str(event, "cwd")
	if address, err := url.Parse(dir); err == nil && address.Scheme == "file" {
		dir = address.Path
		if activity.HasDrive(strings.TrimPrefix(dir, "/")) {
			dir = dir[1:]
		}
	}
	if str(event, "source") == "user_shell" {
		return
	}
	id := cmp.Or(str(event, "call_id"), str(event, "id"))
	if line := codexInput(event)("command"); line != "" { // a command that a script ran has no other row
		arguments := map[string]string{"command": line, "workdir": dir}
		d.asked(id, codexTools().Call("shell", func(key string) string { return arguments[key] })).isEcho = true
	}
	for _, command := range event.GetArray("parsed_cmd") {
		if name := str(command, "path"); name != "" && str(command, "type") == "read" {
			d.note(opDiscard, id)
			if event.GetInt("exit_code") == 0 {
				d.touch(activity.Shell, activity.In(dir, name))
			}
		}
	}
}

// codexSuccess matches the output of a call that worked, in the forms of all versions.
var codexSuccess = lazy.Regexp(
	`Success\. Updated|^\{.*"exit_code": ?0\b|(?m:^(?:Exit code:|Process exited with code) 0$)`)

// codexResponse reads the rows that the model wrote or was sent.
func codexResponse(d *decoder, item *fastjson.Value) {
	switch call := str(item, "call_id"); str(item, "type") {
	case "custom_tool_call":
		d.note(opAnswer, "")
		d.holdCall(call, codexTools().Call(str(item, "name"), inputOf(item)))
	case "function_call":
		d.note(opAnswer, "")
		d.holdCall(call, codexTools().Call(str(item, "name"), codexInput(d.arguments(item))))
	case "local_shell_call":
		d.holdCall(call, codexTools().Call("shell", codexInput(item.Get("action"))))
	case "custom_tool_call_output", "function_call_output":
		d.result(call, codexSuccess().MatchString(joinTexts(item.Get("output"))))
	case "message":
		if str(item, "role") == "assistant" {
			d.note(opAnswer, "")
		}
		for _, part := range texts(item.Get("content")) {
			name := activity.Tagged(part, "name")
			if name != "" && strings.HasPrefix(part, "<skill>") && str(item, "role") == "user" {
				d.add(Event{Kind: Invoke, Skill: strings.Clone(name), ByUser: true})
			}
		}
	}
}

// codexPowerShell matches the quoted words that come before a script for PowerShell.
var codexPowerShell = lazy.Regexp(`(?i)(?:powershell|pwsh)(?:\.exe)?' .*'-c(?:ommand)?'$`)

// codexInput gives a command that is a list of words as a shell line.
func codexInput(arguments *fastjson.Value) activity.Input {
	return func(key string) string {
		words := lists.Map(arguments.GetArray(key), func(word *fastjson.Value) string { return str(word) })
		if last := len(words) - 1; last >= 2 {
			if words[1] == "-lc" && last == 2 || codexPowerShell().MatchString(activity.ShellLine(words[:last])) {
				return words[last]
			}
		}
		return str(arguments, key) + activity.ShellLine(words)
	}
}
