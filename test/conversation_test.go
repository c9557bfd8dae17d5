package test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

func TestBothMatchersGiveTheSpanInTheOriginalMessage(t *testing.T) {
	const message = "  İİ 用DOCKER跑"
	for _, regexp := range []bool{false, true} {
		opts := skillcue.Options{RegexpMatcher: regexp}
		conv := open(t, files{".agents/skills/box.md": dockerSkill}, opts).NewConversation()
		span := must(conv.Message(t.Context(), message))(t).Fired[0].Span
		equal(t, "span", []string{message[span.Start:span.End]}, "DOCKER")
	}
}

func TestAMessageThatFiresNothingAllocatesNothing(t *testing.T) {
	conv := open(t, files{".agents/skills/box.md": dockerSkill}, skillcue.Options{}).NewConversation()
	ctx := t.Context()
	// The race detector makes a sync.Pool drop some of what it is given, so the least counts.
	least := math.Inf(1)
	for range 100 {
		send := func() { _, _ = conv.Message(ctx, "Please fix the Dockerfile, 谢谢") }
		least = min(least, testing.AllocsPerRun(1, send))
	}
	if least != 0 {
		t.Errorf("%v allocations", least)
	}
}

func TestParallelToolCallsFireARuleOnce(t *testing.T) {
	project := files{".agents/skills/go.md": frontMatter("paths: '*.go'"), "pkg/AGENTS.md": "P."}
	conv := open(t, project, skillcue.Options{}).NewConversation()
	var fires atomic.Int32
	var wg sync.WaitGroup
	for i := range 50 {
		wg.Go(func() {
			result, err := conv.Touch(t.Context(), fmt.Sprintf("pkg/%d.go", i))
			if err != nil {
				t.Error(err)
			}
			fires.Add(int32(len(result.Fired)))
		})
	}
	wg.Wait()
	if fires.Load() != 2 {
		t.Errorf("%d fires, want one for each of the 2 rules", fires.Load())
	}
}

func TestObserverAndTokenCounter(t *testing.T) {
	var events []string
	skills := open(t, files{
		".agents/skills/box.md":         dockerSkill,
		".agents/skills/long/SKILL.md":  frontMatter("description: " + strings.Repeat("word ", 100)),
		".agents/skills/quiet/SKILL.md": frontMatter("disable-model-invocation: true"),
	}, skillcue.Options{
		Catalog:     skillcue.CatalogOptions{Size: 300},
		CountTokens: func(string) int { return 7 },
		Observe: func(e skillcue.Event) {
			must(e.Conversation.Save())(t) // an observer may call back
			events = append(events, fmt.Sprint(e.Kind, " ", e.Name, " ", e.Detail, " ", e.Tokens))
		},
	})
	conv, ctx := skills.NewConversation(), t.Context()
	must(conv.System(ctx))(t)
	must(conv.Preview(ctx, "docker"))(t)
	must(conv.Explain(ctx, skillcue.Question{Message: "docker"}))(t)
	must(conv.Message(ctx, "/quiet with docker"))(t)
	if _, err := conv.Invoke(ctx, skillcue.Call{Name: "quiet"}); codeOf(err) != inject.NotInvocable {
		t.Errorf("got %v", err)
	}
	equal(t, "events", events,
		"cut long catalog 7", "added  system-prompt 7", "invoked quiet user 7", "fired box docker 7",
		"added  user-message -7", "refused quiet not-invocable 0")
}

func TestCacheCoolsByTheInjectedClock(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	conv := open(t, files{".mework/skills/a/SKILL.md": "A."}, skillcue.Options{
		Profile: skillcue.Mework(), Model: "m", Now: func() time.Time { return now },
	}).NewConversation()
	breaks := func(model string) bool { return conv.CacheRisk(skillcue.Selection{IDs: []skill.ID{}}, model).Breaks }
	must(conv.System(t.Context()))(t)
	now = now.Add(30*time.Minute - time.Second)
	warm := breaks("")
	now = now.Add(time.Second)
	cold := breaks("")
	conv.Sent("other")
	equal(t, "breaks", []bool{warm, cold, breaks("other"), breaks("m")}, true, false, true, false)
	conv.Sent("")
	equal(t, "breaks after a request to the configured model", []bool{breaks("m")}, true)
}

