package inject

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/skill"
)

// A Tool is the definition of a tool to offer to the model.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage // JSON Schema of its input, an object
}

type parameter struct {
	Type        string `json:"type"`
	Description string `json:"description"`
}

func schema(properties map[string]parameter, required ...string) json.RawMessage {
	data, _ := json.Marshal(struct {
		Type       string               `json:"type"`
		Properties map[string]parameter `json:"properties"`
		Required   []string             `json:"required"`
	}{"object", properties, required})
	return data
}

// Tool returns the skill tool, whose definition never changes, and whether the
// model has any use for it now.
func (c *Conversation) Tool() (tool Tool, useful bool) {
	snap := c.lib.current.Load()
	st := c.load()
	t := turn{state: *st, cfg: st.config(snap.cfg), snap: snap}
	rules := t.cfg.Rules.Invocation
	properties := map[string]parameter{rules.NameKey: {"string", "The skill's name, exactly as it is listed."}}
	if rules.ArgsKey != "" {
		const about = "Arguments for the skill, if it takes any, parted by spaces. Quote one that holds a space."
		properties[rules.ArgsKey] = parameter{"string", about}
	}
	tool = Tool{Name: rules.Tool, Schema: schema(properties, rules.NameKey)}
	tool.Description = "Loads the full instructions of a listed skill. " +
		"Call it before you start on a task that a skill's description fits."
	return tool, rules.Tool != "" && (t.cfg.Rules.Touch.Reveal || len(t.invocableNames()) > 0)
}

// ParseCall reads the JSON input of a call to the skill tool. A refusal has the code BadRequest.
func (c *Conversation) ParseCall(input []byte) (Call, error) {
	rules := c.lib.config().Rules.Invocation
	values, err := parseInput(input, rules.NameKey, rules.ArgsKey)
	if err != nil {
		return Call{}, err
	}
	return Call{Name: values[0], Args: values[1], By: ByModel}, nil
}

// parseInput returns the strings at keys, of which the first must be there.
func parseInput(input []byte, keys ...string) ([]string, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(input, &fields); err != nil || fields[keys[0]] == nil {
		return nil, refuse(BadRequest, "The input must be a JSON object with the string %q.", keys[0])
	}
	values := make([]string, len(keys))
	for i, key := range keys {
		if raw := fields[key]; raw != nil && key != "" && json.Unmarshal(raw, &values[i]) != nil {
			return nil, refuse(BadRequest, "The parameter %q must be a string.", key)
		}
	}
	return values, nil
}

// FileTool returns a tool that reads the files bundled with a skill, for a model
// that has no file tool of its own. [Conversation.ReadFile] serves it.
func (c *Conversation) FileTool() Tool {
	return Tool{
		Name:        "read_skill_file",
		Description: "Reads a text file that is bundled with a skill, such as references/api.md.",
		Schema: schema(map[string]parameter{
			"name": {"string", "The skill's name."},
			"path": {"string", "The file's path within the skill's folder."},
		}, "name", "path"),
	}
}

// ReadFile serves a call to the file tool, given its JSON input. No read leaves
// the skill's folder.
func (c *Conversation) ReadFile(ctx context.Context, input []byte) (string, error) {
	values, err := parseInput(input, "name", "path")
	if err != nil {
		return "", err
	}
	t, err := c.look(ctx)
	if err != nil {
		return "", err
	}
	// A skill that a trigger brings in, or that was invoked, may point the model at its
	// files, even one that the model cannot invoke.
	s, err := t.resolve(values[0], ByModel)
	for _, seen := range t.candidates(values[0]) {
		triggered := seen.Kind != skill.OnDemand && !t.cfg.revealable(seen)
		wasInvoked := slices.ContainsFunc(t.invoked, func(i invoked) bool { return i.ID == seen.Key })
		if err != nil && (triggered || t.fired.has(seen.Key) || wasInvoked) {
			s, err = seen, nil
		}
	}
	if err != nil {
		return "", err
	}
	data, err := s.ReadFile(values[1], t.cfg.Limits.FileBytes)
	if err != nil {
		files, _ := s.Resources()
		listed := strings.Join(files[:min(len(files), maxSuggestions)], ", ")
		return "", refuse(BadRequest, "Cannot read %q: %v. Bundled files: [%s]", values[1], err, listed)
	}
	if !utf8.Valid(data) {
		return "", refuse(BadRequest, "%q is not UTF-8 text.", values[1])
	}
	return string(data), nil
}
