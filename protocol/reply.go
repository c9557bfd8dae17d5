package protocol

import (
	"encoding/json"
	"errors"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

// The types of this file are the wire format, which the command's JSON shares.
// A field may be added, and none renamed or removed.

// Status opens every reply.
type Status struct {
	OK    bool            `json:"ok"`
	ID    json.RawMessage `json:"id,omitempty"`
	Error *Fault          `json:"error,omitempty"`
}

func (s *Status) status() *Status { return s }

// A Reply is any struct that embeds [Status].
type Reply interface{ status() *Status }

// A Fault says why a request failed.
type Fault struct {
	Code    inject.ErrorCode `json:"code"`
	Message string           `json:"message"`
}

// Failure returns the reply for err, with the code otherwise if err carries none.
func Failure(err error, otherwise inject.ErrorCode) *Status {
	if refusal, ok := errors.AsType[*inject.Error](err); ok {
		otherwise = refusal.Code
	}
	return &Status{Error: &Fault{Code: otherwise, Message: err.Error()}}
}

var done = Status{OK: true}

// mapped never returns nil, so that an empty list is [] and not null.
func mapped[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = convert(v)
	}
	return to
}

func list[T any](items []T) []T { return append([]T{}, items...) }

// Skill is a skill in a [List].
type Skill struct {
	ID             skill.ID      `json:"id"`
	Name           string        `json:"name"`
	Title          string        `json:"title"`
	Kind           skill.Kind    `json:"kind"`
	Type           string        `json:"type"`
	Triggers       []string      `json:"triggers"`
	Patterns       []string      `json:"trigger_patterns,omitempty"`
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
	Hints
}

// Hints are the fields of a skill that only the host can act on.
type Hints struct {
	AllowedTools []string        `json:"allowed_tools"`
	Context      string          `json:"context,omitempty"`
	Agent        string          `json:"agent,omitempty"`
	Model        string          `json:"model,omitempty"`
	MCPTools     json.RawMessage `json:"mcp_tools,omitempty"`
}

func hintsOf(s *skill.Skill) Hints {
	return Hints{list(s.AllowedTools), s.Context, s.Agent, s.Model, s.MCPTools}
}

// List is the reply to list.
type List struct {
	Status
	Skills      []Skill            `json:"skills"`
	Diagnostics []skill.Diagnostic `json:"diagnostics"`
	Searched    []string           `json:"searched"`
}

// NewList returns the reply for an inventory of skills.
func NewList(skills *skillcue.Skills, inv skillcue.Inventory) *List {
	return &List{done, mapped(inv.Skills, func(s *skill.Skill) Skill {
		return Skill{
			ID: s.ID, Name: s.Name, Title: s.Title, Kind: s.Kind, Type: s.Type(),
			Triggers: list(s.Triggers), Paths: list(s.Paths), Inputs: list(s.Inputs),
			Description: s.Description, Body: s.Body, Source: s.Source, Plugin: s.Plugin, Patterns: s.TriggerPatterns,
			ModelInvocable: !s.DisableModelInvocation, UserInvocable: !s.DisableUserInvocation,
			Available: s.Unavailable == "", Reason: s.Unavailable, Tokens: skills.Tokens(s.Body), Hints: hintsOf(s),
		}
	}), list(inv.Diagnostics), list(skills.Searched())}
}

// Text is what every reply that adds to the prompt has.
type Text struct {
	Text        string             `json:"text"`
	Tokens      int                `json:"tokens"`
	Diagnostics []skill.Diagnostic `json:"diagnostics"`
}

// System is the reply to system.
type System struct {
	Status
	Text
	Blocks   []Block   `json:"blocks"`
	AlwaysOn []string  `json:"always_on"`
	Listed   []Listing `json:"listed"`
}

// Block is a part of a [System] reply's text.
type Block struct {
	Text      string           `json:"text"`
	Placement inject.Placement `json:"placement"`
}

// Listing is an entry of the catalog.
type Listing struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// NewSystem returns the reply for a prompt.
func NewSystem(p skillcue.Prompt) *System {
	return &System{
		done, Text{p.Text, p.Tokens, list(p.Diagnostics)},
		mapped(p.Blocks, func(b inject.Block) Block { return Block{b.Text, b.Placement} }),
		mapped(p.AlwaysOn, func(s *skill.Skill) string { return s.Name }),
		mapped(p.Listed, func(l inject.Listing) Listing { return Listing{l.Name, l.Description} }),
	}
}

// Result is the reply to message, touch, compact and select.
type Result struct {
	Status
	Text
	Placement inject.Placement `json:"placement"`
	Fired     []Fire           `json:"fired"`
	Revealed  []string         `json:"revealed"`
	Delivered []string         `json:"delivered"`
	Restored  []string         `json:"restored"`
}

// Fire is a skill that fired. Start and End are bytes of the message in UTF-8.
type Fire struct {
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
		done, Text{r.Text, r.Tokens, list(r.Diagnostics)}, r.Placement,
		mapped(r.Fired, func(f inject.Fire) Fire {
			return Fire{f.Name, f.Trigger, f.Skill.Source, f.Span.Start, f.Span.End, f.Tokens}
		}),
		list(r.Revealed), list(r.Delivered), list(r.Restored),
	}
}

// Invocation is the reply to invoke.
type Invocation struct {
	Status
	Text
	Name       string           `json:"name"`
	Body       string           `json:"body"`
	ToolResult string           `json:"tool_result"`
	Placement  inject.Placement `json:"placement"`
	Repeated   bool             `json:"repeated"`
	Hints
}

// NewInvocation returns the reply for an invocation.
func NewInvocation(i skillcue.Invocation) *Invocation {
	return &Invocation{done, Text{i.Text, i.Tokens, list(i.Diagnostics)}, i.Name, i.Body, i.ToolResult, i.Placement, i.Repeated, hintsOf(i.Skill)}
}

// Explanations is the reply to explain.
type Explanations struct {
	Status
	Skills []Explanation `json:"skills"`
}

// Explanation says whether one file entered the prompt, and why.
type Explanation struct {
	Name   string        `json:"name"`
	Source string        `json:"source"`
	Line   int           `json:"line"`
	Fired  bool          `json:"fired"`
	Reason inject.Reason `json:"reason"`
	Detail string        `json:"detail"`
}

// NewExplanations returns the reply for explanations.
func NewExplanations(all []skillcue.Explanation) *Explanations {
	return &Explanations{done, mapped(all, func(e skillcue.Explanation) Explanation {
		return Explanation{e.Name, e.Source, e.Line, e.Fired, e.Reason, e.Detail}
	})}
}

type openReply struct {
	Status
	Diagnostics []skill.Diagnostic `json:"diagnostics"`
}

type toolReply struct {
	Status
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	Useful      bool            `json:"useful"`
}

type fileReply struct {
	Status
	Text string `json:"text"`
}

type stateReply struct {
	Status
	State json.RawMessage `json:"state"`
}

type cacheReply struct {
	Status
	Breaks           bool       `json:"breaks"`
	Dropped          []skill.ID `json:"dropped"`
	SwitchesDelivery bool       `json:"switches_delivery"`
}
