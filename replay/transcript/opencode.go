package transcript

import (
	"path"
	"strings"
	"sync"
	"time"

	"github.com/valyala/fastjson"

	"github.com/skillcue/skillcue/profiles/opencode"
)

var opencodeTools = sync.OnceValue(opencode.Tools)

func isOpencode(v *fastjson.Value, _ fieldSet) bool {
	return strings.HasPrefix(str(v, "info", "id"), "ses_") && v.Exists("messages")
}

// decodeOpencode reads what "opencode export" prints, which is one whole session.
func decodeOpencode(d *decoder, v *fastjson.Value) {
	d.conversation = str(v, "info", "id")
	if str(v, "info", "parentID") != "" {
		d.note(opSubagent, "")
	} else {
		d.note(opSession, "")
	}
	d.root(str(v, "info", "directory"))
	for _, message := range v.GetArray("messages") {
		first, decode := len(d.items), opencodeAnswer
		if str(message, "info", "role") == "user" {
			decode = opencodeUser
		}
		if created := message.GetInt64("info", "time", "created"); created > 0 {
			d.time = time.UnixMilli(created).UTC()
		}
		decode(d, message.GetArray("parts"))
		d.identify(first, str(message, "info", "id"))
	}
}

func opencodeUser(d *decoder, parts []*fastjson.Value) {
	var typed []string
	for _, part := range parts {
		switch kind := str(part, "type"); {
		case kind == "compaction":
			d.add(Event{Kind: Compact})
		case kind == "text" && !part.GetBool("synthetic"):
			typed = append(typed, str(part, "text"))
		}
	}
	// A typed /NAME is recorded only as the skill's text, its folder, and any arguments that it has no place for.
	message, note, isSkill := strings.Cut(strings.Join(typed, "\n"), opencode.FolderNote)
	if !isSkill {
		d.typed(message)
		return
	}
	folder, _, _ := strings.Cut(note, "\n")
	_, arguments, _ := strings.Cut(note, "\n\n")
	name := path.Base(strings.ReplaceAll(folder, `\`, "/"))
	d.typed(strings.TrimSpace("/" + name + " " + arguments))
	d.add(Event{Kind: Invoke, Skill: name, ByUser: true})
}

func opencodeAnswer(d *decoder, parts []*fastjson.Value) {
	d.note(opAnswer, "")
	for _, part := range parts {
		state := part.Get("state")
		if id := str(part, "callID"); str(part, "tool") != "" {
			d.holdCall(id, opencodeTools().Call(str(part, "tool"), inputOf(state.Get("input"))))
			d.result(id, str(state, "status") == "completed" && state.GetInt("metadata", "exit") == 0)
		}
	}
}
