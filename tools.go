package skillcue

import (
	"slices"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/profiles/claudecode"
	"github.com/skillcue/skillcue/profiles/codex"
	"github.com/skillcue/skillcue/profiles/copilot"
	"github.com/skillcue/skillcue/profiles/gemini"
	"github.com/skillcue/skillcue/profiles/opencode"
	"github.com/skillcue/skillcue/profiles/openhands"
)

// AgentTools returns the tools of all the built-in profiles' agents.
func AgentTools() activity.Tools {
	return slices.Concat(
		claudecode.Tools(), codex.Tools(), gemini.Tools(), opencode.Tools(), copilot.Tools(), openhands.Tools())
}

// ToolCall reads a call of the model's, with its input as JSON, for [Conversation.Before]. It looks
// for the tool in [Options].Tools, the profile's, and then [AgentTools]. Any other is known by its name alone.
func (s *Skills) ToolCall(tool string, input []byte) ToolCall {
	return s.tools.Call(tool, activity.JSONInput(input))
}
