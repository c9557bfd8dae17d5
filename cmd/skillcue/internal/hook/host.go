package hook

import (
	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject/activity"
)

// A Host is all that differs between the agents that run the hook.
type Host struct {
	skillcue.Profile
	Title string // the agent's name for people, with no version
	// AfterInstall says what the user must still do.
	AfterInstall string
	// ProjectVariable names the variable that holds the folder in which the agent was started, if any does.
	ProjectVariable string
	// Program, if set, is the path that Install writes in place of the bare name skillcue. See [NPMProgram].
	Program string

	// read makes an event of a payload.
	read func(payload []byte, tools activity.Tools) (event, error)
	// reply returns the value whose JSON adds text to the model's context.
	reply func(e event, text string) reply
	// deny returns the value whose JSON stops a call, and gives the model the reason as its result.
	deny func(e event, reason string) reply
	// isSameAnswer reports whether the model made the event's call together with a held one. In doubt it is false.
	isSameAnswer func(*heldAnswer, event) bool
	// adapt changes the universal profile for the agent.
	adapt func(*skillcue.Profile)

	settings settingsFormat
}

// Hosts returns the agents that have a hook.
func Hosts() []Host { return []Host{claudeCode(), codexHost(), geminiHost(), copilotHost()} }

// An eventKind is what has happened, whatever the agent calls it.
type eventKind int

const (
	ignored   eventKind = iota // nothing that bears on skills
	unhandled                  // an event that --install does not set up
	started                    // the context is empty
	resumed                    // the session goes on with its history
	forked                     // a new session has a copy of another's history
	compacted                  // a summary replaces the history
	prompted
	calling // a tool is about to run
	usedTool
)

// An event is a payload in terms that all agents share.
type event struct {
	kind eventKind
	name string // the agent's own
	// mute is set if the agent takes no text from this event.
	mute bool
	room int // how much text it takes; [readEvent] lowers it to the host's

	session string
	agent   string // the id of a sub-agent
	// parent is the session that a fork copies, if that is known.
	parent string
	// inherits is set for a sub-agent that starts with a copy of its parent's history.
	inherits bool
	// opens is set if a context that is new to the hook counts as empty.
	opens bool
	cwd   string
	model string

	typed string          // what a person typed
	calls []activity.Call // their paths are as the agent wrote them
	// callDigest stands for the name and the arguments of the tool that is about to run, and
	// mark is what the host's isSameAnswer needs of its payload.
	callDigest, mark string

	transcript string
	// summaryMark, if set, is how a row of the transcript shows a compaction that no event reports.
	summaryMark string
}

func (e event) isOfTool() bool { return e.kind == calling || e.kind == usedTool }

// A reply has the fields that its agent reads. No decision is ever "allow", which would skip the
// user's own permission prompt.
type reply struct {
	Specific *specificOutput `json:"hookSpecificOutput,omitempty"`
	Context  string          `json:"additionalContext,omitempty"`
	Decision string          `json:"decision,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	permission
}

type specificOutput struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext,omitempty"`
	permission
}

type permission struct {
	Verdict string `json:"permissionDecision,omitempty"`
	Why     string `json:"permissionDecisionReason,omitempty"`
}

func specificReply(e event, text string) reply {
	return reply{Specific: &specificOutput{Event: e.name, Context: text}}
}

func specificDenial(e event, reason string) reply {
	return reply{Specific: &specificOutput{Event: e.name, permission: permission{"deny", reason}}}
}

// touchMentions is for an agent that reads an @file with no tool call.
func touchMentions(p *skillcue.Profile) { p.Rules.Touch.Mentions = true }
