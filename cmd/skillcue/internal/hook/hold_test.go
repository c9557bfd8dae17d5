package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var callRules = files{
	".agents/skills/tag/SKILL.md": with("description: D.\ntriggers: [shipit]\ntrigger-before: Bash(git tag *)", "TAG"),
	".agents/skills/sql.md":       with("trigger-before: Edit(db/*.sql)", "SQL"),
	"pkg/.agents/skills/gen.md":   with("trigger-before: Edit(*.pb.go)", "GEN"),
	"transcript.jsonl":            "",
}

// call sends the event before a shell line, as a part of the model's nth answer. It returns the reason for a hold.
func (s *session) call(answer int, line string) string {
	s.Helper()
	tool := map[string]string{"gemini": "run_shell_command", "copilot": "bash"}[s.host.Name]
	if tool == "" {
		tool = "Bash"
	}
	id := digest(fmt.Sprint(answer, line))
	s.appendRow(fmt.Sprintf(`{"message":{"id":"m%d","content":[{"id":%q}]}}`, answer, id))
	payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"session-1","cwd":%q,"transcript_path":%q,`+
		`"tool_name":%q,"tool_input":{"command":%q},"tool_use_id":%q}`,
		s.host.Hook.BeforeEvent, s.root, filepath.Join(s.root, "transcript.jsonl"), tool, line, id)
	form := `{"hookSpecificOutput":{"hookEventName":"PreToolUse",` +
		`"permissionDecision":"deny","permissionDecisionReason":`
	switch s.host.Name {
	case "gemini":
		form = `{"decision":"deny","reason":`
	case "copilot":
		form = `{"permissionDecision":"deny","permissionDecisionReason":`
		payload = fmt.Sprintf(`{"sessionId":"session-1","cwd":%q,"timestamp":%d,"toolName":%q,`+
			`"toolArgs":{"command":%q}}`, s.root, answer, tool, line)
	}
	var out bytes.Buffer
	if err := Run(s.Context(), strings.NewReader(payload), &out, s.config()); err != nil {
		s.Fatal(err)
	}
	var reason string
	quoted, isDenial := strings.CutPrefix(strings.TrimRight(out.String(), "}\n"), form)
	if out.Len() > 0 && (!isDenial || json.Unmarshal([]byte(quoted), &reason) != nil) {
		s.Fatalf("the reply is no denial in the agent's form: %s", &out)
	}
	return reason
}

func (s *session) appendRow(row string) {
	rows, _ := os.ReadFile(filepath.Join(s.root, "transcript.jsonl"))
	s.write(files{"transcript.jsonl": string(rows) + row + "\n"})
}

// endAnswer writes what Codex and Gemini do between two answers.
func (s *session) endAnswer() {
	s.appendRow(`{"payload":{"type":"function_call_output"}}` + "\n" + `{"payload":{"type":"function_call"}}`)
	s.appendRow(`{"type":"user","content":[{"functionResponse":{}}]}`)
}

func (s *session) runs(reason string) {
	s.Helper()
	if reason != "" {
		s.Errorf("the call was held: %s", reason)
	}
}

func TestEveryMatchingCallOfOneAnswerIsHeld(t *testing.T) {
	for _, host := range Hosts() {
		t.Run(host.Name, func(t *testing.T) {
			s := newSession(t, callRules)
			s.host = host
			s.runs(s.call(1, "echo 'git tag v1'"))
			first := s.call(1, "git tag v1 && touch db/a.sql")
			s.contains(first, "\nTAG\n", "\nSQL\n")
			if n := strings.Count(first, "did not run"); n != 1 {
				t.Errorf("the lead stands %d times in:\n%s", n, first)
			}
			s.runs(s.call(1, "ls"))
			second := s.call(1, "git tag v2")
			s.contains(second, "did not run either")
			s.expect(second)
			s.endAnswer()
			s.runs(s.call(2, "git tag v3"))
			s.runs(s.call(2, "git tag v4"))
		})
	}
}

func TestTheSameCallRunsThoughNoNewAnswerIsSeen(t *testing.T) {
	for _, host := range Hosts() {
		s := newSession(t, callRules)
		s.host = host
		s.expect(s.call(1, "git tag v1"), "TAG")
		s.runs(s.call(1, "git tag v1"))
	}
}

func TestASkillThatIsThereHoldsNothingUntilACompaction(t *testing.T) {
	s := newSession(t, callRules)
	s.start()
	s.expect(s.say("shipit"), "TAG")
	s.runs(s.call(1, "git tag v1"))
	s.compact()
	s.expect(s.call(2, "git tag v1"), "TAG")
	s.expect(s.say("shipit"))
}

func TestASkillThatTheAgentLoadedHoldsNothing(t *testing.T) {
	s := newSession(t, files{
		".claude/skills/release-check/SKILL.md": with("description: D.\ntrigger-before: Bash(git tag *)", "TAG"),
	})
	s.start()
	s.send("PostToolUse.Skill")
	s.runs(s.call(1, "git tag v1"))
}

func TestWhatCannotBeSavedIsNotHeld(t *testing.T) {
	s := newSession(t, callRules)
	if err := os.MkdirAll(filepath.Join(s.stateFile(), "in-the-way"), 0o700); err != nil {
		t.Fatal(err)
	}
	s.runs(s.call(1, "git tag v1"))
	s.contains(strings.Join(s.warnings, "\n"), "no call is held")
}

func TestALongSkillHoldsWithAPointer(t *testing.T) {
	long := func(bytes int) string { return strings.Repeat("word ", bytes/5) + "\nEND" }
	s := newSession(t, files{
		".agents/skills/a.md": with("trigger-before: Bash(a)", long(30_000)),
		".agents/skills/b.md": with("trigger-before: Bash(b)", long(50_000)),
	})
	s.expect(s.call(1, "a"), "END")
	s.contains(s.call(2, "b"), "did not run", "Read it before you go on")
}
