package transcript

import (
	"os"
	"path/filepath"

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
	// agent is [Event.Agent].
	agent string
	// kept is where the agent keeps its transcripts, from home. The variable movedBy replaces its first folder.
	kept, movedBy string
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
		{
			name: "claude-code", agent: "claude-code", recognise: isClaude, value: decodeClaude, whole: true,
			kept: ".claude/projects", movedBy: "CLAUDE_CONFIG_DIR",
			folders: []folder{{[]string{"projects"}, []string{".claude", "history.jsonl"}}},
		},
		{
			name: "codex", agent: "codex", recognise: isCodex, value: decodeCodex, whole: true,
			kept: ".codex/sessions", movedBy: "CODEX_HOME", folders: []folder{
				{[]string{"sessions", "archived_sessions"}, []string{".codex", "history.jsonl", "config.toml"}},
			},
		},
		{
			name: "gemini", agent: "gemini", recognise: isGemini, value: decodeGemini, whole: true,
			kept: ".gemini/tmp", folders: []folder{
				{[]string{"tmp"}, []string{".gemini", "projects.json"}},
				{[]string{"chats"}, []string{".project_root", "logs.json"}},
			},
		},
		{
			name: "copilot", agent: "copilot", recognise: isCopilot, value: decodeCopilot, whole: true,
			kept: ".copilot/session-state", folders: []folder{
				{[]string{"session-state"}, []string{"session-state"}},
				{[]string{copilotEvents}, []string{"workspace.yaml"}},
			},
		},
		{name: "opencode", agent: "opencode", recognise: isOpencode, value: decodeOpencode, whole: true},
		{name: "openhands-v0", recognise: isOpenHandsV0, value: decodeOpenHandsV0, root: "/workspace", whole: true},
		{
			name: sdkFormat, agent: "openhands", recognise: isOpenHandsSDK, value: decodeOpenHandsSDK,
			root: "/workspace", whole: true,
		},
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

// Folders returns the folders that exist and in which a user's agents keep their transcripts. getenv may be nil.
func Folders(home string, getenv func(string) string) (found []string) {
	for _, f := range formats() {
		folder := filepath.Join(home, f.kept)
		if f.movedBy != "" && getenv != nil && getenv(f.movedBy) != "" {
			folder = filepath.Join(getenv(f.movedBy), filepath.Base(f.kept))
		}
		if _, err := os.Stat(folder); err == nil && f.kept != "" {
			found = append(found, folder)
		}
	}
	return found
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
