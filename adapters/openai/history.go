package openai

import (
	"encoding/json"
	"strings"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/skillcue/skillcue/chat"
)

// asJSON returns a parameter as it is sent. Its fields do not tell, since it may hold raw JSON in their
// place. On the wire, the messages of the two APIs also differ little.
func asJSON[T any](value T) gjson.Result {
	data, _ := json.Marshal(value) // the SDK reports a parameter that it cannot send
	return gjson.ParseBytes(data)
}

// A history is either API's messages as a chat sees them.
type history struct {
	messages []chat.Message
	origin   []int // the index of each among the SDK's
}

func read[M any](messages []M) (h history) {
	for i, message := range messages {
		m := asJSON(message)
		role, kind := m.Get("role").Str, m.Get("type").Str
		text, callID := textOf(m.Get("content")), m.Get("call_id").Str+m.Get("tool_call_id").Str
		var seen chat.Message
		switch {
		case isSystem(m):
			continue
		case role == "user" || kind == "compaction_trigger": // the trigger must stay the last item
			seen = chat.FromUser(text)
		case role == "tool" || role == "function" || strings.HasSuffix(kind, "_output"):
			seen = chat.FromTool(callID, text+textOf(m.Get("output")))
		case kind == "compaction":
			h = history{}
			seen = chat.FromModel(m.Get("encrypted_content").Str)
			seen.Summary = true
		default:
			seen = chat.FromModel(text+callID, textOf(m.Get("tool_calls.#.id")))
			// An answer is several items, and nothing may come between its reasoning and the rest.
			if last := len(h.messages) - 1; last >= 0 && h.messages[last].Role == chat.Assistant {
				h.messages[last].Identity = append(h.messages[last].Identity, seen.Identity...)
				continue
			}
		}
		h.messages, h.origin = append(h.messages, seen), append(h.origin, i)
	}
	return h
}

// answer returns the last message of what the model has just written.
func (h history) answer() chat.Message {
	if last := len(h.messages) - 1; last >= 0 && h.messages[last].Role == chat.Assistant {
		return h.messages[last]
	}
	return chat.FromModel("")
}

func isSystem(m gjson.Result) bool {
	role := m.Get("role").Str
	return role == "system" || role == "developer"
}

// textOf returns the text of a string, or of a list of strings, content parts or a shell's outputs.
func textOf(content gjson.Result) string {
	var texts []string
	for _, part := range content.Array() {
		text := part.Str
		if part.IsObject() {
			text = part.Get("text").Str + part.Get("stdout").Str
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// appender returns a function that copies a message with texts after its content. Kind is the type of a text part.
func appender[M param.ParamStruct, P param.InferPtr[M]](kind string) func(M, []string) M {
	return func(message M, texts []string) M {
		m, text := asJSON(message), strings.Join(texts, "\n\n")
		var longer string // sjson fails only on a bad path
		if content := m.Get("content"); content.IsArray() {
			longer, _ = sjson.Set(m.Raw, "content.-1", map[string]string{"type": kind, "text": text})
		} else {
			longer, _ = sjson.Set(m.Raw, "content", content.Str+"\n\n"+text)
		}
		return param.Override[M, P](json.RawMessage(longer))
	}
}
