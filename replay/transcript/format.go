package transcript

import (
	"github.com/valyala/fastjson"

	"github.com/skillcue/skillcue/internal/lists"
)

// format is one way to record messages. A JSON format has recognise and value, and
// is read alike from JSON Lines, an array or indented objects. Any other has raw.
type format struct {
	name      string
	recognise func(v *fastjson.Value, fields fieldSet) bool
	value     func(d *decoder, v *fastjson.Value)
	raw       func(d *decoder, record []byte)
	// root is the working folder to assume when none is recorded.
	root string
	// whole says that a file is one conversation, where it names no other.
	whole bool
	// folders are those that the agent keeps, in which only some entries are read.
	folders []folder
}

// A folder is one that an agent keeps. The first of transcripts must be in it, and either
// the folder has the first of signs as its name, or it holds any of them.
type folder struct{ transcripts, signs []string }

const (
	sdkFormat  = "openhands-sdk"
	csvFormat  = "csv"
	textFormat = "text"
)

// formats is the table. The first that recognises a record gets the file, so the
// particular come before the general.
func formats() []*format {
	return []*format{
		{name: "claude-code", recognise: isClaude, value: decodeClaude, whole: true, folders: []folder{
			{[]string{"projects"}, []string{".claude", "history.jsonl"}},
		}},
		{name: "codex", recognise: isCodex, value: decodeCodex, whole: true, folders: []folder{
			{[]string{"sessions", "archived_sessions"}, []string{".codex", "history.jsonl", "config.toml"}},
		}},
		{name: "gemini", recognise: isGemini, value: decodeGemini, whole: true, folders: []folder{
			{[]string{"tmp"}, []string{".gemini", "projects.json"}},
			{[]string{"chats"}, []string{".project_root", "logs.json"}},
		}},
		{name: "copilot", recognise: isCopilot, value: decodeCopilot, whole: true, folders: []folder{
			{[]string{"session-state"}, []string{"session-state"}},
			{[]string{copilotEvents}, []string{"workspace.yaml"}},
		}},
		{name: "opencode", recognise: isOpencode, value: decodeOpencode, whole: true},
		{name: "openhands-v0", recognise: isOpenHandsV0, value: decodeOpenHandsV0, root: "/workspace", whole: true},
		{name: sdkFormat, recognise: isOpenHandsSDK, value: decodeOpenHandsSDK, root: "/workspace", whole: true},
		{name: "openai-chat", recognise: isChat, value: decodeChat},
		{name: "json", recognise: isMessages, value: decodeMessages},
		{name: csvFormat, raw: decodeRow},
		{name: textFormat, raw: func(d *decoder, line []byte) { d.add(Event{Kind: Message, Text: string(line)}) }},
	}
}

// Formats returns the names that [Options.Format] takes. It also takes "jsonl" for "json".
func Formats() []string {
	return lists.Map(formats(), func(f *format) string { return f.name })
}

func formatNamed(name string) *format {
	if name == "jsonl" {
		name = "json"
	}
	for _, f := range formats() {
		if f.name == name {
			return f
		}
	}
	return nil
}
