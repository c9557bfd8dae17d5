package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/text"
)

// files maps a path to its content; "-> X" is a link.
type files map[string]string

// fields override those of a recorded payload.
type fields map[string]string

// A session is a project with the hook installed.
type session struct {
	*testing.T
	root, home string
	host       Host
	sources    []skillcue.Source
	getenv     func(string) string

	mu       sync.Mutex
	warnings []string
}

func newSession(t *testing.T, tree files) *session {
	s := &session{T: t, home: t.TempDir(), host: claudeCode()}
	s.root, _ = filepath.EvalSymlinks(t.TempDir())
	s.write(tree)
	return s
}

func (s *session) write(tree files) {
	for name, content := range tree {
		path := filepath.Join(s.root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(content, "-> "); !ok {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		} else if err := os.Symlink(target, path); err != nil {
			s.Skip("links are not available:", err)
		}
		if err != nil {
			s.Fatal(err)
		}
	}
}

// fixture returns a file of testdata, with the project's paths in place of the recorded ones.
func (s *session) fixture(name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		s.Fatal(err)
	}
	return regexp.MustCompile(`/home/user/project[^"]*`).ReplaceAllFunc(data, func(path []byte) []byte {
		quoted, _ := json.Marshal(filepath.Join(s.root, strings.TrimPrefix(string(path), "/home/user/project")))
		return bytes.Trim(quoted, `"`)
	})
}

func (s *session) config() Config {
	return Config{
		Host:     s.host,
		StateDir: filepath.Join(s.home, "state"),
		Options: func(string) (skillcue.Options, error) {
			return skillcue.Options{Home: s.home, Sources: s.sources, Getenv: s.getenv, AllowCommands: true}, nil
		},
		Warn: func(message string) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.warnings = append(s.warnings, message)
		},
	}
}

func (s *session) stateFile() string {
	return filepath.Join(s.config().StateDir, digest("session-1")+".json")
}

// send runs the hook on a recorded payload, and returns the context that it adds.
func (s *session) send(sample string, overrides ...fields) string {
	s.Helper()
	var payload map[string]json.RawMessage
	if err := json.Unmarshal(s.fixture(sample), &payload); err != nil {
		s.Error(err)
	}
	for _, more := range overrides {
		for key, value := range more {
			payload[key], _ = json.Marshal(value)
			if key == "file_path" || key == "command" {
				payload["tool_input"], _ = json.Marshal(fields{key: value})
			}
		}
	}
	in, _ := json.Marshal(payload)
	var out bytes.Buffer
	if err := Run(s.Context(), bytes.NewReader(in), &out, s.config()); err != nil {
		s.Error(err)
	}
	if out.Len() == 0 {
		return ""
	}
	var got map[string]fields
	err := json.Unmarshal(out.Bytes(), &got)
	added := got["hookSpecificOutput"]["additionalContext"]
	event, _, _ := strings.Cut(sample, ".")
	want := fields{"hookEventName": event, "additionalContext": added}
	if err != nil || len(got) != 1 || added == "" || !maps.Equal(got["hookSpecificOutput"], want) {
		s.Errorf("the reply is not in Claude Code's form: %s", &out)
	}
	if text.Units(added) > 10_000 || strings.Contains(added, "invoke_skill") {
		s.Errorf("the reply has %d units, or names a tool that Claude Code lacks:\n%s", text.Units(added), added)
	}
	return added
}

func (s *session) start() string   { s.Helper(); return s.send("SessionStart.startup") }
func (s *session) compact() string { s.Helper(); return s.send("SessionStart.compact") }

func (s *session) say(prompt string, more ...fields) string {
	s.Helper()
	return s.send("UserPromptSubmit", append(more, fields{"prompt": prompt})...)
}

func (s *session) read(path string, more ...fields) string {
	s.Helper()
	return s.send("PostToolUse.Read", append(more, fields{"file_path": filepath.Join(s.root, path)})...)
}

// Bodies in these tests are words in capitals.
var bodyWord = regexp.MustCompile(`(?m)^[A-Z][A-Z0-9-]+$`)

// expect checks which bodies a reply holds.
func (s *session) expect(reply string, bodies ...string) {
	s.Helper()
	if got := bodyWord.FindAllString(reply, -1); !slices.Equal(got, bodies) {
		s.Errorf("got the bodies %q, want %q, in:\n%.3000s", got, bodies, reply)
	}
}

func (s *session) contains(reply string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(reply, part) {
			s.Errorf("%q is missing from:\n%.3000s", part, reply)
		}
	}
}

// maxUnits is what Claude Code takes from a hook.
const maxUnits = 10_000

func with(frontMatter, body string) string { return "---\n" + frontMatter + "\n---\n" + body + "\n" }
