package hook

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The fixtures of version 2 were written by the hook at 69f8579. Every release must read them.

// Under Claude Code, the session read a.sql and web/a.go, said "docker" and "/fix 12", and read
// b.txt. The sub-agent agent-1 said "podman".
func TestStateVersion2(t *testing.T) {
	s := newSession(t, files{
		".cursorrules":                       "ALWAYS\n",
		".agents/skills/dock.md":             with("triggers: [docker]", "DOCK"),
		".agents/skills/fresh.md":            with("triggers: [podman]", "FRESH"),
		".agents/skills/fix/SKILL.md":        with("description: d", "FIX"),
		".claude/rules/sql.md":               with("paths: ['*.sql']", "SQL"),
		"web/.agents/skills/nested/SKILL.md": with("description: d", "NESTED"),
	})
	s.setState(s.fixture("state-v2"))
	if got := s.say("docker") + s.read("c.sql"); got != "" {
		t.Errorf("the context has this already:\n%s", got)
	}
	s.expect(s.say("/nested podman"), "NESTED", "FRESH")
	s.expect(s.say("docker podman", fields{"agent_id": "agent-1"}), "DOCK")
	s.contains(s.compact(), "FIX", "ALWAYS")
	if len(s.warnings) > 0 {
		t.Errorf("got the warnings %q", s.warnings)
	}
}

// Gemini's fixture has the fields that follow a transcript.
func TestStateVersion2LosesNoField(t *testing.T) {
	for _, name := range []string{"state-v2", "state-v2-gemini"} {
		stored := newSession(t, nil).fixture(name)
		st, err := decodeState(stored)
		if err != nil {
			t.Fatal(err)
		}
		again, _ := json.Marshal(st)
		var want, got map[string]any
		if json.Unmarshal(stored, &want) != nil || json.Unmarshal(again, &got) != nil {
			t.Fatalf("%s: one of the states is no JSON object", name)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-stored +read):\n%s", name, diff)
		}
	}
}
