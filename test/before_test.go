package test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/benchdata"
)

const tagRule = "---\ntrigger-before: 'Bash(git tag *)'\n---\nCheck the changelog."

func bash(skills *skillcue.Skills, line string) skillcue.ToolCall {
	input, _ := json.Marshal(map[string]string{"command": line})
	return skills.ToolCall("Bash", input)
}

func TestAHoldIsPartOfTheState(t *testing.T) {
	var events []string
	observe := func(e skillcue.Event) { events = append(events, fmt.Sprint(e.Kind, " ", e.Detail)) }
	skills := open(t, files{".agents/skills/tag.md": tagRule}, skillcue.Options{Observe: observe})
	ctx, conv, call := t.Context(), skills.NewConversation(), bash(skills, "git tag v1")
	holds := func(what string, conv *skillcue.Conversation, want bool) {
		t.Helper()
		equal(t, what, must(conv.PreviewBefore(ctx, call))(t).Held, want)
	}
	start := conv.Checkpoint()
	holds("at first", conv, true)
	equal(t, "after a preview", must(conv.Before(ctx, call))(t).Held, true)
	holds("again", conv, false)
	holds("restored", must(skills.Restore(must(conv.Save())(t)))(t), false)
	holds("in a fork", conv.Fork(), true)

	write(t, skills.Workdir(), files{".agents/skills/tag.md": tagRule + " Sign it."})
	if err := skills.Reload(ctx); err != nil {
		t.Fatal(err)
	}
	holds("after an edit", conv, false)
	equal(t, "the edit", must(conv.Message(ctx, "go on"))(t).Delivered, "tag")
	conv.Rollback(start)
	holds("after a rollback", conv, true)
	equal(t, "events", events, "fired Bash(git tag *)", "added user-message", "rolled-back ")
}

func TestAHostsOwnToolIsHeld(t *testing.T) {
	ctx, opts := t.Context(), skillcue.Options{}
	opts.Skills = []skillcue.Skill{{Name: "tag", Body: "Sign it.", TriggerBefore: []string{"Bash(git tag *)"}}}
	opts.Tools = activity.Tools{{Names: "run", Access: activity.Shell, Keys: "line"}}
	skills := open(t, nil, opts)
	conv := skills.NewConversation()
	hold, err := conv.Before(ctx, skills.ToolCall("run", []byte(`{"line": "make && git tag v1"}`)))
	if err != nil || !hold.Held[0] || !strings.Contains(hold.Text, "Sign it.") {
		t.Errorf("got %+v, %v", hold, err)
	}
	opts.Tools[0].Access = "exec"
	if _, err := skillcue.Open(ctx, opts); err == nil {
		t.Error("an unknown access was accepted")
	}
}

func TestARefusedLineCostsOnlyItsOwnCall(t *testing.T) {
	skills := open(t, files{".agents/skills/tag.md": tagRule}, skillcue.Options{})
	calls := []skillcue.ToolCall{bash(skills, strings.Repeat("$(", 50_000)), bash(skills, "git tag")}
	hold := must(skills.NewConversation().Before(t.Context(), calls...))(t)
	equal(t, "held", hold.Held, false, true)
	if len(hold.Diagnostics) != 1 || string(hold.Diagnostics[0].Code) != string(inject.OverLimit) {
		t.Errorf("the diagnostics are %v", hold.Diagnostics)
	}
}

// Any line is read without a panic. Quoted, it is no command, and it cannot hide a command before it.
func FuzzShellMatcher(f *testing.F) {
	for _, line := range []string{
		"git tag v1", "a | (b; `c \\`d\\``) > e", "cat <<E\n$(a)\nE", `sh -c "x=(1) b ${c:-$(d)}"`, "declare a[1]=2",
	} {
		f.Add(line)
	}
	skills := open(f, files{".agents/skills/tag.md": tagRule}, skillcue.Options{})
	f.Fuzz(func(t *testing.T, line string) {
		holds := func(call skillcue.ToolCall) bool {
			return must(skills.NewConversation().Before(t.Context(), call))(t).Held[0]
		}
		holds(activity.PowerShell("", line))
		if holds(bash(skills, activity.ShellLine([]string{"echo", line}))) {
			t.Error("an argument was taken for a command")
		}
		if call := bash(skills, "git tag v1\n"+line); holds(call) != (call.Fault == nil) {
			t.Errorf("the commands are %q, and the fault is %v", call.Commands, call.Fault)
		}
	})
}

// beforeSide reads a line and matches it against n patterns, which do not hold it.
func beforeSide(b *testing.B, name string, n int, line string) benchdata.Side {
	var opts skillcue.Options
	for i := range n {
		form := []string{"Bash(git task%d *)", "Bash(* --flag%d *)", "Edit(db/part%d/**/*.sql)", "mcp__server%d__*"}
		pattern := fmt.Sprintf(form[i%len(form)], i)
		opts.Skills = append(opts.Skills, skillcue.Skill{Name: fmt.Sprint("s", i), TriggerBefore: []string{pattern}})
	}
	skills := open(b, nil, opts)
	conv, input := skills.NewConversation(), must(json.Marshal(map[string]string{"command": line}))(b)
	return benchdata.Side{Name: name, Run: func() { must(conv.Before(b.Context(), skills.ToolCall("Bash", input)))(b) }}
}

const everydayLine = `git status --short && go test ./... 2>&1 | tail -n 20 > out.sql; echo "$(git log -1)"; `

func BenchmarkRatioBeforePatterns(b *testing.B) {
	benchdata.Ratio(b, beforeSide(b, "1000", 1000, everydayLine), beforeSide(b, "10", 10, everydayLine))
}

func BenchmarkRatioBeforeLineLength(b *testing.B) {
	line := strings.Repeat(everydayLine, 100)
	benchdata.Ratio(b, beforeSide(b, "long", 10, strings.Repeat(line, 10)), beforeSide(b, "short", 10, line))
}

func BenchmarkRatioBeforeDeepNesting(b *testing.B) {
	deep := strings.Repeat("$(", 300_000) + strings.Repeat(")", 300_000)
	flat := strings.Repeat(everydayLine, len(deep)/len(everydayLine))
	benchdata.Ratio(b, beforeSide(b, "deep", 10, deep), beforeSide(b, "flat", 10, flat))
}
