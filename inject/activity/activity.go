// Package activity puts every agent's tool calls into the same words: a call reads, writes,
// runs a shell line, or does something else. A profile lists its agent's [Tools], and a host may list
// its own. Touches, trigger-before, the hook and replay all read calls through them.
package activity

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
)

// Input returns an argument of a tool call as text, or "".
type Input func(key string) string

// JSONInput reads arguments that are a JSON object, or a string that holds one. Any other string
// counts as the argument "input". A list of strings becomes the shell line that has those words.
func JSONInput(arguments []byte) Input {
	object := string(arguments)
	_ = json.Unmarshal(arguments, &object) // this changes it only if it is a string
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(object), &fields) != nil {
		fields = map[string]json.RawMessage{"input": arguments}
	}
	return func(key string) (value string) {
		var words []string
		if json.Unmarshal(fields[key], &value) != nil && json.Unmarshal(fields[key], &words) == nil {
			return ShellLine(words)
		}
		return value
	}
}

// ShellLine returns the line of a POSIX shell that has exactly these words.
func ShellLine(words []string) string {
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	return strings.Join(lists.Map(words, quote), " ")
}

// An Access is how a tool call came by its paths.
type Access string

// The ways of access. They are saved in the hook's state.
const (
	Read  Access = "read"
	Write Access = "write"
	Shell Access = "shell" // a command reads them, if they exist
)

// A Call is what a tool call means for skills. The zero value means nothing.
// Its paths are as written: absolute, or from the folder that the call started in.
type Call struct {
	// These say what the call has done, once it has succeeded. The hook saves them.
	Access Access   `json:"access,omitempty"`
	Paths  []string `json:"paths,omitempty"` // the touches
	Skill  string   `json:"skill,omitempty"` // what the agent's own skill tool delivered

	// These say what it is about to do, which trigger-before matches.
	Tool     string   `json:"-"` // its own name
	Line     string   `json:"-"` // the line of a shell tool
	Commands []string `json:"-"` // the line's simple commands, without assignments, redirections and quotes
	Reads    []string `json:"-"` // a shell line's may hold a * or a variable
	Writes   []string `json:"-"` // the files that it creates, changes, moves or deletes
	Fault    error    `json:"-"` // why the line has no commands: it does not parse, or [ErrOverLimit]
}

// A Tool says what the calls of some of an agent's tools mean. In Names and Keys, "|" parts alternatives.
type Tool struct {
	Names string           `json:"names"`
	When  func(Input) bool `json:"-"` // if set, the row is only for the calls that it accepts
	// Access is empty for the tool that delivers a skill.
	Access Access `json:"access"`
	// Keys names the main argument, and DirKey the folder in which the call starts, if it has its own.
	Keys   string `json:"keys"`
	DirKey string `json:"dir_key"`
	// Parse reads the main argument. Without it, that is one path under Read and Write, a line
	// of a POSIX shell under Shell, and otherwise the name of a skill.
	Parse func(dir, argument string) Call `json:"-"`
}

// Tools are all of one agent's that bear on skills. The first row that has a call's name
// and main argument counts.
type Tools []Tool

// Call reads a call of the tool with that name.
func (tools Tools) Call(name string, input Input) Call {
	for _, tool := range tools {
		for known := range strings.SplitSeq(tool.Names, "|") {
			if known != name || tool.When != nil && !tool.When(input) {
				continue
			}
			if argument := tool.argument(input); argument != "" {
				call := tool.call(argument, input)
				call.Tool = name
				return call
			}
		}
	}
	return Call{Tool: name}
}

// Check returns an error for a row that could read no call.
func (tools Tools) Check() error {
	for _, tool := range tools {
		if tool.Names == "" || tool.Keys == "" || !slices.Contains([]Access{"", Read, Write, Shell}, tool.Access) {
			return fmt.Errorf("the tool %q needs names, keys, and the access read, write or shell", tool.Names)
		}
	}
	return nil
}

// Matcher returns the names of all the tools, as the alternatives of a regular expression.
func (tools Tools) Matcher() string {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Names)
	}
	return strings.Join(names, "|")
}

func (tool Tool) argument(input Input) (argument string) {
	for key := range strings.SplitSeq(tool.Keys, "|") {
		argument = cmp.Or(argument, input(key))
	}
	return argument
}

func (tool Tool) call(argument string, input Input) Call {
	dir := ""
	if tool.DirKey != "" {
		dir = input(tool.DirKey)
	}
	switch {
	case tool.Parse != nil:
		return tool.Parse(dir, argument)
	case tool.Access == Shell:
		return posixShell(dir, argument)
	case tool.Access == "":
		return Call{Skill: argument}
	}
	file := In(dir, argument)
	if tool.Access == Read {
		return Call{Access: Read, Paths: []string{file}, Reads: []string{file}}
	}
	return Call{Access: Write, Paths: []string{file}, Writes: []string{file}}
}

// Tagged returns the trimmed text of the first element of that name in s.
func Tagged(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}

// In joins a folder and a path that is relative to it. Both may come from another system.
func In(dir, name string) string {
	if dir == "" || IsAbs(name) {
		return name
	}
	return path.Join(dir, name)
}

// IsAbs reports whether a path is absolute on any system.
func IsAbs(name string) bool {
	return path.IsAbs(name) || HasDrive(name) || strings.HasPrefix(name, `\\`)
}

// HasDrive reports whether a path starts like C:\ or C:/.
func HasDrive(name string) bool {
	return len(name) > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/')
}
