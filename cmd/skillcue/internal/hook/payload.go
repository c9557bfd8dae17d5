package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/internal/words"
	"github.com/skillcue/skillcue/skill"
)

// The events that the hook handles.
const (
	sessionStart = "SessionStart"
	promptSubmit = "UserPromptSubmit"
	postToolUse  = "PostToolUse"
)

// toolMatcher selects the tools that [payload.tool] understands.
const toolMatcher = "Read|Write|Edit|MultiEdit|NotebookEdit|Bash|Skill"

// A payload is what Claude Code writes to a hook's standard input.
type payload struct {
	Event   string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Agent   string `json:"agent_id"` // set inside a sub-agent
	Cwd     string `json:"cwd"`

	Source    string          `json:"source"` // why a session starts
	Prompt    string          `json:"prompt"`
	ToolName  string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
}

func readPayload(r io.Reader, limit int) (*payload, error) {
	data, err := io.ReadAll(io.LimitReader(text.NewReader(r), int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, fmt.Errorf("the payload is over the limit of %d bytes; %s", limit, skill.Raise("message-bytes"))
	}
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return nil, fmt.Errorf("standard input is not a hook's JSON payload: %w", err)
	}
	switch {
	case p.Event == "":
		return nil, errors.New("the payload has no hook_event_name")
	case p.Session == "":
		return nil, errors.New("the payload has no session_id")
	case p.Cwd == "":
		return nil, errors.New("the payload has no cwd")
	}
	p.Cwd, err = filepath.Abs(p.Cwd)
	return &p, err
}

// A toolUse is what a finished tool call means for skills.
type toolUse struct {
	paths     []string // absolute
	fromShell bool
	skill     string // what Claude Code's own skill tool delivered
}

func (p *payload) tool() (toolUse, error) {
	if p.Event != postToolUse || !slices.Contains(strings.Split(toolMatcher, "|"), p.ToolName) {
		return toolUse{}, nil
	}
	var input struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
		Command  string `json:"command"`
		Skill    string `json:"skill"`
	}
	if err := json.Unmarshal(p.ToolInput, &input); err != nil {
		return toolUse{}, fmt.Errorf("the payload's tool_input for %s: %w", p.ToolName, err)
	}
	use := toolUse{skill: input.Skill, fromShell: p.ToolName == "Bash"}
	if path := cmp.Or(input.File, input.Notebook); path != "" {
		use.paths = []string{p.abs(path)}
	}
	for _, word := range readArguments(input.Command) {
		if info, err := os.Stat(p.abs(word)); err == nil && info.Mode().IsRegular() {
			use.paths = append(use.paths, p.abs(word))
		}
	}
	return use, nil
}

func (p *payload) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Cwd, path)
}

// maxArguments bounds the look-ups on disk that one command can cause.
const maxArguments = 64

var (
	quotedText    = regexp.MustCompile(`(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.`)
	simpleCommand = regexp.MustCompile(`([^;|&\n>]*)[^;|&\n]*`) // the group ends at a redirection
)

// readArguments returns the words that may name a file which a shell command
// reads, for the plain commands that Claude Code itself takes for a read.
func readArguments(command string) []string {
	var found []string
	// Operators are looked for in a copy of the same length, in which nothing is quoted.
	bare := quotedText.ReplaceAllStringFunc(command, func(quoted string) string { return strings.Repeat("_", len(quoted)) })
	bare, _, _ = strings.Cut(bare, "<<") // a here-document's lines are not commands
	for _, at := range simpleCommand.FindAllStringSubmatchIndex(bare, -1) {
		args := words.Split(command[at[2]:at[3]])
		if len(args) < 2 {
			continue
		}
		if slices.Contains([]string{"cat", "head", "tail", "grep"}, args[0]) || args[0] == "sed" && args[1] == "-n" {
			found = append(found, slices.DeleteFunc(args[1:], func(arg string) bool { return strings.HasPrefix(arg, "-") })...)
		}
	}
	return found[:min(len(found), maxArguments)]
}