func TestCacheRiskForetellsEachChangeOfTheSystemPrompt(t *testing.T) {
	const a, b, c = "workspace-1/a", "workspace-1/b", "workspace-1/c"
	skills := open(t, files{".agents/skills/a.md": "A.", ".agents/skills/b.md": "B.", ".agents/skills/c.md": "C."},
		skillcue.Options{Selection: skillcue.Selection{IDs: []skill.ID{a, b}}})
	conv := skills.NewConversation()
	before := must(conv.System(t.Context()))(t).Text
	for _, ids := range [][]skill.ID{{a, b}, {b, a}, {b}, {b, a}, {c, b, a}, {b, c, a}} {
		breaks := conv.CacheRisk(skillcue.Selection{IDs: ids}, "").Breaks
		must(conv.Select(t.Context(), skillcue.Selection{IDs: ids}))(t)
		after := must(conv.System(t.Context()))(t).Text
		if breaks != (after != before) {
			t.Errorf("selecting %v: Breaks is %t, and the prompt goes from %q to %q", ids, breaks, before, after)
		}
		before = after
	}
}

func TestHostBytesCountAgainstThePromptLimit(t *testing.T) {
	opts := skillcue.Options{Profile: skillcue.Mework(), HostPromptBytes: 1 << 20}
	conv := open(t, files{".mework/skills/a/SKILL.md": "A."}, opts).NewConversation()
	if _, err := conv.System(t.Context()); codeOf(err) != inject.OverLimit {
		t.Errorf("got %v", err)
	}
}

func TestOwnRunnerGetsArgumentsAsData(t *testing.T) {
	var got []inject.Command
	conv := open(t, files{".agents/skills/s/SKILL.md": "Log: !`git log $ARGUMENTS`"}, skillcue.Options{
		RunCommand: func(_ context.Context, cmd inject.Command) (inject.CommandOutput, error) {
			got = append(got, cmd)
			return inject.CommandOutput{Stdout: "done\n"}, nil
		},
	}).NewConversation()
	must(conv.Preview(t.Context(), "/s x"))(t)
	body := must(conv.Invoke(t.Context(), skillcue.Call{Name: "s", Args: "main;reboot"}))(t).Body
	if len(got) != 1 {
		t.Fatalf("%d commands ran, want only that of Invoke", len(got))
	}
	equal(t, "command", append([]string{body, got[0].Script}, got[0].Env...),
		"Log: done", `git log "${SKILLCUE_VALUE_0}"`, "SKILLCUE_VALUE_0=main;reboot")
}

func TestParseCall(t *testing.T) {
	conv := open(t, nil, skillcue.Options{Profile: skillcue.ClaudeCode()}).NewConversation()
	call := must(conv.ParseCall([]byte(`{"skill": "a", "args": "b c"}`)))(t)
	equal(t, "call", []skillcue.Call{call}, skillcue.Call{Name: "a", Args: "b c", By: skillcue.ByModel})
	for _, input := range []string{``, `[]`, `{"name": "a"}`, `{"skill": "a", "args": ["b"]}`} {
		if _, err := conv.ParseCall([]byte(input)); codeOf(err) != inject.BadRequest {
			t.Errorf("%s: got %v", input, err)
		}
	}
}

func TestSessionVariableIsStableWithinAConversation(t *testing.T) {
	skills := open(t, files{".claude/skills/s/SKILL.md": "${CLAUDE_SESSION_ID} ${CLAUDE_EFFORT}"},
		skillcue.Options{Profile: skillcue.ClaudeCode(), Variables: map[string]string{"CLAUDE_EFFORT": "low"}})
	body := func(conv *skillcue.Conversation) string {
		return must(conv.Invoke(t.Context(), skillcue.Call{Name: "s"}))(t).Body
	}
	conv := skills.NewConversation()
	first := body(conv)
	if first != body(conv) || first == body(skills.NewConversation()) || !strings.HasSuffix(first, " low") {
		t.Errorf("got %q", first)
	}
}
