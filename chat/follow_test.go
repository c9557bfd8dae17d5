package chat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat/chattest"
)

func TestAHostMayLeaveOutReply(t *testing.T) {
	for _, profile := range []skillcue.Profile{skillcue.Universal(), skillcue.ClaudeCode()} {
		c, ctx := New(chattest.Open(t, profile), Options{}), t.Context()
		shown(t, c, "u hi, a one, r a.go")
		rules, _ := c.Touch(ctx, Call{"read", `{"path":"db/1.sql"}`})
		_, input := chattest.ReviewCall(c.skills)
		result, own, _ := c.invoke(ctx, []byte(input))
		plan, err := reopened(t, c).Sync(ctx, append(history("u hi, a one, r a.go, a two"),
			FromTool("1", "the file"+strings.Join(rules, "")), FromTool("2", result)))
		inserted := strings.Join(plan.Insert[6], "")
		delete(plan.Insert, 6)
		if err != nil || len(rules) != 1 || inserted != own || len(plan.Append)+len(plan.Insert) > 0 {
			t.Errorf("%s: got %q at the end, and %v, %v", profile.Name, inserted, plan, err)
		}
	}
}

func TestAnAnswerMayBeStoredInAnotherForm(t *testing.T) {
	c := New(chattest.Open(t, skillcue.Universal()), Options{})
	shown(t, c, "u release")
	c.Reply(FromModel("as it came"))
	before(t, c, tag)
	shown(t, c, "u release, a as it is stored, r x")
	if held := before(t, c, tag); held != "" {
		t.Errorf("the call is held again: %q", held)
	}
}

func TestShellAndPatchCallsFirePathRules(t *testing.T) {
	const patch = "*** Begin Patch\n*** Add File: db/2.sql\n+x\n*** End Patch"
	for call, want := range map[Call]int{
		{"bash", `{"command":"cd db && cat 1.sql"}`}:        1,
		{"shell", `{"command":["cat","db/1.sql"]}`}:         1,
		{"apply_patch", fmt.Sprintf(`{"input":%q}`, patch)}: 1,
		{"apply_patch", patch}:                              1,
		{"bash", `{"command":"echo db/1.sql"}`}:             0,
	} {
		rules, err := New(chattest.Open(t, skillcue.Universal()), Options{}).Touch(t.Context(), call)
		if err != nil || len(rules) != want {
			t.Errorf("%v: got %q, %v", call, rules, err)
		}
	}
}

func TestAHistoryThatTheServerHolds(t *testing.T) {
	for _, replies := range []bool{false, true} {
		c := New(chattest.Open(t, skillcue.Universal()), Options{})
		for i, step := range []struct {
			previous, typed, answer string
			copies                  int
		}{
			{"", "hello", "1", 0},
			{"1", "docker", "", 1}, // the request fails
			{"1", "docker", "2", 1},
			{"2", "docker", "3", 0},
			{"3", "more docker", "4", 0},
			{"1", "docker instead", "5", 1},
			{"5", "docker", "6", 0},
		} {
			plan, err := c.Continue(t.Context(), step.previous, []Message{FromUser(step.typed)})
			if err != nil || len(plan.Append[0]) != step.copies || len(plan.Insert) > 0 {
				t.Errorf("step %d (replies: %t): got %v, %v", i, replies, plan, err)
			}
			if replies && step.answer != "" {
				c.Reply(Message{Role: Assistant, ID: step.answer})
			}
			c = reopened(t, c)
		}
	}
}

func TestAChatMayJoinAHistoryThatTheServerHolds(t *testing.T) {
	c := New(chattest.Open(t, skillcue.ClaudeCode()), Options{})
	for i, copies := range []int{1, 0} {
		_, _ = c.System(t.Context())
		plan, err := c.Continue(t.Context(), fmt.Sprint(i), history("u hello"))
		if err != nil || strings.Count(fmt.Sprint(plan), chattest.Listed) != copies {
			t.Errorf("request %d: got %v, %v", i, plan, err)
		}
	}
}

func TestAnInvokedTextIsNotSavedWithEveryLaterMessage(t *testing.T) {
	all := []skillcue.Skill{{Name: "review", Description: "Reviews.", Body: chattest.Invoked}}
	for i := range 20 {
		all = append(all, skillcue.Skill{Name: fmt.Sprint("s", i), Triggers: []string{fmt.Sprint("w", i)}, Body: "B."})
	}
	skills, err := skillcue.Open(t.Context(), skillcue.Options{OnlySources: true, Skills: all})
	if err != nil {
		t.Fatal(err)
	}
	c, script := New(skills, Options{}), "u hi, a call"
	shown(t, c, script)
	_, _, _ = c.invoke(t.Context(), []byte(`{"name":"review"}`))
	for i := range 20 {
		script += fmt.Sprint(", a ok, u w", i)
		shown(t, c, script)
	}
	state, err := c.Save()
	if copies := strings.Count(string(state), chattest.Invoked); err != nil || copies != 3 {
		t.Errorf("got %d copies, %v", copies, err)
	}
}

func TestTheRecordDoesNotGrowWithEachSummary(t *testing.T) {
	c := New(chattest.Open(t, skillcue.Universal()), Options{})
	var sizes []int
	for i := range 6 {
		shown(t, c, fmt.Sprint("s ", i))
		shown(t, c, fmt.Sprint("s ", i, ", u docker"))
		shown(t, c, fmt.Sprint("s ", i, ", u docker, a ok"))
		c = reopened(t, c)
		sizes = append(sizes, len(withReplaced(c.entries)))
	}
	if sizes[5] != sizes[2] {
		t.Errorf("the numbers of entries are %v", sizes)
	}
}
