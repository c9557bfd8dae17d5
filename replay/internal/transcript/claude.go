package transcript

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/valyala/fastjson"
)

func isClaude(v *fastjson.Value, fields fieldSet) bool {
	if !v.Exists("type") {
		return false
	}
	bookkeeping := v.Exists("sessionId") || v.Exists("leafUuid") || v.Exists("snapshot")
	return v.Exists("parentUuid") || bookkeeping && fields.pick(v)[textField] == nil
}

func decodeClaude(d *decoder, v *fastjson.Value) {
	if v.GetBool("isSidechain") { // a sub-agent: the model wrote its prompt, and its context is its own
		return
	}
	d.conversation = str(v, "sessionId")
	// The folder in later rows follows the shell, while rules stay with the first.
	d.root(str(v, "cwd"))
	first, id := len(d.items), str(v, "uuid")
	switch str(v, "type") {
	case "user":
		claudeUser(d, v)
	case "assistant":
		for _, block := range v.GetArray("message", "content") {
			claudeCall(d, block)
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
		d.result(str(v, "parentUuid"), !claudeOwn.MatchString(joinTexts(content)))
	case fromPerson(v):
		text := claudeTyped(content)
		d.typed(text)
		if id := str(v, "uuid"); id != "" && strings.HasPrefix(text, "/") && strings.Contains(joinTexts(content), "<command-name>") {
			name, _, _ := strings.Cut(text[1:], " ")
			d.hold(id, Event{Kind: Invoke, Skill: name, ByUser: true})
		}
	}
}

func claudeCall(d *decoder, block *fastjson.Value) {
	if str(block, "type") != "tool_use" {
		return
	}
	id, input := str(block, "id"), block.Get("input")
	switch str(block, "name") {
	case "Read", "Edit", "MultiEdit", "Write", "NotebookEdit":
		d.hold(id, Event{Kind: Touch, Path: cmp.Or(str(input, "file_path"), str(input, "notebook_path"))})
	case "Skill":
		name := cmp.Or(str(input, "skill"), str(input, "command"))
		d.hold(id, Event{Kind: Invoke, Skill: strings.TrimPrefix(name, "/")})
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

var (
	// claudeOwn matches the start of text that Claude Code sends in the user's name.
	// A line for the shell (bash-input) is typed, but is no prompt.
	claudeOwn = regexp.MustCompile(`^\s*(<(local-command-\w+|bash-(input|stdout|stderr)|task-notification|teammate-message|` +
		`user-memory-input|user-prompt-submit-hook)[ >]|\[Request interrupted)`)
	// claudeContext matches the start of a block that it puts before what was typed.
	claudeContext = regexp.MustCompile(`^\s*<(system-reminder|ide_\w+)>`)
)

// claudeTyped returns the part of a user row's content that a person typed.
func claudeTyped(content *fastjson.Value) string {
	var parts []string
	for _, part := range texts(content) {
		for m := claudeContext.FindStringSubmatch(part); m != nil; m = claudeContext.FindStringSubmatch(part) {
			_, part, _ = strings.Cut(part, "</"+m[1]+">")
			part = strings.TrimLeft(part, " \r\n")
		}
		trimmed := strings.TrimSpace(part)
		if name := tagged(trimmed, "command-name"); name != "" && strings.HasPrefix(trimmed, "<command-") {
			part = strings.TrimSpace("/" + strings.TrimPrefix(name, "/") + " " + tagged(trimmed, "command-args"))
		}
		if trimmed != "" && !claudeOwn.MatchString(part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}

// tagged returns the trimmed text of the first element of that name in s.
func tagged(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}
