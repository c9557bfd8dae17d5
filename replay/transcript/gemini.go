package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/profiles/gemini"
	"github.com/valyala/fastjson"
)

var geminiTools = sync.OnceValue(gemini.Tools)

func isGemini(v *fastjson.Value, _ fieldSet) bool {
	return v.Exists("sessionId") && v.Exists("projectHash")
}

// decodeGemini reads a session's header, which in older versions holds all its messages, or one row.
func decodeGemini(d *decoder, v *fastjson.Value) {
	if isGemini(v, d.fields) {
		d.conversation = str(v, "sessionId")
		if cmp.Or(str(v, "kind"), "main") == "main" {
			d.note(opSession, "")
		} else {
			d.note(opSubagent, "")
		}
		d.note(opRootHash, str(v, "projectHash"))
		d.root(geminiFolder(d.file.name, str(v, "projectHash")))
	}
	if v.Exists("$patch") {
		d.note(opCopiesEnd, "")
	}
	for _, row := range v.GetArray("messages") {
		geminiRow(d, row)
	}
	geminiRow(d, v)
}

// geminiFolder returns the working folder that is noted beside the folder of chats, or "".
func geminiFolder(file, hash string) string {
	for _, up := range []string{"../..", "../../.."} { // a sub-agent's file lies one folder deeper
		note := filepath.Join(file, up, ".project_root")
		if info, err := os.Stat(note); err == nil && info.Mode().IsRegular() && info.Size() <= headLineBytes {
			folder, _ := os.ReadFile(note) // without it, the touched paths give the folder
			return folderWithHash(hash, strings.TrimSpace(string(folder)))
		}
	}
	return ""
}

// geminiRow keys what it adds by ids, since Gemini writes a row again each time that it grows.
func geminiRow(d *decoder, row *fastjson.Value) {
	first := len(d.items)
	d.stamp(row)
	switch str(row, "type") {
	case "user":
		content := row.Get("content")
		if present(row.Get("displayContent")) {
			content = row.Get("displayContent")
		}
		if text := joinTexts(content); strings.HasPrefix(strings.TrimSpace(text), gemini.Summary) {
			d.add(Event{Kind: Compact})
			d.note(opCopies, "")
		} else {
			d.typed(gemini.Typed(text))
		}
		d.identify(first, str(row, "id")+str(row, "timestamp"))
	case "gemini":
		d.note(opAnswer, "")
		if row.Exists("model") { // a copy has none
			d.note(opCopiesEnd, "")
		}
		for _, call := range row.GetArray("toolCalls") {
			first, id := len(d.items), str(call, "id")
			d.stamp(call)
			d.holdCall(id, geminiTools().Call(str(call, "name"), inputOf(call.Get("args"))))
			d.result(id, str(call, "status") == "success")
			d.identify(first, str(row, "id")+id)
			// The call of a typed /NAME joins the answer before it, and has an id of another form.
			for i := first; i < len(d.items); i++ {
				d.items[i].ByUser = d.items[i].Kind == Invoke && strings.HasPrefix(id, "activate_skill-")
				d.items[i].isEarly = d.items[i].ByUser
			}
		}
	}
}
