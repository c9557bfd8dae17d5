// Package skill holds the words that the other packages share: skill, kind, id,
// diagnostic and limit. It reads no file and decides nothing.
package skill

import (
	"encoding/json"
	"io/fs"
	"strings"
)

// Kind says what brings a skill into the prompt.
type Kind string

// The kinds, in the order of precedence by which a file is classified.
const (
	Path     Kind = "path"      // a touched file matches one of its globs
	Task     Kind = "task"      // a keyword or /NAME; it declares inputs
	Keyword  Kind = "keyword"   // a message holds one of its triggers
	Tool     Kind = "tool"      // a tool call is about to run that matches its trigger-before
	Always   Kind = "always"    // every prompt
	OnDemand Kind = "on-demand" // the model or the user asks for it by name
)

// Format says what sort of file a skill was read from.
type Format string

// The formats.
const (
	AgentSkill   Format = "agent-skill"  // a folder with a SKILL.md
	Plain        Format = "plain"        // one Markdown file: a microagent or a rule
	Instructions Format = "instructions" // AGENTS.md and its kin, and what they import
	Command      Format = "command"      // a file under .claude/commands
	CursorRule   Format = "cursor-rule"  // an .mdc file
	CopilotRule  Format = "copilot-rule" // an .instructions.md file
)

// An ID is a level and the skill's path in a skills folder, such as
// "workspace-1/deploy" or "global/review". Unlike a name it is never shared, and it
// survives a reload and a moved checkout. Where two skills folders of one level
// have the same path, the later skill's id has its folder in it too.
type ID string

// Levels that occur once. The others are numbered: "workspace-1" is the working
// folder and "workspace-2" the first further workspace, "parent-1" is the folder
// above the working folder, and "extra-1" is the first extra source. A source with
// an id of its own is "source-ID".
const (
	LevelBuiltin = "builtin"
	LevelManaged = "managed"
	LevelGlobal  = "global"
	LevelCode    = "code"
)

// Level returns the part of the id before the first slash.
func (id ID) Level() string {
	level, _, _ := strings.Cut(string(id), "/")
	return level
}

// An Input is a value that a task asks for.
type Input struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A Field is a top-level key of the front matter, whether or not it had an effect.
type Field struct {
	Key  string // as written
	Line int    // in the file, from 1
}

// A Skill is one instruction file, loaded. A loaded skill is shared by every
// conversation and goroutine, and must not be changed.
//
// A skill built in code needs only Name and Body. Its Kind, if empty, follows from
// Paths, Inputs, Triggers and TriggerBefore, and is OnDemand when it has none of them.
type Skill struct {
	ID ID
	// Key is the level and the file's whole path in it. A conversation remembers what
	// fired by Key, which no other file can take over. The loader sets it. Copies of
	// one rule, which are delivered once, share it.
	Key ID

	Name   string // what the model or the user calls it by
	Title  string // a display name, if it has one
	Alias  string // a second name to invoke it by; any skill's Name beats it
	Kind   Kind
	Format Format
	// Aliases are further names like Alias, which a catalog does not show. One that two
	// skills share reaches neither.
	Aliases []string

	Description string
	WhenToUse   string
	Body        string

	Triggers        []string // keywords, as written
	TriggerPatterns []string // regular expressions, as written
	TriggerScope    string   // "all", "prose", or "" for the host's default
	TriggerExcept   []string // phrases inside which a keyword does not count
	TriggerBefore   []string // patterns of tool calls, as written; they add to a skill of any kind
	Paths           []string // globs, as written
	Base            string   // the folder that globs are relative to
	// Below is set on a skill that stands in a sub-folder and applies to that
	// folder only. It is that folder, slash-separated and relative to Base.
	Below string
	// RevealedAs is set where such a skill does not fire on a touch of its folder, but
	// joins the conversation as a skill of this kind.
	RevealedAs Kind
	// Vendors, if not empty, are the model families whose prompt the skill enters.
	Vendors []string

	Inputs       []Input
	Arguments    []string // names for the positional arguments
	ArgumentHint string

	DisableModelInvocation bool
	DisableUserInvocation  bool
	// Anonymous is set where Name is only a path, by which nobody can ask for the skill.
	Anonymous bool
	// Imported is set on a file that is loaded because another imports it.
	Imported bool
	// Unavailable, if not empty, is why the skill is listed but cannot be used.
	Unavailable string

	// These are read for the host, which enforces them if it wants to.
	AllowedTools  []string
	Context       string // "fork" asks for a sub-agent
	Agent         string
	Model         string
	License       string
	Compatibility string
	Metadata      map[string]string
	MCPTools      json.RawMessage // the front matter's mcp_tools

	Source    string // the file's absolute path, links not resolved
	Dir       string // the real folder that holds the file
	Machine   string // the label of the machine that holds it; "" is this one
	Workspace int    // the number of its workspace, from 1; 0 if in none
	// Plugin is the name of the plugin that the skill came with, and PluginDir its folder.
	Plugin, PluginDir string
	// Files are the files bundled in an AgentSkill's folder; nil for other formats.
	// On disk, no read leaves that folder, by ".." or by a link.
	Files fs.FS

	DeclaredName string  // the front matter's name, whether or not it became Name
	Fields       []Field // the front matter's keys, in order
	BodyLine     int     // the line of the file at which Body starts
}

// Type returns the type that OpenHands reports: "agentskills", "repo" or "knowledge".
func (s *Skill) Type() string {
	switch {
	case s.Format == AgentSkill:
		return "agentskills"
	case s.Kind == Always:
		return "repo"
	}
	return "knowledge"
}

// Trigger returns a keyword or a pattern by its number. The patterns come last.
func (s *Skill) Trigger(number int) string {
	if number < len(s.Triggers) {
		return s.Triggers[number]
	}
	return s.TriggerPatterns[number-len(s.Triggers)]
}

// Line returns the line of the last front matter key that is one of keys, by
// [FoldKey], or 0 if there is none.
func (s *Skill) Line(keys ...string) int {
	line := 0
	for _, f := range s.Fields {
		for _, key := range keys {
			if FoldKey(f.Key) == FoldKey(key) {
				line = f.Line
			}
		}
	}
	return line
}

// PathsLine returns the line that declares Paths, under any of its spellings.
func (s *Skill) PathsLine() int { return s.Line("paths", "globs", "applyTo") }

// FoldKey makes the spellings of a front matter key equal: any letter case, with
// or without "-" and "_".
func FoldKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}
