package transcript

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/profiles/claudecode"
	"github.com/valyala/fastjson"
)

var claudeTools = sync.OnceValue(claudecode.Tools)

func isClaude(v *fastjson.Value, fields fieldSet) bool {
	if !v.Exists("type") {
		return false
	}
	bookkeeping := v.Exists("sessionId") || v.Exists("leafUuid") || v.Exists("snapshot")
	return v.Exists("parentUuid") || bookkeeping && fields.pick(v)[textField] == nil
}

func decodeClaude(d *decoder, v *fastjson.Value) {
	d.isSubagent = v.GetBool("isSidechain")
	d.conversation = str(v, "sessionId")
	// The folder in later rows follows the shell, while rules stay with the first.
	d.root(str(v, "cwd"))
	first, id := len(d.items), str(v, "uuid")
	switch str(v, "type") {
	case "user":
		claudeUser(d, v)
	case "assistant":
		d.note(opAnswer, "")
		for _, block := range v.GetArray("message", "content") {
			if str(block, "type") == "tool_use" {
				d.holdCall(str(block, "id"), claudeTools().Call(str(block, "name"), inputOf(block.Get("input"))))
			}
		}
	case "system":
		switch str(v, "subtype") {
		case "compact_boundary":
			d.add(Event{Kind: Compact})
		case "local_command":
			if content := str(v, "content"); strings.HasPrefix(content, "<command-") {
				d.typed(claudeTyped(v.Get("content")))
			}
		}
	case "attachment":
		a := v.Get("attachment")
		if str(a, "type") == "queued_command" && cmp.Or(str(a, "commandMode"), "prompt") == "prompt" && fromPerson(a) {
			if text := claudeTyped(a.Get("prompt")); text != "" {
				d.add(Event{Kind: Message, Text: text}).op = opInjected
			}
		}
	case "queue-operation":
		text := claudeQueue(d, v)
		if at := str(v, "timestamp"); at != "" {
			id = at + text
		}
	}
	d.identify(first, id)
}

func fromPerson(v *fastjson.Value) bool {
	return !v.GetBool("isMeta") && !v.GetBool("isCompactSummary") && !present(v.Get("planContent")) &&
		cmp.Or(str(v, "origin", "kind"), "human") == "human"
}

func claudeUser(d *decoder, v *fastjson.Value) {
	content := v.Get("message", "content")
	results := false
	for _, block := range content.GetArray() {
		if str(block, "type") == "tool_result" {
			results = true
			refused := is(v.Get("toolUseResult", "success"), fastjson.TypeFalse)
			d.result(str(block, "tool_use_id"), !block.GetBool("is_error") && !refused)
		}
	}
	switch {
	case results:
	case v.GetBool("isMeta"):
		// The body of a skill follows the command that invoked it. A built-in
		// command has no body.
		d.result(str(v, "parentUuid"), !claudecode.IsOwnText(joinTexts(content)))
	case fromPerson(v):
		text := claudeTyped(content)
		d.typed(text)
		isCommand := strings.HasPrefix(text, "/") && strings.Contains(joinTexts(content), "<command-name>")
		if id := str(v, "uuid"); id != "" && isCommand {
			name, _, _ := strings.Cut(text[1:], " ")
			d.hold(id, Event{Kind: Invoke, Skill: name, ByUser: true})
		}
	}
}

// claudeQueue adds a queue operation, and returns the typed text that it carries.
func claudeQueue(d *decoder, v *fastjson.Value) string {
	content := v.Get("content")
	typed := claudeTyped(content)
	e := Event{Text: cmp.Or(typed, joinTexts(content))}
	switch str(v, "operation") {
	case "enqueue":
		if typed != "" {
			e.Kind = Message
		}
		d.add(e).op = opEnqueue
	case "dequeue":
		d.add(e).op = opDequeue
	case "remove":
		d.add(e).op = opInject
	case "popAll":
		d.add(e).op = opUnqueue
	}
	return typed
}

// claudeTyped returns the part of a user row's content that a person typed.
func claudeTyped(content *fastjson.Value) string { return typedParts(content, claudecode.Typed) }

// typedParts joins what typed leaves of each text of a content value.
func typedParts(content *fastjson.Value, typed func(string) string) string {
	parts := lists.Map(texts(content), typed)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
