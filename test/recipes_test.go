package test

import (
	"os"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat/chattest"
	"github.com/skillcue/skillcue/gitsource"
	"github.com/skillcue/skillcue/internal/git"
)

// These tests run the recipes of docs/embedding.md.

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestALoopOfOnesOwnGetsEachTextOnce(t *testing.T) {
	skills := chattest.Open(t, skillcue.Universal())
	ctx, text, path, input := t.Context(), "use docker", "db/1.sql", []byte(`{"name": "review"}`)

	conv := skills.NewConversation()
	prompt, err := conv.System(ctx) // prompt.Text follows your system prompt
	check(t, err)
	tool, useful := conv.Tool() // offer it to the model if useful
	if !useful || tool.Name == "" {
		t.Errorf("got the tool %+v, which is useful: %t", tool, useful)
	}
	fired, err := conv.Message(ctx, text) // fired.Text follows the user's message
	check(t, err)
	rules, err := conv.Touch(ctx, path) // rules.Text follows a file tool's result
	check(t, err)
	call, err := conv.ParseCall(input) // when the model calls tool.Name
	check(t, err)
	invoked, err := conv.Invoke(ctx, call) // invoked.ToolResult is the result
	check(t, err)

	_, all, _ := chattest.Expect(skillcue.Universal())
	chattest.Check(t, "the prompt", prompt.Text+fired.Text+rules.Text+invoked.ToolResult, all)
}

func TestACheckoutIsASource(t *testing.T) {
	ctx, url := t.Context(), tree(t, files{"skills/a/SKILL.md": "---\ndescription: D.\n---\nFetched."})
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Chdir(t.TempDir())
	commit := "-c user.name=t -c user.email=t@example.com commit -m a"
	for _, command := range []string{"init -b main", "add .", commit} {
		check(t, git.Command(ctx, url, strings.Fields(command)...).Run())
	}

	checkout, err := gitsource.Fetch(ctx, url+"#main", gitsource.Options{})
	check(t, err)
	skills, err := skillcue.Open(ctx, skillcue.Options{Sources: []skillcue.Source{{Path: checkout.Dir}}})
	check(t, err)
	if loaded := skills.Loaded().Skills; len(loaded) != 1 || loaded[0].Body != "Fetched." {
		t.Errorf("got %v", loaded)
	}
}
