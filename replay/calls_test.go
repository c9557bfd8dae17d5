package replay_test

import (
	"testing"

	"github.com/skillcue/skillcue/replay"
)

func TestRecordedCallsAreHeldInEveryFormat(t *testing.T) {
	skills := project(t, map[string]string{"tag.md": "---\ntrigger-before: Bash(git tag *)\n---\nSign it."})
	const input, quoted = `{"command":"make && git tag v1"}`, `"{\"command\":\"make && git tag v1\"}"`
	const codexStart = `{"type":"event_msg","payload":{"type":"user_message","message":"go"}}`
	const codexEnd = `{"type":"event_msg","payload":{"type":"exec_command_end","call_id":"c",` +
		`"command":["bash","-lc","make && git tag v1"]}}`
	for name, lines := range map[string][]string{
		"claude-code": {
			`{"type":"user","parentUuid":null,"message":{"content":"go"}}`,
			`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"c","name":"Bash","input":` +
				input + `}]}}`,
		},
		"codex": {
			codexStart,
			`{"type":"response_item","payload":{"type":"function_call","call_id":"c","name":"shell_command",` +
				`"arguments":` + quoted + `}}`,
			codexEnd,
		},
		"codex, from a script": {codexStart, codexEnd},
		"gemini": {
			`{"sessionId":"s","projectHash":"h"}`, `{"type":"user","content":"go"}`,
			`{"type":"gemini","toolCalls":[{"id":"c","name":"run_shell_command","status":"error","args":` +
				input + `}]}`,
		},
		"copilot": {
			`{"type":"user.message","data":{"content":"go"}}`,
			`{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":"bash","arguments":` + input + `}}`,
		},
		"opencode": {
			`{"info":{"id":"ses_1"},"messages":[{"info":{"role":"user"},"parts":[{"type":"text","text":"go"}]},` +
				`{"parts":[{"tool":"bash","callID":"c","state":{"input":` + input + `}}]}]}`,
		},
		"openhands-v0": {
			`{"source":"user","action":"message","args":{"content":"go"}}`,
			`{"source":"agent","action":"run","args":` + input + `}`,
		},
		"openhands-sdk": {
			`{"source":"user","kind":"MessageEvent","llm_message":{"content":"go"}}`,
			`{"source":"agent","kind":"ActionEvent","tool_name":"terminal","action":` + input + `}`,
		},
		"openai-chat": {
			`{"messages":[{"role":"user","content":"go"},` +
				`{"role":"assistant","tool_calls":[{"function":{"name":"bash","arguments":` + quoted + `}}]}]}`,
		},
	} {
		by := skillNamed(t, play(t, replay.Options{Skills: skills}, lines...), "tag").Triggers[0]
		equal(t, name+": holds and matches", []int{by.Fires, by.Matches}, []int{1, 1})
		equal(t, name, by.Calls, []replay.Count{{Text: "git tag v1", Count: 1}})

		by = skillNamed(t, play(t, replay.Options{Skills: skills, NoSamples: true}, lines...), "tag").Triggers[0]
		equal(t, name+": texts kept", len(by.Calls)+len(by.Samples), 0)
	}
	report := play(t, replay.Options{Skills: skills}, `{"text":"git tag v1"}`)
	equal(t, "with no call", skillNamed(t, report, "tag").Status, replay.NotMeasurable)
}
