package transcript

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/valyala/fastjson"
)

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
		if it := d.add(Event{}); payload.Exists("source", "subagent") {
			it.op = opSubagent
		} else {
			it.op = opSession
		}
		d.root(str(payload, "cwd"))
	case "turn_context":
		d.root(str(payload, "cwd"))
	case "compacted":
		d.add(Event{Kind: Compact})
	case "event_msg":
		codexEvent(d, payload)
	case "response_item":
		codexItem(d, payload)
	}
	// Rows have no id, but a copy keeps the time, which is in milliseconds.
	if at := str(v, "timestamp"); at != "" {
		d.identify(first, at+str(payload, "call_id")+str(payload, "message"))
	}
}

func codexEvent(d *decoder, event *fastjson.Value) {
	switch str(event, "type") {
	case "user_message":
		text := str(event, "message")
		// The editor extension puts the open tabs before the request.
		if _, request, ok := strings.Cut(text, "## My request for Codex:\n"); ok && strings.HasPrefix(strings.TrimSpace(text), "# ") {
			text = request
		}
		d.typed(text)
	case "patch_apply_end":
		d.result(str(event, "call_id"), false) // this row names the files, in place of the patch
		if event.GetBool("success") {
			event.GetObject("changes").Visit(func(name []byte, change *fastjson.Value) {
				d.touch(string(name))
				d.touch(str(change, "move_path"))
			})
		}
	case "exec_command_end":
		for _, command := range event.GetArray("parsed_cmd") {
			name := str(command, "path")
			if name == "" || str(command, "type") != "read" || event.GetInt("exit_code") != 0 {
				continue
			}
			if !path.IsAbs(name) && !hasDrive(name) {
				name = path.Join(str(event, "cwd"), name)
			}
			d.touch(name)
		}
	}
}

var patchedFile = regexp.MustCompile(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$`)

func codexItem(d *decoder, item *fastjson.Value) {
	switch call := str(item, "call_id"); str(item, "type") {
	case "custom_tool_call":
		if str(item, "name") == "apply_patch" {
			for _, m := range patchedFile.FindAllSubmatch(item.GetStringBytes("input"), -1) {
				d.hold(call, Event{Kind: Touch, Path: string(m[1])})
			}
		}
	case "custom_tool_call_output":
		d.result(call, strings.Contains(str(item, "output"), "Success. Updated"))
	case "message":
		if str(item, "role") != "user" {
			return
		}
		for _, part := range texts(item.Get("content")) {
			if name := tagged(part, "name"); name != "" && strings.HasPrefix(part, "<skill>") {
				d.add(Event{Kind: Invoke, Skill: strings.Clone(name), ByUser: true})
			}
		}
	}
}
