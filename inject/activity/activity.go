// Package activity answers two questions for each agent: what of a prompt did a person
// type, and which paths did a tool call touch. The hook asks them of live payloads, and
// replay of transcripts, so that both see the same conversation.
package activity

import (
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

func oneFile(access Access, path string) Call {
	if path == "" {
		return Call{}
	}
	return Call{Access: access, Paths: []string{path}}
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
