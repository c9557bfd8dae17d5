package skillcue

import (
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/skill"
)

// These aliases let most hosts import this package alone. Each type is documented
// where it is declared, beside its constants, such as error codes and kinds.
type (
	// Skill is one instruction file, loaded.
	Skill = skill.Skill
	// ID names a skill by its level and path, such as "workspace-1/deploy".
	ID = skill.ID
	// Diagnostic is a finding about a file.
	Diagnostic = skill.Diagnostic
	// Inventory is what a search for skills found.
	Inventory = skill.Inventory
	// Limits bound the work that files and messages can cause.
	Limits = skill.Limits
	// Source is a folder on disk or an fs.FS.
	Source = loader.Source

	// Conversation is the state of one chat. The package's documentation lists its methods;
	// for one of them, run "go doc github.com/skillcue/skillcue/inject Conversation.Message".
	Conversation = inject.Conversation
	// ConversationOptions are the options that may differ by conversation.
	ConversationOptions = inject.ConversationOptions
	// Checkpoint is a moment that a conversation can return to.
	Checkpoint = inject.Checkpoint
	// Prompt is the blocks that open a conversation.
	Prompt = inject.Prompt
	// Block is one rendered template in a Prompt or a Result.
	Block = inject.Block
	// Part is one skill's share of a Prompt or a Result.
	Part = inject.Part
	// Placement says where a text belongs in the prompt.
	Placement = inject.Placement
	// CacheRisk says what a change of selection would cost a warm prompt cache.
	CacheRisk = inject.CacheRisk
	// Result is the text that a message, touch, selection or compaction adds.
	Result = inject.Result
	// Fire is one skill that a trigger injected.
	Fire = inject.Fire
	// ToolCall is what a call of any tool does, as Skills.ToolCall reads it.
	ToolCall = activity.Call
	// Hold says which tool calls must not run, and what the model reads in their place.
	Hold = inject.Hold
	// Tool is the definition of a tool to offer to the model.
	Tool = inject.Tool
	// Call asks for a skill by name.
	Call = inject.Call
	// Invocation is an invoked skill.
	Invocation = inject.Invocation
	// Selection is the skills that a conversation uses, and their delivery.
	Selection = inject.Selection
	// CatalogOptions are a host's settings for the catalog.
	CatalogOptions = inject.CatalogOptions
	// Member is a skill that a conversation has.
	Member = inject.Member
	// Question is a turn to explain.
	Question = inject.Question
	// Explanation says whether one file entered the prompt, and why.
	Explanation = inject.Explanation
	// Event is reported to Options.Observe.
	Event = inject.Event
	// Error is a refusal, with a stable code and a message fit for the model. The package's
	// documentation lists the codes.
	Error = inject.Error
)

// Who asks for a skill in a [Call].
const (
	ByModel = inject.ByModel
	ByUser  = inject.ByUser
)

// How the skills of a [Selection] reach the model.
const (
	OnDemand = inject.OnDemand
	Inline   = inject.Inline
)

// Where a text belongs in the prompt.
const (
	InSystemPrompt = inject.InSystemPrompt
	InUserMessage  = inject.InUserMessage
	InToolResult   = inject.InToolResult
	InOwnMessage   = inject.InOwnMessage
)
