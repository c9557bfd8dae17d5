package chat

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat/chattest"
	"github.com/skillcue/skillcue/inject"
)

var writeFixture = flag.String("write-fixture", "", "write the state of the current version to this file")

// history reads one message from each "u TEXT", "a TEXT", "r PATH" or "s SUMMARY".
func history(script string) (messages []Message) {
	for line := range strings.SplitSeq(script, ", ") {
		text := line[2:]
		messages = append(messages, map[byte]Message{
			'u': {Role: User, Identity: []string{text}, Typed: text},
			's': {Role: User, Identity: []string{text}, Typed: text, Summary: true},
			'a': {Role: Assistant, Identity: []string{text}},
			'r': {Role: Results, Identity: []string{text}, Calls: []Call{{"read", `{"path":"` + text + `"}`}}},
		}[line[0]])
	}
	return messages
}

// shown is the script with K and R where the keyword skill and the rule are put.
func shown(t *testing.T, c *Chat, script string) string {
	t.Helper()
	plan, err := c.Sync(t.Context(), history(script))
	if err != nil {
		t.Fatal(err)
	}
	marks := func(texts []string) string {
		all := strings.Join(texts, "")
		return strings.Repeat("K", strings.Count(all, chattest.Keyword)) +
			strings.Repeat("R", strings.Count(all, chattest.Rule))
	}
	var out []string
	for i, line := range append(strings.Split(script, ", "), "") {
		out = append(out, marks(plan.Insert[i]), strings.TrimSpace(line+" "+marks(plan.Append[i])))
	}
	return strings.Join(slices.DeleteFunc(out, func(s string) bool { return s == "" }), ", ")
}

func TestHistories(t *testing.T) {
	skills := chattest.Open(t, skillcue.Universal())
	const fired = "u docker; u docker, a call, r db/1.sql; u docker, a call, r db/1.sql, a done; "
	for name, tc := range map[string]struct{ scripts, want string }{
		"a retry":                   {"u docker; u docker", "u docker K"},
		"the same text twice":       {"u docker; u docker, a ok, u docker", "u docker K, a ok, u docker"},
		"an abandoned message":      {"u docker; u hello", "u hello"},
		"an edited message":         {"u docker; u docker now", "u docker now K"},
		"an earlier message edited": {fired + "u docker, a call, r db/1.sql, a done, u more; u hello", "u hello"},
		"a middle message edited": {
			"u hi; u hi, a 1, u docker; u hi, a 1, u docker, a 2, u more; u hi, a 1, u other", "u hi, a 1, u other",
		},
		"edited in place": {fired + "u hello, a call, r db/1.sql, a done", "u hello, a call, r db/1.sql R, a done"},
		"edited to fire":  {"u hi; u hi, a ok, u more; u docker, a ok, u more", "u docker K, a ok, u more"},
		"a keyword moves on": {
			"u docker; u docker, a ok, u docker 2; u hi, a ok, u docker 2", "u hi, a ok, u docker 2 K",
		},
		"an answered message": {"u docker, a ok, u hello", "u docker, a ok, u hello"},
		"a regenerated answer": {
			fired + "u docker; u docker, a again, r db/2.sql", "u docker K, a again, r db/2.sql R",
		},
		"dropped tool results":  {fired + "u docker, a done, u more", "u docker K, R, a done, u more"},
		"a sliding window":      {fired + "a done, u docker again", "KR, a done, u docker again"},
		"a summary":             {fired + "s about docker", "s about docker"},
		"after a summary":       {fired + "s about docker, u docker", "s about docker, u docker K"},
		"summarised unanswered": {"u docker; s sum", "s sum, K"},
		"a summary taken back": {
			fired + "s sum; u docker, a call, r db/1.sql, a done, u docker",
			"u docker K, a call, r db/1.sql R, a done, u docker",
		},
	} {
		for _, restored := range []bool{false, true} {
			c, got := New(skills, Options{}), ""
			for script := range strings.SplitSeq(tc.scripts, "; ") {
				got = shown(t, c, script)
				if restored {
					state, err := c.Save()
					if err != nil {
						t.Fatal(err)
					}
					c, err = Restore(skills, state, Options{})
					if err != nil {
						t.Fatal(err)
					}
				}
			}
			if got != tc.want {
				t.Errorf("%s (restored: %t): got %q, want %q", name, restored, got, tc.want)
			}
		}
	}
}

