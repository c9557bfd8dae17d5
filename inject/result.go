package inject

import (
	"context"
	"fmt"
	"strings"

	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Placement says where a text belongs in the prompt.
type Placement string

// The placements.
const (
	InSystemPrompt Placement = "system-prompt"
	InUserMessage  Placement = "user-message" // appended to it
	InToolResult   Placement = "tool-result"  // appended to it, or all of it for the skill tool
	InOwnMessage   Placement = "own-message"  // a message in the user's role, by itself
)

// A Result is the text that a message, a touch, a selection or a compaction adds
// to the conversation. Text is empty when there is nothing to add.
type Result struct {
	Text      string
	Placement Placement
	Tokens    int // of Text

	Blocks []Block // Text, template by template
	Parts  []Part  // the skills in Text, in order
	// Rearmed is set by a compaction after which the triggers can fire again.
	Rearmed bool

	Fired     []Fire
	Offered   []string // skills that fired and did not fit, so that Text only names them
	Revealed  []string // skills that joined the catalog through a touch
	Delivered []string // skills that joined in mid-conversation
	Restored  []string // invoked skills that were put back, newest first

	Diagnostics []skill.Diagnostic
}

// A Fire is one skill that a trigger injected.
type Fire struct {
	Skill   *skill.Skill
	Name    string
	Trigger string       // the keyword, glob or pattern as written, or the mention, such as "/NAME"
	Span    trigger.Span // where in the message; empty for a path or a call
	Invoked bool         // the user asked for it by name
	Held    bool         // it held a tool call
	Text    string       // the block for this skill alone
	Tokens  int          // of Text
}

// An ErrorCode is a stable name for the reason that a call was refused.
type ErrorCode string

// The error codes.
const (
	UnknownSkill     ErrorCode = "unknown-skill"
	NotInvocable     ErrorCode = "not-invocable"
	CommandFailed    ErrorCode = "command-failed"
	DanglingSkill    ErrorCode = "dangling-skill"    // a selected skill is gone
	UnavailableSkill ErrorCode = "unavailable-skill" // a selected skill cannot be read
	DuplicateSkill   ErrorCode = "duplicate-skill"   // two selected skills share a name
	OverLimit        ErrorCode = "over-limit"
	BadRequest       ErrorCode = "bad-request" // a tool call or a selection is malformed
	BadState         ErrorCode = "bad-state"   // saved state is damaged, newer, or of another profile
)

// An Error is a refusal. It leaves the conversation as it was, and its message is
// fit to show to the model or the user.
type Error struct {
	Code    ErrorCode
	Message string
}

func (e *Error) Error() string { return e.Message }

func refuse(code ErrorCode, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// An EventKind says what an [Event] reports.
type EventKind string

// The kinds of event.
const (
	Fired   EventKind = "fired"
	Invoked EventKind = "invoked"
	Refused EventKind = "refused"
	Cut     EventKind = "cut" // by the catalog's budget, the cap on a turn, a compaction or a command's limit
	// Added is all other text, such as the opening blocks or restored skills. Its Detail is the placement.
	// It is negative where several skills together take less than each by itself.
	Added EventKind = "added"
	// RolledBack takes back what a Rollback has undone, so its Tokens are negative.
	RolledBack EventKind = "rolled-back"
)

// An Event is reported to the host's observer after the call that caused it has
// taken effect, on that call's goroutine and with no lock held. The Tokens of all events
// but Cut add up to the text that the conversation has given the model.
type Event struct {
	Kind         EventKind
	Conversation *Conversation
	Name         string // the skill
	Detail       string // the trigger, the caller, the error's code, or what made the cut
	Tokens       int    // added to the prompt, or for Cut, left out of it

	ctx context.Context
}

// Context returns the context of the call that caused the event. Its values let a host
// that serves many people tell whose event it is.
func (e Event) Context() context.Context {
	if e.ctx == nil {
		return context.Background()
	}
	return e.ctx
}

// A Block is one rendered template in a [Prompt] or a [Result].
type Block struct {
	Text      string
	Placement Placement
	Catalog   bool // it is the catalog
	// Opening marks a block of the [Prompt] that a compaction repeats in its [Result].
	Opening bool
	Tokens  int
}

// A Part is one skill's share of a [Prompt] or a [Result], for a host that lays the
// text out itself or wants to know what the model has.
type Part struct {
	Skill *skill.Skill // nil for a restored skill whose file is gone
	Name  string
	// Text is the skill's body or description, escaped as the template got it.
	Text string
	// Listed is set if the model gets only an entry in the catalog, and not the body.
	Listed bool
}

// join returns the text of all blocks, and fills in the tokens of each.
func (cfg *Config) join(blocks []Block) (text string, tokens int) {
	switch len(blocks) {
	case 0:
		return "", 0
	case 1:
		blocks[0].Tokens = cfg.CountTokens(blocks[0].Text)
		return blocks[0].Text, blocks[0].Tokens
	}
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = b.Text
		blocks[i].Tokens = cfg.CountTokens(b.Text)
	}
	text = strings.Join(texts, "\n\n")
	return text, cfg.CountTokens(text)
}

func listedParts(entries []*catalog.Entry) []Part {
	parts := make([]Part, len(entries))
	for i, e := range entries {
		parts[i] = Part{Skill: e.Skill, Name: e.Name, Text: e.Shown, Listed: true}
	}
	return parts
}
