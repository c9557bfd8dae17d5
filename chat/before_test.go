package chat

import (
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat/chattest"
)

var tag = Call{"bash", chattest.Tag}

func before(t *testing.T, c *Chat, call Call) string {
	t.Helper()
	held, err := c.Before(t.Context(), call)
	if err != nil {
		t.Fatal(err)
	}
	return held
}

func reopened(t *testing.T, c *Chat) *Chat {
	t.Helper()
	state, err := c.Save()
	if err != nil {
		t.Fatal(err)
	}
	c, err = Restore(c.skills, state, c.opts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryMatchingCallOfAnAnswerIsHeld(t *testing.T) {
	c := New(chattest.Open(t, skillcue.Universal()), Options{})
	shown(t, c, "u release, a call")
	first := before(t, c, tag)
	c = reopened(t, c)
	second, other := before(t, c, tag), before(t, c, Call{"bash", `{"command":"ls"}`})
	if !strings.Contains(first, chattest.Held) || second == "" ||
		strings.Contains(second, chattest.Held) || other != "" {
		t.Errorf("got %q, %q and %q", first, second, other)
	}
	shown(t, c, "u release, a call, r x, a again")
	if held := before(t, c, tag); held != "" {
		t.Errorf("the next answer's call is held: %q", held)
	}
}

func TestACallIsHeldAgainIfTheModelNeverReadWhy(t *testing.T) {
	for _, next := range []string{"u release", "s summary"} {
		c := New(chattest.Open(t, skillcue.Universal()), Options{})
		shown(t, c, "u release, a call")
		before(t, c, tag)
		plan, err := c.Sync(t.Context(), history(next))
		if err != nil || len(plan.Insert)+len(plan.Append) > 0 {
			t.Errorf("%s: got %v, %v", next, plan, err)
		}
		shown(t, c, next+", a again")
		if held := before(t, c, tag); !strings.Contains(held, chattest.Held) {
			t.Errorf("%s: got %q", next, held)
		}
	}
}

func TestAHeldCallTouchesNothing(t *testing.T) {
	skills, err := skillcue.Open(t.Context(), skillcue.Options{
		Workdir: chattest.Project(t, skillcue.Universal()), NoHome: true,
		Skills: []skillcue.Skill{{Name: "first", TriggerBefore: []string{"read"}, Body: chattest.Held}},
	})
	if err != nil {
		t.Fatal(err)
	}
	c := New(skills, Options{})
	shown(t, c, "u hi, a call")
	before(t, c, history("r db/1.sql")[0].Calls[0])
	c = reopened(t, c)
	shown(t, c, "u hi, a call, r db/1.sql")
	got := shown(t, c, "u hi, a call, r db/1.sql, a again, r db/1.sql")
	if want := "u hi, a call, r db/1.sql, a again, r db/1.sql R"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