func TestPaths(t *testing.T) {
	const input = `{"path":"a","files":["b",3,""],"edits":[{"file_path":"c","old":"d"}],"target":"e"}`
	for want, opts := range map[string]Options{
		"c b a": {},
		"e":     {PathArgs: []string{"target"}},
		"":      {PathArgs: []string{}},
		"edit":  {Paths: func(tool string, _ []byte) []string { return []string{tool} }},
	} {
		if got := strings.Join((&Chat{opts: opts}).paths(Call{"edit", input}), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSelectionIsAnnouncedAndOutlivesARetry(t *testing.T) {
	skills := chattest.Open(t, skillcue.Mework())
	c := New(skills, Options{})
	if err := c.Select(t.Context(), skillcue.Selection{IDs: []skillcue.ID{}}); err != nil {
		t.Fatal(err)
	}
	if _, err := c.System(t.Context()); err != nil {
		t.Fatal(err)
	}
	shown(t, c, "u failed")
	if err := c.Select(t.Context(), skillcue.Selection{}); err != nil {
		t.Fatal(err)
	}
	plan, err := c.Sync(t.Context(), history("u other"))
	inserted := strings.Join(plan.Insert[0], "")
	if err != nil || !strings.Contains(inserted, chattest.Listed) || c.conv.Selection().IDs != nil {
		t.Errorf("got %+v, %v, and the selection %v", plan, err, c.conv.Selection())
	}
}

func TestEarlierStateIsRead(t *testing.T) {
	skills := chattest.Open(t, skillcue.Universal())
	if *writeFixture != "" {
		c := New(skills, Options{})
		shown(t, c, "u docker")
		shown(t, c, "u docker, a call, r db/1.sql")
		state, err := c.Save()
		err = errors.Join(err, os.WriteFile(*writeFixture, state, 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	state, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	for script, want := range map[string]string{
		"u docker, a call, r db/1.sql, a ok, u docker": "u docker K, a call, r db/1.sql R, a ok, u docker",
		"u hello": "u hello",
	} {
		c, err := Restore(skills, state, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := shown(t, c, script); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBadStateIsRefused(t *testing.T) {
	skills := chattest.Open(t, skillcue.Universal())
	for state, want := range map[string]string{
		`{"version":1`:                        "damaged",
		`{"version":2,"entries":7}`:           "upgrade",
		`{"version":1,"profile":"universal"}`: "not written by an adapter",
	} {
		_, err := Restore(skills, []byte(state), Options{})
		refusal, ok := errors.AsType[*skillcue.Error](err)
		if !ok || refusal.Code != inject.BadState || !strings.Contains(refusal.Message, want) {
			t.Errorf("%s: got %v, want %q", state, err, want)
		}
	}
}

func FuzzRestore(f *testing.F) {
	skills := chattest.Open(f, skillcue.Universal())
	seed, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, state []byte) {
		if c, err := Restore(skills, state, Options{}); err == nil {
			shown(t, c, "u docker, a call")
			shown(t, c, "s sum, u docker")
		}
	})
}

func TestARuleThatWasUnreadAtACompactionCountsAsFired(t *testing.T) {
	for _, profile := range []skillcue.Profile{skillcue.Universal(), skillcue.OpenHands()} {
		c := New(chattest.Open(t, profile), Options{})
		shown(t, c, "u hello, a call")
		if _, err := c.Touch(t.Context(), Call{"read", `{"path":"db/1.sql"}`}); err != nil {
			t.Fatal(err)
		}
		shown(t, c, "s summary")
		if got, want := shown(t, c, "s summary, a call, r db/1.sql"), "s summary, R, a call, r db/1.sql"; got != want {
			t.Errorf("%s: got %q, want %q", profile.Name, got, want)
		}
	}
}

func TestACatalogInAMessageFollowsDeliveryAndReloads(t *testing.T) {
	files := fstest.MapFS{"a/SKILL.md": {Data: []byte("---\ndescription: FIRST\n---\nA.")}}
	skills, err := skillcue.Open(t.Context(), skillcue.Options{
		Profile: skillcue.ClaudeCode(), OnlySources: true, Sources: []skillcue.Source{{FS: files}},
		Selection: skillcue.Selection{Delivery: skillcue.Inline},
	})
	if err != nil {
		t.Fatal(err)
	}
	c := New(skills, Options{})
	turn := func(script string, first, second int) {
		t.Helper()
		_, opened := c.System(t.Context())
		plan, err := c.Sync(t.Context(), history(script))
		all := fmt.Sprint(plan)
		isRight := strings.Count(all, "FIRST") == first && strings.Count(all, "SECOND") == second
		if errors.Join(opened, err) != nil || !isRight {
			t.Fatalf("%s: %v, %v, %v", script, all, opened, err)
		}
	}
	turn("u 1", 0, 0)
	for _, delivery := range []inject.Delivery{skillcue.OnDemand, skillcue.Inline, skillcue.OnDemand} {
		if err := c.Select(t.Context(), skillcue.Selection{Delivery: delivery}); err != nil {
			t.Fatal(err)
		}
	}
	turn("u 1, a 1, u 2", 1, 0)
	files["b/SKILL.md"] = &fstest.MapFile{Data: []byte("---\ndescription: SECOND\n---\nB.")}
	if err := skills.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	turn("u 1, a 1, u 2, a 2, u 3", 1, 1)
}

func TestEveryMethodMayComeFirst(t *testing.T) {
	skills := chattest.Open(t, skillcue.Universal())
	ctx, read := t.Context(), Call{"read", `{"path":"db/1.sql"}`}
	starts := map[string]func() (*Chat, error){
		"new":  func() (*Chat, error) { return New(skills, Options{}), nil },
		"fork": func() (*Chat, error) { return New(skills, Options{}).Fork(), nil },
		"restored with no entries": func() (*Chat, error) {
			conv, _ := skills.NewConversation().Save()
			return Restore(skills, fmt.Appendf(nil, `{"version":1,"conversation":%s,"entries":null}`, conv), Options{})
		},
	}
	firsts := map[string]func(*Chat) error{
		"Touch":   func(c *Chat) error { _, err := c.Touch(ctx, read); return err },
		"Reply":   func(c *Chat) error { c.Reply(history("a call")[0]); return nil },
		"Select":  func(c *Chat) error { return c.Select(ctx, c.Conversation().Selection()) },
		"Compact": func(c *Chat) error { return c.Compact(ctx, nil) },
		"Settle":  func(c *Chat) error { return c.Settle(ctx, nil) },
		"Save":    func(c *Chat) error { _, err := c.Save(); return err },
		"Known":   func(c *Chat) error { c.Known(); return nil },
	}
	for start, open := range starts {
		for method, first := range firsts {
			c, err := open()
			if err != nil {
				t.Fatal(err)
			}
			if err := first(c); err != nil {
				t.Errorf("%s, %s: %v", start, method, err)
			}
			got := shown(t, c, "a call, r db/1.sql")
			if strings.Count(got, "R") != 1 {
				t.Errorf("%s, %s: the model sees %q, want the rule once", start, method, got)
			}
		}
	}
}
