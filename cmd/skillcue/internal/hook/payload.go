package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"

	"github.com/skillcue/skillcue/inject/activity"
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
	e.room, e.model = min(e.room, host.Hook.Room), cmp.Or(e.model, host.Hook.Model)
	e.cwd, err = filepath.Abs(e.cwd)
	return e, err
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

// inputOf reads a tool's arguments. Those that are one string count as the argument "input",
// unless the string holds them as JSON, as Copilot's may.
func inputOf(arguments json.RawMessage) activity.Input {
	object := string(arguments)
	_ = json.Unmarshal(arguments, &object) // this changes it only if it is a string
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(object), &fields) != nil {
		fields = map[string]json.RawMessage{"input": arguments}
	}
	return func(key string) (value string) {
		_ = json.Unmarshal(fields[key], &value) // any other value is no path, and counts as empty
		return value
	}
}
