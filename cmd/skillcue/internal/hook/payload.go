package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"

	"github.com/skillcue/skillcue/audit/relay"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

func readEvent(r io.Reader, host Host, limit int) (event, error) {
	data, err := io.ReadAll(io.LimitReader(text.NewReader(r), int64(limit)+1))
	if err != nil {
		return event{}, err
	}
	if len(data) > limit {
		return event{}, fmt.Errorf("the payload is over the limit of %d bytes; %s", limit, skill.Raise("message-bytes"))
	}
	e, err := host.read(data, host.Tools)
	if err != nil {
		return e, err
	}
	e.room, e.model = min(e.room, host.roomFor(e)), cmp.Or(e.model, host.Hook.Model)
	e.cwd, err = filepath.Abs(e.cwd)
	return e, err
}

func (h Host) roomFor(e event) int {
	if e.kind == calling {
		return relay.HoldRoom
	}
	return h.Hook.Room
}

func decodePayload[T any](data []byte) (payload T, err error) {
	if err := json.Unmarshal(data, &payload); err != nil {
		return payload, fmt.Errorf("standard input is not a hook's JSON payload: %w", err)
	}
	return payload, nil
}

// commonPayload is the form that Claude Code set, and that Codex and Gemini follow.
type commonPayload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Agent      string `json:"agent_id"`
	AgentType  string `json:"agent_type"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`

	Source    string          `json:"source"` // why a session starts
	Prompt    string          `json:"prompt"`
	ToolName  string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
}

// event fills in what does not depend on the agent.
func (p commonPayload) event() (event, error) {
	e := event{
		kind: unhandled, name: p.Event, room: math.MaxInt,
		session: p.Session, agent: p.Agent, cwd: p.Cwd, transcript: p.Transcript,
	}
	switch {
	case p.Event == "":
		return e, errors.New("the payload has no hook_event_name")
	case p.Session == "":
		return e, errors.New("the payload has no session_id")
	case p.Cwd == "":
		return e, errors.New("the payload has no cwd")
	case p.Event == "SessionStart":
		e.kind = kindOfStart(p.Source)
	}
	return e, nil
}

func kindOfStart(source string) eventKind {
	switch source {
	case "startup", "clear", "new":
		return started
	case "compact":
		return compacted
	case "fork":
		return forked
	}
	return resumed
}

// setCalling makes e the event before a call, which starts in e.cwd.
func (e *event) setCalling(tools activity.Tools, name string, arguments []byte) {
	call := tools.Call(name, activity.JSONInput(arguments))
	dir, _ := filepath.Abs(e.cwd) // if that fails, so does the event
	locate := func(path string) string { return absolute(dir, path) }
	call.Reads, call.Writes = lists.Map(call.Reads, locate), lists.Map(call.Writes, locate)
	e.kind, e.calls, e.callDigest = calling, []activity.Call{call}, digest(name+"\x00"+string(arguments))
}
