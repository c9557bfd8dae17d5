package test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
)

func TestWhatATurnCannotHoldIsOfferedByName(t *testing.T) {
	content, ctx := files{"db/AGENTS.md": strings.Repeat("long ", 4000)}, t.Context()
	long := "---\ntriggers: [docker]\n---\n" + strings.Repeat("word ", 400)
	for i := range 50 {
		content[fmt.Sprintf(".agents/skills/s%02d.md", i)] = long
	}
	skills := open(t, content, skillcue.Options{ContextTokens: 8000})
	conv := skills.NewConversation()
	why := fmt.Sprint(must(conv.Explain(ctx, skillcue.Question{Message: "docker"}))(t))
	if !strings.Contains(why, "did not fit") {
		t.Errorf("explain says %s", why)
	}
	r := must(conv.Message(ctx, "docker"))(t)
	if r.Tokens > 2000 || len(r.Fired) != 3 || len(r.Offered) != 47 || len(r.Diagnostics) != 1 {
		t.Fatalf("%d tokens, fired %v, offered %v, %v", r.Tokens, fired(r), r.Offered, r.Diagnostics)
	}
	conv = must(skills.Restore(must(conv.Save())(t)))(t)
	for _, name := range r.Offered {
		if _, err := conv.Invoke(ctx, skillcue.Call{Name: name}); err != nil || !strings.Contains(r.Text, name) {
			t.Errorf("%s is not named, or gives %v", name, err)
		}
	}
	if text := must(conv.Touch(ctx, "db/a.sql"))(t).Text; len(text) > 1000 || !strings.Contains(text, ": read ") {
		t.Errorf("a long rule gives %.300q", text)
	}
	conv = open(t, content, skillcue.Options{ContextTokens: 8000, TurnTokens: -1}).NewConversation()
	if n := len(must(conv.Message(ctx, "docker"))(t).Fired); n != 50 {
		t.Errorf("with no cap, %d fire", n)
	}
}

func TestTheCatalogBudgetIsACeiling(t *testing.T) {
	var all []skillcue.Skill
	description := strings.Repeat("a & b ", 20)
	for i := range 1000 {
		all = append(all, skillcue.Skill{Name: fmt.Sprint("s", i), Description: description, Body: "B"})
	}
	for _, count := range []int{10, 30, 40, 1000} {
		opts := skillcue.Options{Skills: all[:count], Catalog: skillcue.CatalogOptions{Size: 2000}}
		p := must(open(t, nil, opts).NewConversation().System(t.Context()))(t)
		left := count - len(p.Listed)
		isTold := strings.Contains(p.Text, fmt.Sprint("\n", left, " more skills")) && len(p.Diagnostics) == 1
		if len(p.Text) > 2000 || len(p.Text) < 1800 || left > 0 && !isTold {
			t.Errorf("%d skills: %d bytes, %d left out, %d diagnostics", count, len(p.Text), left, len(p.Diagnostics))
		}
	}
}

func TestEventsAddUpToWhatWasSent(t *testing.T) {
	content := files{
		"AGENTS.md": "Always.", "db/AGENTS.md": "Nested.", "db/a.sql": "",
		".agents/skills/a.md": dockerSkill, ".agents/skills/b.md": "---\ntriggers: [docker]\n---\nOdd.",
	}
	for _, dir := range []string{".agents", ".claude"} {
		content[dir+"/skills/go/SKILL.md"] = "---\nname: go\ndescription: Goes.\n---\nGo on."
	}
	for _, profile := range []skillcue.Profile{skillcue.Universal(), skillcue.ClaudeCode()} {
		billed, sent, ctx := 0, 0, t.Context()
		skills := open(t, content, skillcue.Options{Profile: profile, Observe: func(e skillcue.Event) {
			if e.Kind != inject.Cut {
				billed += e.Tokens
			}
		}})
		check := func(step string, tokens int) {
			sent += tokens
			if billed != sent {
				t.Fatalf("%s, after %s: the events add up to %d, and %d were sent", profile.Name, step, billed, sent)
			}
		}
		conv := skills.NewConversation()
		check("the prompt", must(conv.System(ctx))(t).Tokens)
		conv = must(skills.Restore(must(conv.Save())(t)))(t)
		must(conv.System(ctx))(t)
		check("the same prompt", 0)
		before := conv.Checkpoint()
		must(conv.Message(ctx, "/go with docker"))(t)
		conv.Rollback(before)
		check("a rollback", 0)
		check("the retry", must(conv.Message(ctx, "/go with docker"))(t).Tokens)
		check("a touch", must(conv.Touch(ctx, "db/a.sql"))(t).Tokens)
		inv := must(conv.Invoke(ctx, skillcue.Call{Name: "go"}))(t)
		if inv.Placement == skillcue.InOwnMessage {
			sent += skills.Tokens(inv.ToolResult)
		}
		check("an invocation", inv.Tokens)
		check("a compaction", must(conv.Compact(ctx))(t).Tokens)
		skills.NewConversation().Rollback(conv.Checkpoint())
		check("a copy", 0)
	}
}

func TestOptionsDifferByConversation(t *testing.T) {
	ctx := t.Context()
	skills := open(t, files{
		"CLAUDE.md":                  "For Claude.",
		".agents/skills/go/SKILL.md": "---\ndescription: " + strings.Repeat("word ", 200) + "\n---\n${A} ${B} !`date`",
	}, skillcue.Options{Model: "gpt-5", Variables: map[string]string{"A": "a", "B": "b"}})
	plain, own := skills.NewConversation(), skills.NewConversation()
	start := own.Checkpoint()
	err := own.Configure(skillcue.ConversationOptions{
		Model: "claude-opus-4", ContextTokens: 8000, Variables: map[string]string{"B": "mine"},
		RunCommand: func(context.Context, inject.Command) (inject.CommandOutput, error) {
			return inject.CommandOutput{Stdout: "today"}, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	own.Rollback(start)
	describe := func(conv *skillcue.Conversation) string {
		p := must(conv.System(ctx))(t)
		body := must(conv.Invoke(ctx, skillcue.Call{Name: "go"}))(t).Body
		return fmt.Sprint(len(p.AlwaysOn), p.Listed[0].Cut, " ", body)
	}
	equal(t, "conversations", []string{describe(plain), describe(own), describe(own.Fork())},
		"0 false a b !`date`", "1 true a mine today", "1 true a mine today")
}
