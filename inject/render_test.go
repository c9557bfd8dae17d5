package inject_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/templates"
)

func TestARepeatedFireNamesItsOwnKeywordAndFollowsAReload(t *testing.T) {
	file := &fstest.MapFile{Data: []byte("---\ntriggers: [docker, podman]\n---\nOld advice.")}
	skills, err := skillcue.Open(t.Context(), skillcue.Options{
		OnlySources: true, Sources: []skillcue.Source{{Path: "/skills", FS: fstest.MapFS{"images.md": file}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	expect := func(keyword, body string) {
		t.Helper()
		result, err := skills.NewConversation().Message(t.Context(), keyword)
		if err != nil || !strings.Contains(result.Text, `"`+keyword+`"`) || !strings.Contains(result.Text, body) {
			t.Errorf("%s gave %q and error %v, want the keyword and %q", keyword, result.Text, err, body)
		}
	}
	expect("docker", "Old advice.")
	expect("podman", "Old advice.")
	expect("docker", "Old advice.")
	file.Data = []byte("---\ntriggers: [docker]\n---\nNew advice.")
	if err := skills.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	expect("docker", "New advice.")
}

func TestATemplateThatFailsFailsTheCallAndChangesNothing(t *testing.T) {
	type conv = *skillcue.Conversation
	ctx := t.Context()
	errorOf := func(_ any, err error) error { return err }
	for _, c := range []struct {
		template templates.Name
		call     func(conv) error
	}{
		{templates.AvailableSkills, func(c conv) error { return errorOf(c.System(ctx)) }},
		{templates.KeywordInfo, func(c conv) error { return errorOf(c.Message(ctx, "docker")) }},
		{templates.KeywordInfo, func(c conv) error { return errorOf(c.Preview(ctx, "docker")) }},
		{templates.SlashCommand, func(c conv) error { return errorOf(c.Message(ctx, "/listed")) }},
		{templates.Invocation, func(c conv) error { return errorOf(c.Invoke(ctx, skillcue.Call{Name: "listed"})) }},
		{templates.PathInfo, func(c conv) error { return errorOf(c.Touch(ctx, "a.go")) }},
		{templates.PathInfo, func(c conv) error {
			return errorOf(c.Explain(ctx, skillcue.Question{Touches: []string{"a.go"}}))
		}},
	} {
		skills, err := skillcue.Open(ctx, skillcue.Options{
			OnlySources: true,
			Templates:   fstest.MapFS{string(c.template): {Data: []byte("{{ 1 / 0 }}")}},
			Skills: []skillcue.Skill{
				{Name: "keyword", Body: "x", Triggers: []string{"docker"}},
				{Name: "path", Body: "x", Paths: []string{"*.go"}},
				{Name: "listed", Body: "x", Description: "d"},
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		conversation := skills.NewConversation()
		before := conversation.Checkpoint()
		for range 2 { // a failure must not be cached as an empty text
			if err := c.call(conversation); err == nil || !strings.Contains(err.Error(), string(c.template)) {
				t.Errorf("with a broken %s, the error is %v", c.template, err)
			}
		}
		if conversation.Checkpoint() != before {
			t.Errorf("with a broken %s, the conversation changed", c.template)
		}
	}
}
