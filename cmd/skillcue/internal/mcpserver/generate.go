package mcpserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// generate writes a valid SKILL.md for s, and returns it with its front matter.
func generate(s *skill.Skill, name string) (data []byte, head json.RawMessage, err error) {
	var block []byte
	head, err = json.Marshal(headOf(s, name))
	if err == nil {
		block, err = toYAML(head)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot write a SKILL.md for %s: %w", s.Source, err)
	}
	return fmt.Appendf(nil, "---\n%s---\n\n%s\n", block, strings.ToValidUTF8(text.Trim(s.Body), "\uFFFD")), head, nil
}

// toYAML writes JSON as block YAML, keys in their order.
func toYAML(value json.RawMessage) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	root, err := nextNode(decoder)
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(root)
}

// nextNode quotes every string but the plainest keys, so that readers of YAML 1.1
// and 1.2 agree on "no" and "1:30", and no line of a value can pass for a fence.
func nextNode(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case string:
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: token}, nil
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}, nil
	case bool, json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}, nil
	}
	n := &yaml.Node{Kind: yaml.SequenceNode}
	if token == json.Delim('{') {
		n.Kind = yaml.MappingNode
	}
	for decoder.More() {
		child, err := nextNode(decoder)
		if err != nil {
			return nil, err
		}
		if n.Kind == yaml.MappingNode && len(n.Content)%2 == 0 && isPlainKey(child.Value) {
			child.Style = 0
		}
		n.Content = append(n.Content, child)
	}
	_, err = decoder.Token()
	return n, err
}

func isPlainKey(key string) bool {
	switch key {
	case "", "null", "true", "false", "yes", "no", "on", "off", "y", "n":
		return false
	}
	return key[0] >= 'a' && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz-_") == ""
}

// A generatedHead is the format's own keys, and then those that say when and how a skill applies.
type generatedHead struct {
	Name          string            `json:"name"`
	Description   string            `json:"description"`
	License       string            `json:"license,omitempty"`
	Compatibility string            `json:"compatibility,omitempty"`
	Metadata      map[string]string `json:"metadata,omitempty"`
	AllowedTools  string            `json:"allowed-tools,omitempty"`

	WhenToUse     string          `json:"when_to_use,omitempty"`
	Triggers      []string        `json:"triggers,omitempty"`
	Patterns      []string        `json:"trigger-patterns,omitempty"`
	TriggerScope  string          `json:"trigger-scope,omitempty"`
	TriggerExcept []string        `json:"trigger-except,omitempty"`
	TriggerBefore []string        `json:"trigger-before,omitempty"`
	Paths         []string        `json:"paths,omitempty"`
	Inputs        []skill.Input   `json:"inputs,omitempty"`
	Arguments     []string        `json:"arguments,omitempty"`
	ArgumentHint  string          `json:"argument-hint,omitempty"`
	NotByModel    bool            `json:"disable-model-invocation,omitempty"`
	ByUser        *bool           `json:"user-invocable,omitempty"`
	Context       string          `json:"context,omitempty"`
	Agent         string          `json:"agent,omitempty"`
	Model         string          `json:"model,omitempty"`
	MCPTools      json.RawMessage `json:"mcp_tools,omitempty"`
}

func headOf(s *skill.Skill, name string) generatedHead {
	head := generatedHead{
		Name: name, Description: describe(s), License: s.License, Metadata: s.Metadata,
		Compatibility: text.HeadRunes(text.Trim(s.Compatibility), legacy.MaxCompatibility),
		AllowedTools:  strings.Join(s.AllowedTools, " "), WhenToUse: s.WhenToUse, Paths: s.Paths,
		Triggers: s.Triggers, Patterns: s.TriggerPatterns, TriggerScope: s.TriggerScope, TriggerExcept: s.TriggerExcept,
		Inputs: s.Inputs, Arguments: s.Arguments, ArgumentHint: s.ArgumentHint, NotByModel: s.DisableModelInvocation,
		Context: s.Context, Agent: s.Agent, Model: s.Model, MCPTools: s.MCPTools, TriggerBefore: s.TriggerBefore,
	}
	if s.DisableUserInvocation {
		head.ByUser = new(false)
	}
	return head
}

// cuts returns a sentence for each value of s that is served shorter than it is.
func cuts(s *skill.Skill) (notes []string) {
	check := func(key, value string, limit int) {
		if n := utf8.RuneCountInString(value); n > limit {
			notes = append(notes, fmt.Sprintf("%s: the %s has %d characters, and its skill:// resource gives "+
				"the first %d, the format's limit", cmp.Or(s.Source, s.Name), key, n, limit))
		}
	}
	check("description", wholeDescription(s), legacy.MaxDescription)
	check("compatibility", text.Trim(s.Compatibility), legacy.MaxCompatibility)
	return notes
}

// describe returns a description that the format allows.
func describe(s *skill.Skill) string {
	return text.HeadRunes(wholeDescription(s), legacy.MaxDescription)
}

// wholeDescription says when the skill applies, if it has no description.
func wholeDescription(s *skill.Skill) string {
	otherwise := "The instructions called " + s.Name + "."
	switch s.Kind {
	case skill.Path:
		otherwise = "Use when working on files that match " + strings.Join(s.Paths, ", ") + "."
	case skill.Keyword, skill.Task:
		triggers := slices.Concat(s.Triggers, s.TriggerPatterns)
		otherwise = "Use when a message mentions " + strings.Join(triggers, ", ") + "."
	case skill.Tool:
		otherwise = "Use before a tool call that matches " + strings.Join(s.TriggerBefore, ", ") + "."
	case skill.Always:
		otherwise = "Use for all work in this project."
	}
	return cmp.Or(text.Trim(s.Description), text.Trim(s.WhenToUse), otherwise)
}
