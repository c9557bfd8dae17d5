package protocol

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

// The types of this file are the wire format, which the command's JSON shares.
// A field may be added, and none renamed or removed.

// header opens every reply.
type header struct {
	OK    bool            `json:"ok"`
	ID    json.RawMessage `json:"id,omitempty"`
	Error *fault          `json:"error,omitempty"`
}

func (h *header) head() *header { return h }

// A Reply is a value for encoding/json, with the fields that docs/protocol.md lists.
type Reply interface{ head() *header }

// A fault says why a request failed.
type fault struct {
	Code    inject.ErrorCode `json:"code"`
	Message string           `json:"message"`
}

// Failure returns the reply for err, with the code otherwise if err carries none.
func Failure(err error, otherwise inject.ErrorCode) Reply {
	if refusal, ok := errors.AsType[*inject.Error](err); ok {
		otherwise = refusal.Code
	}
	return &header{Error: &fault{Code: otherwise, Message: err.Error()}}
}

func refuse(code inject.ErrorCode, format string, args ...any) error {
	return &inject.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

var done = header{OK: true}

// mapped never returns nil, so that an empty list is [] and not null.
func mapped[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = convert(v)
	}
	return to
}

func list[T any](items []T) []T { return append([]T{}, items...) }

// listedSkill is a skill in a [List].
type listedSkill struct {
	ID             skill.ID      `json:"id"`
	Name           string        `json:"name"`
	Title          string        `json:"title"`
	Kind           skill.Kind    `json:"kind"`
	Type           string        `json:"type"`
	Triggers       []string      `json:"triggers"`
	Patterns       []string      `json:"trigger_patterns,omitempty"`
	Before         []string      `json:"trigger_before"`
	Paths          []string      `json:"paths"`
	Inputs         []skill.Input `json:"inputs"`
	Description    string        `json:"description"`
	Body           string        `json:"body"`
	Source         string        `json:"source"`
	Plugin         string        `json:"plugin,omitempty"`
	ModelInvocable bool          `json:"model_invocable"`
	UserInvocable  bool          `json:"user_invocable"`
	Available      bool          `json:"available"`
	Reason         string        `json:"reason"`
	Tokens         int           `json:"tokens"`
	hints
}

// hints are the fields of a skill that only the host can act on.
type hints struct {
	AllowedTools []string        `json:"allowed_tools"`
	Context      string          `json:"context,omitempty"`
	Agent        string          `json:"agent,omitempty"`
	Model        string          `json:"model,omitempty"`
	MCPTools     json.RawMessage `json:"mcp_tools,omitempty"`
}

func hintsOf(s *skill.Skill) hints {
	return hints{list(s.AllowedTools), s.Context, s.Agent, s.Model, s.MCPTools}
}

// List is the reply to list.
type List struct {
	header
	Skills      []listedSkill      `json:"skills"`
	Diagnostics []skill.Diagnostic `json:"diagnostics"`
	Searched    []string           `json:"searched"`
}

// NewList returns the reply for an inventory of skills.
func NewList(skills *skillcue.Skills, inv skillcue.Inventory) *List {
	return &List{done, mapped(inv.Skills, func(s *skill.Skill) listedSkill {
		return listedSkill{
			ID: s.ID, Name: s.Name, Title: s.Title, Kind: s.Kind, Type: s.Type(),
			Triggers: list(s.Triggers), Paths: list(s.Paths), Inputs: list(s.Inputs), Before: list(s.TriggerBefore),
			Description: s.Description, Body: s.Body, Source: s.Source, Plugin: s.Plugin, Patterns: s.TriggerPatterns,
			ModelInvocable: !s.DisableModelInvocation, UserInvocable: !s.DisableUserInvocation,
			Available: s.Unavailable == "", Reason: s.Unavailable, Tokens: skills.Tokens(s.Body), hints: hintsOf(s),
		}
	}), list(inv.Diagnostics), list(skills.Searched())}
}

// addition is what every reply that adds to the prompt has.
type addition struct {
	Text        string             `json:"text"`
	Tokens      int                `json:"tokens"`
	Diagnostics []skill.Diagnostic `json:"diagnostics"`
}

