package chat

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
)

// A Role says whose a message is. An adapter leaves system messages out.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Results   Role = "results" // of one tool call or more
)

// A Message is what a chat needs to know of one of the host's messages. [FromUser], [FromModel]
// and [FromTool] make the usual ones.
type Message struct {
	Role Role `json:"role"`
	// Identity tells it from other messages of its role. It must not change when
	// text is added. Two messages may share one: their order tells them apart.
	Identity []string `json:"identity,omitempty"`
	ID       string   `json:"id,omitempty"`      // the server's name for an answer, for [Chat.Continue]
	Typed    string   `json:"typed,omitempty"`   // what the user wrote in it
	Calls    []Call   `json:"calls,omitempty"`   // those that it answers, unless Run or Touch has had them
	Holds    []string `json:"holds,omitempty"`   // its blocks of text, in which earlier additions are looked for
	Summary  bool     `json:"summary,omitempty"` // it replaces all before it
	// Signed is set if the provider refuses any change to what stands before it, the
	// system prompt included.
	Signed bool `json:"signed,omitempty"`
	// Results holds the blocks of text in each tool result, by the id of its call. Only an
	// adapter that calls [Chat.Settle] needs it.
	Results map[string][]string `json:"results,omitempty"`

	digest string // takes the place of Identity, for a message that only the server has
}

// FromUser describes a message that a person typed.
func FromUser(text string) Message { return Message{Role: User, Identity: []string{text}, Typed: text} }

// FromModel describes an answer, with the ids of its tool calls.
func FromModel(text string, callIDs ...string) Message {
	return Message{Role: Assistant, Identity: append([]string{text}, callIDs...)}
}

// FromTool describes the result of the call with that id.
func FromTool(callID, result string) Message {
	return Message{Role: Results, Identity: []string{callID}, Holds: []string{result}}
}

// A Call is the model's call to a tool.
type Call struct {
	Tool  string `json:"tool"`
	Input string `json:"input"` // JSON, or the text of a tool that takes no JSON
}

func (m Message) key() string {
	if m.digest != "" {
		return m.digest
	}
	return digest(m.Identity...)
}

func (c Call) key() string { return digest(c.Tool, c.Input) }

func digest(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		_, _ = io.WriteString(sum, part)
		sum.Write([]byte{0})
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// An entry is a message that has been seen. Its exported fields are saved.
type entry struct {
	Role   Role       `json:"role,omitempty"`
	Key    string     `json:"key,omitempty"`
	ID     string     `json:"id,omitempty"`
	Added  []addition `json:"added,omitempty"`
	Opened bool       `json:"opened,omitempty"` // of the first entry: the opening blocks have been kept
	// System is, in the first entry, the blocks last written into the system prompt.
	System []string `json:"system,omitzero"`
	Signed bool     `json:"signed,omitempty"`
	// Invoked marks, in state that an earlier release saved, an answer that invoked a skill and does not say which.
	Invoked bool `json:"invoked,omitempty"`
	// Held is the keys of an answer's calls that did not run.
	Held []string `json:"held,omitempty"`
	// Replaced is the entries that a summary took the place of, while that can be taken back.
	Replaced []entry `json:"replaced,omitempty"`
	// Changes is undo on the way to and from JSON: the fields of its saved conversation that differ from
	// those of the entry before. Earlier releases wrote all of it, as Before.
	Changes fields          `json:"changes,omitzero"`
	Before  json.RawMessage `json:"before,omitempty"`

	undo      *skillcue.Checkpoint // the moment before it, if it can still be taken back
	start     *skillcue.Checkpoint // of an answer: the moment before its tools ran
	message   Message              // as of the latest history
	unmatched bool
	given     []addition // of an unmatched answer: what it had before it was taken back
}

type addition struct {
	Text string `json:"text"`
	Own  bool   `json:"own,omitempty"`  // it is a message by itself
	Path string `json:"path,omitempty"` // the touched file that fired it, if any
	// Held and Invoked are the keys of the skills in it, if it answers a held call or an invocation.
	Held    []skillcue.ID `json:"held,omitempty"`
	Invoked []skillcue.ID `json:"invoked,omitempty"`
	// In is the id of the call whose result carried it, and At its place among that result's texts.
	In string `json:"in,omitempty"`
	At int    `json:"at,omitempty"`
	// Delay is the number of messages that were sent before it could be.
	Delay int `json:"delay,omitempty"`
}

func newEntry(m Message) entry {
	return entry{Role: m.Role, Key: m.key(), ID: m.ID, Signed: m.Signed, message: m}
}

func (e *entry) add(text string, placement inject.Placement) {
	if text != "" {
		e.Added = append(slices.Clip(e.Added), addition{Text: text, Own: placement == skillcue.InOwnMessage})
	}
}

func (e *entry) has(text string) bool {
	return slices.ContainsFunc(e.Added, func(a addition) bool { return a.Text == text })
}

// adopt takes over the text of an entry whose message is gone.
func (e *entry) adopt(gone entry) {
	for _, a := range gone.Added {
		a.Own, a.In, a.Delay = true, "", 0
		e.Added = append(slices.Clip(e.Added), a)
	}
}

// Known returns the texts that the chat has added. An adapter whose host keeps
// them in its history needs them to tell what the user typed.
func (c *Chat) Known() map[string]bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := map[string]bool{}
	for _, e := range withReplaced(c.entries) {
		for _, a := range e.Added {
			known[a.Text] = true
		}
	}
	return known
}
