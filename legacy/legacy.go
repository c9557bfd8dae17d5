// Package legacy is the one table of the formats that agents use: where each sort of
// file stands ([Places]), which files are instruction files, what each key of the front
// matter means ([Keys]), and what the Agent Skills specification allows.
// It holds facts about names and fields, and reads no file.
package legacy

import (
	"slices"

	"github.com/skillcue/skillcue/skill"
)

// Folders and files, slash-separated and relative to a project or home folder.
const (
	MicroagentsDir  = ".openhands/microagents"
	OpenHandsDir    = ".openhands/skills"
	CursorRulesDir  = ".cursor/rules"
	CopilotRulesDir = ".github/instructions"
	CopilotFile     = ".github/copilot-instructions.md"
	NaiwordDir      = ".naiword/skills"
)

// Endings of the names of rule files.
const (
	CursorSuffix  = ".mdc"
	CopilotSuffix = ".instructions.md"
)

// IsV0Field reports whether key belongs to the first microagent format, and is
// no longer read by OpenHands.
func IsV0Field(key string) bool { return slices.Contains([]string{"type", "agent", "version"}, key) }

// IsV0Servers reports whether key, inside mcp_tools, holds a list of servers in the
// first microagent format. Today's format maps each server's name to the server.
func IsV0Servers(key string) bool {
	return slices.Contains([]string{"stdio_servers", "sse_servers", "shttp_servers"}, key)
}

// CursorMode applies Cursor's four modes to a rule that has been read but not
// yet classified. It returns the rule's kind if it has no globs left.
func CursorMode(s *skill.Skill, alwaysApply bool) skill.Kind {
	if alwaysApply {
		s.Paths = nil
		return skill.Always
	}
	if len(s.Paths) == 0 && s.Description == "" {
		s.DisableModelInvocation = true
	}
	return skill.OnDemand
}