// System is the reply to system.
type System struct {
	header
	addition
	Blocks   []block   `json:"blocks"`
	AlwaysOn []string  `json:"always_on"`
	Listed   []listing `json:"listed"`
}

// block is a part of a [System]'s text.
type block struct {
	Text      string           `json:"text"`
	Placement inject.Placement `json:"placement"`
}

// listing is an entry of the catalog.
type listing struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// NewSystem returns the reply for a prompt.
func NewSystem(p skillcue.Prompt) *System {
	return &System{
		done, addition{p.Text, p.Tokens, list(p.Diagnostics)},
		mapped(p.Blocks, func(b inject.Block) block { return block{b.Text, b.Placement} }),
		mapped(p.AlwaysOn, func(s *skill.Skill) string { return s.Name }),
		mapped(p.Listed, func(l inject.Listing) listing { return listing{l.Name, l.Description} }),
	}
}

// Result is the reply to message, touch, compact and select.
type Result struct {
	header
	addition
	Placement inject.Placement `json:"placement"`
	Fired     []fire           `json:"fired"`
	Revealed  []string         `json:"revealed"`
	Delivered []string         `json:"delivered"`
	Restored  []string         `json:"restored"`
}

// fire is a skill that fired. Start and End are bytes of the message in UTF-8.
type fire struct {
	Name    string `json:"name"`
	Trigger string `json:"trigger"`
	Source  string `json:"source"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Tokens  int    `json:"tokens"`
}

// NewResult returns the reply for a result.
func NewResult(r skillcue.Result) *Result {
	return &Result{
		done, addition{r.Text, r.Tokens, list(r.Diagnostics)}, r.Placement,
		mapped(r.Fired, func(f inject.Fire) fire {
			return fire{f.Name, f.Trigger, f.Skill.Source, f.Span.Start, f.Span.End, f.Tokens}
		}),
		list(r.Revealed), list(r.Delivered), list(r.Restored),
	}
}

// holdReply is the reply to before.
type holdReply struct {
	*Result
	Held []bool `json:"held"`
	Note string `json:"note"`
}

// NewHold returns the reply for a hold.
func NewHold(h skillcue.Hold) Reply { return &holdReply{NewResult(h.Result), list(h.Held), h.Note} }

// invocationReply is the reply to invoke.
type invocationReply struct {
	header
	addition
	Name       string           `json:"name"`
	Body       string           `json:"body"`
	ToolResult string           `json:"tool_result"`
	Placement  inject.Placement `json:"placement"`
	Repeated   bool             `json:"repeated"`
	hints
}

// NewInvocation returns the reply for an invocation.
func NewInvocation(i skillcue.Invocation) Reply {
	added := addition{i.Text, i.Tokens, list(i.Diagnostics)}
	return &invocationReply{done, added, i.Name, i.Body, i.ToolResult, i.Placement, i.Repeated, hintsOf(i.Skill)}
}

// Explanations is the reply to explain.
type Explanations struct {
	header
	Skills []explanation `json:"skills"`
}

// explanation says whether one file entered the prompt, and why.
type explanation struct {
	Name   string        `json:"name"`
	Source string        `json:"source"`
	Line   int           `json:"line"`
	Fired  bool          `json:"fired"`
	Reason inject.Reason `json:"reason"`
	Detail string        `json:"detail"`
}

// NewExplanations returns the reply for explanations.
func NewExplanations(all []skillcue.Explanation) *Explanations {
	return &Explanations{done, mapped(all, func(e skillcue.Explanation) explanation {
		return explanation{e.Name, e.Source, e.Line, e.Fired, e.Reason, e.Detail}
	})}
}

type callReply struct {
	header
	Name string        `json:"name"`
	Args string        `json:"args"`
	By   inject.Caller `json:"by"`
}

type openReply struct {
	header
	Version     int                `json:"version"`
	Diagnostics []skill.Diagnostic `json:"diagnostics"`
}

type toolReply struct {
	header
	definition
	Useful bool `json:"useful"`
}

type fileReply struct {
	header
	Text string `json:"text"`
}

type stateReply struct {
	header
	State json.RawMessage `json:"state"`
}

type cacheReply struct {
	header
	Breaks           bool       `json:"breaks"`
	Dropped          []skill.ID `json:"dropped"`
	SwitchesDelivery bool       `json:"switches_delivery"`
}
