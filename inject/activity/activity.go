// Package activity puts every agent's tool calls into the same words: a call reads, writes,
// runs a shell line, or does something else. A profile lists its agent's [Tools]. The hook
// applies them to live payloads, and replay to transcripts, so both see the same conversation.
package activity

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/skillcue/skillcue/inject"
)

// Input returns an argument of a tool call as text, or "".
type Input func(key string) string

// An Access is how a tool call came by its paths.
type Access string

// The ways of access. They are saved in the hook's state.
const (
	Read  Access = "read"
	Write Access = "write"
	Shell Access = "shell" // a command reads them, if they exist
)

// A Call is what a tool call means for skills. The zero value means nothing.
type Call struct {
	Access Access   `json:"access,omitempty"`
	Paths  []string `json:"paths,omitempty"` // as written: absolute, or from the folder that the call started in
	Skill  string   `json:"skill,omitempty"` // what the agent's own skill tool delivered
}

// Touch plays one path of a call.
func (a Access) Touch(ctx context.Context, conv *inject.Conversation, path string) (inject.Result, error) {
	switch a {
	case Write:
		return conv.TouchFromWrite(ctx, path)
	case Shell:
		return conv.TouchFromShell(ctx, path)
	}
	return conv.Touch(ctx, path)
}

// A Tool says what the calls of some of an agent's tools mean. In Names and Keys, "|" parts alternatives.
type Tool struct {
	Names string
	When  func(Input) bool // if set, the row is only for the calls that it accepts
	// Access is empty for any other sort of tool, such as the one that delivers a skill.
	Access Access
	// Keys names the main argument, and DirKey the folder in which the call starts, if it has its own.
	Keys, DirKey string
	// Parse reads the main argument. Without it, that is one path under Read and Write, a line
	// of a POSIX shell under Shell, and otherwise the name of a skill.
	Parse func(dir, argument string) Call
}

// Tools are all of one agent's that bear on skills. The first row that fits a call counts.
type Tools []Tool

// Call reads a call of the tool with that name.
func (tools Tools) Call(name string, input Input) Call {
	for _, tool := range tools {
		for known := range strings.SplitSeq(tool.Names, "|") {
			if known == name && (tool.When == nil || tool.When(input)) {
				return tool.call(input)
			}
		}
	}
	return Call{}
}

// Matcher returns the names of all the tools, as the alternatives of a regular expression.
func (tools Tools) Matcher() string {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Names)
	}
	return strings.Join(names, "|")
}

func (tool Tool) call(input Input) Call {
	var dir, argument string
	if tool.DirKey != "" {
		dir = input(tool.DirKey)
	}
	for key := range strings.SplitSeq(tool.Keys, "|") {
		argument = cmp.Or(argument, input(key))
	}
	switch {
	case argument == "":
		return Call{}
	case tool.Parse != nil:
		return tool.Parse(dir, argument)
	case tool.Access == Shell:
		return posixShell(dir, argument)
	case tool.Access == "":
		return Call{Skill: argument}
	}
	return Call{Access: tool.Access, Paths: []string{In(dir, argument)}}
}

// Tagged returns the trimmed text of the first element of that name in s.
func Tagged(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}

// In joins a folder and a path that is relative to it. Both may come from another system.
func In(dir, name string) string {
	if dir == "" || IsAbs(name) {
		return name
	}
	return path.Join(dir, name)
}

// IsAbs reports whether a path is absolute on any system.
func IsAbs(name string) bool {
	return path.IsAbs(name) || HasDrive(name) || strings.HasPrefix(name, `\\`)
}

// HasDrive reports whether a path starts like C:\ or C:/.
func HasDrive(name string) bool {
	return len(name) > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/')
}
